"""One record a method, built in or a user's ``module:Class``. Importing it loads no method."""

import inspect
import warnings
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pairclust.core.names import find_name, suggestion
from pairclust.methods.own_module import OwnModule

if TYPE_CHECKING:
    from pairclust.constraints.links import Constraints
    from pairclust.core.types import IntArray

_SET_FOR_IT = ("n_clusters", "random_state")


@dataclass(frozen=True)
class Method:
    name: str
    """The class's name, or ``module:Class`` for a user's."""
    module: str
    aliases: tuple[str, ...] = ()
    """What the papers call it."""
    several_views: bool = False
    finds_k: bool = False
    uses_pairs: bool = True

    @property
    def own(self) -> bool:
        return isinstance(self, _OwnMethod)

    def load(self) -> type:
        return getattr(import_module(self.module), self.name)

    def source_files(self) -> list[str]:
        """The files to start from in deciding what to rerun."""
        return [str(spec.origin)] if (spec := find_spec(self.module)) else []

    def takes(self, argument: str) -> bool:
        return argument in _parameters(self.load())

    def build(
        self, n_clusters: int | None, seed: int, arguments: Mapping[str, Any] | None = None
    ) -> Any:
        """An estimator, given k and the seed if it takes them, or a ``ValueError``."""
        given, known = deepcopy(dict(arguments or {})), _parameters(self.load())
        settings = sorted(known.keys() - {*_SET_FOR_IT, "**"})
        for name in given:
            if name in _SET_FOR_IT or (name not in known and "**" not in known):
                raise ValueError(
                    f"{self.name} has no setting {name!r}{suggestion(str(name), settings)}; "
                    f"it has {', '.join(settings) or 'none'}"
                )
        if n_clusters is None and not self.finds_k:
            raise ValueError(f"{self.name} needs the number of clusters")
        shared = zip(_SET_FOR_IT, (n_clusters, seed), strict=True)
        try:
            model = self.load()(**given, **{name: value for name, value in shared if name in known})
            if hasattr(model, "_check_settings"):
                model._check_settings()
            elif "_parameter_constraints" in vars(type(model)):  # scikit-learn's own
                model._validate_params()
        except (TypeError, ValueError) as error:
            raise ValueError(f"{self.name}: {error}") from error
        return model

    def fit(self, model: Any, X: Any, links: "Constraints") -> "IntArray":
        """Each item's cluster. ``X`` is one view or a list of them."""
        return model.fit(X, constraints=links).labels_


BUILT_IN = {
    method.name: method
    for method in (
        Method(
            "ConstrainedSpectral",
            "pairclust.methods.constrained_spectral",
            several_views=True,
            finds_k=True,
        ),
        Method("ConstrainedLinkage", "pairclust.methods.constrained_linkage", finds_k=True),
        Method("CMVFC", "pairclust.methods.subspace", several_views=True),
        Method("CSVFC", "pairclust.methods.subspace", ("CS-VFC",)),
        Method("SSC", "pairclust.methods.subspace", uses_pairs=False),
        Method("COSC", "pairclust.methods.cosc"),
        Method("SpectralLearning", "pairclust.methods.spectral_learning", ("Active Clustering",)),
        Method("CSC", "pairclust.methods.csc"),
        Method("CSCAP", "pairclust.methods.cscap", ("CSC-AP",)),
        Method("MIVFC", "pairclust.methods.mivfc", ("MI-VFC",)),
        Method("ULDML", "pairclust.methods.uldml"),
        Method("HMRF", "pairclust.methods.hmrf", ("HMRF-com",)),
    )
}
"""The default comes first."""


def find_method(text: str) -> Method:
    """A built-in method by any of its names, or ``module:Class``, which is imported and checked."""
    if ":" in text:
        return _OwnMethod.named(text.strip())
    names = {name: m for m in BUILT_IN.values() for name in (m.name, *m.aliases)}
    if found := find_name(text, names):
        return names[found]
    raise ValueError(
        f"{text!r} is none of {', '.join(BUILT_IN)}{suggestion(text, names)}; "
        "name a method of your own as module:Class"
    )


