"""One record a method, built in or a user's ``module:Class``. Importing it loads no method."""

import inspect
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from filecmp import cmp
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from pairclust.core.names import find_name, suggestion
from pairclust.core.sources import module_file, with_imports

if TYPE_CHECKING:
    from pairclust.constraints.links import Constraints
    from pairclust.core.types import IntArray

_SET_FOR_IT = ("n_clusters", "random_state")


@dataclass(frozen=True)
class Method:
    name: str
    """The class's name, or ``module:Class`` for a user's."""
    module: str
    """In ``pairclust.methods``, or the user's."""
    aliases: tuple[str, ...] = ()
    """What the papers call it."""
    several_views: bool = False
    finds_k: bool = False
    uses_pairs: bool = True

    @property
    def own(self) -> bool:
        return isinstance(self, _OwnMethod)

    def load(self) -> type:
        return getattr(import_module(f"pairclust.methods.{self.module}"), self.name)

    def source_files(self) -> list[str]:
        """The files to start from in deciding what to rerun."""
        return [str(module_file(f"methods.{self.module}"))]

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
        given |= {name: value for name, value in shared if name in known}
        try:
            with _searching_here():
                model = self.load()(**given)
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
        Method("ConstrainedSpectral", "constrained_spectral", several_views=True, finds_k=True),
        Method("ConstrainedLinkage", "constrained_linkage", finds_k=True),
        Method("CMVFC", "subspace", several_views=True),
        Method("CSVFC", "subspace", ("CS-VFC",)),
        Method("SSC", "subspace", uses_pairs=False),
        Method("COSC", "cosc"),
        Method("SpectralLearning", "spectral_learning", ("Active Clustering",)),
        Method("CSC", "kernel"),
        Method("CSCAP", "kernel", ("CSC-AP",)),
        Method("MIVFC", "mivfc", ("MI-VFC",)),
        Method("ULDML", "uldml"),
        Method("HMRF", "hmrf", ("HMRF-com",)),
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
        home = _own_module(module)
        found = getattr(home, name, None)
        if not isinstance(found, type):
            classes = [key for key, value in vars(home).items() if isinstance(value, type)]
            where = getattr(home, "__file__", None) or module
            raise ValueError(f"{where} has no class {name!r}{suggestion(name, classes)}")
        if not callable(fit := getattr(found, "fit", None)):
            raise ValueError(f"{text} is not a clusterer: it has no fit method")
        k = _parameters(found).get("n_clusters")
        finds_k = k is None or k.default is None
        uses_pairs = "constraints" in inspect.signature(fit).parameters
        return cls(text, module, several_views=True, finds_k=finds_k, uses_pairs=uses_pairs)

    def load(self) -> type:
        return getattr(_own_module(self.module), self.name.partition(":")[2])

    def source_files(self) -> list[str]:
        """Its file and, unless it is installed, those beside it that it imports."""
        home = _own_module(self.module)
        file = Path(inspect.getfile(home))
        root = file.parents[self.module.count(".") + hasattr(home, "__path__")]
        installed = root.name in ("site-packages", "dist-packages")
        return list(map(str, [file] if installed else with_imports([file], root)))

    def fit(self, model: Any, X: Any, links: "Constraints") -> "IntArray":
        import numpy as np

        pairs = {"constraints": links} if self.uses_pairs else {}
        with _searching_here():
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


@contextmanager
def _searching_here() -> Iterator[None]:
    """Let imports find the current folder, last, so that it hides nothing that is installed."""
    sys.path.append("")
    try:
        yield
    finally:
        del sys.path[-1 - sys.path[::-1].index("")]  # The user's code may have added more.


def _own_module(name: str) -> ModuleType:
    invalidate_caches()
    top = name.partition(".")[0]
    try:
        with _searching_here():
            here = getattr(PathFinder.find_spec(top, [""]), "origin", None)
            found = getattr(import_module(top), "__file__", None)
            if here and not (found and cmp(here, found, shallow=False)):
                raise ImportError(f"{found or 'Python'} hides {here}; rename the latter")
            return import_module(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise ValueError(
                f"there is no module {name!r}: it must be installed, on PYTHONPATH "
                "or in the current folder"
            ) from None
        raise ValueError(f"importing {name} failed with {type(error).__name__}: {error}") from error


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