@dataclass(frozen=True)
class _OwnMethod(Method):
    @classmethod
    def named(cls, text: str) -> Method:
        module, _, name = text.partition(":")
        if module.endswith(".py") or not all(map(str.isidentifier, [*module.split("."), name])):
            raise ValueError(f"{text!r} must be module:Class, such as mine:Mine for ./mine.py")
        method = cls(text, module, several_views=True)
        k = _parameters(method.load()).get("n_clusters")
        vars(method).update(  # What it can do is known only once it is loaded.
            finds_k=k is None or k.default is None,
            uses_pairs="constraints" in inspect.signature(method._class.fit).parameters,
        )
        return method

    @cached_property
    def _home(self) -> OwnModule:
        return OwnModule(self.module)

    @cached_property
    def _class(self) -> Any:
        module, name = self._home.load(), self.name.partition(":")[2]
        found = getattr(module, name, None)
        if not isinstance(found, type):
            classes = [key for key, value in vars(module).items() if isinstance(value, type)]
            where = getattr(module, "__file__", None) or self.module
            raise ValueError(f"{where} has no class {name!r}{suggestion(name, classes)}")
        if not callable(getattr(found, "fit", None)):
            raise ValueError(f"{self.name} is not a clusterer: it has no fit method")
        return found

    def load(self) -> type:
        return self._class

    def source_files(self) -> list[str]:
        return self._home.source_files()

    def build(
        self, n_clusters: int | None, seed: int, arguments: Mapping[str, Any] | None = None
    ) -> Any:
        with self._home.importable():
            return super().build(n_clusters, seed, arguments)

    def fit(self, model: Any, X: Any, links: "Constraints") -> "IntArray":
        import numpy as np

        pairs = {"constraints": links} if self.uses_pairs else {}
        with self._home.importable():
            try:
                model.fit(deepcopy(X), **pairs)  # Other methods go on to use the same rows.
            except (AttributeError, TypeError, ValueError) as error:
                if not isinstance(X, list) or type(error).__module__.startswith("pairclust"):
                    raise
                given = f"a list of {len(X)} views, one array each"
                raise ValueError(f"{self.name} failed on {given}: {error}") from error
            if not hasattr(model, "labels_"):
                raise ValueError(f"{self.name} set no labels_ in fit")
            labels = np.asarray(model.labels_)
        if labels.shape != (links.n_items,):
            raise ValueError(
                f"{self.name} must give one label for each of the {links.n_items} items, "
                f"but labels_ has the shape {labels.shape}"
            )
        if labels.dtype.kind not in "biuf" or not all(x % 1 == 0 for x in labels.tolist()):
            raise ValueError(f"{self.name} must give whole numbers as labels_")
        if noise := int((labels < 0).sum()):
            warnings.warn(
                f"{self.name} left {noise:,} items in no cluster; they share the label -1",
                stacklevel=2,
            )
        numbered = np.full(len(labels), -1)
        numbered[labels >= 0] = np.unique(labels[labels >= 0], return_inverse=True)[1]
        return numbered


def _parameters(estimator: type) -> dict[str, inspect.Parameter]:
    """With those that ``**options`` hands to a parent; the key ``**`` means that any will do."""
    found: dict[str, inspect.Parameter] = {}
    for parent in estimator.__mro__[:-1]:
        if "__init__" in vars(parent):
            found.pop("**", None)
            for each in list(inspect.signature(vars(parent)["__init__"]).parameters.values())[1:]:
                if each.kind != each.VAR_POSITIONAL:
                    found.setdefault("**" if each.kind == each.VAR_KEYWORD else each.name, each)
            if "**" not in found:
                break
    return found
