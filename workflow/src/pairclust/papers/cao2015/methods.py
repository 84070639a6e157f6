"""One record for each method of the face tables. The Snakefile imports this."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pairclust.core.names import name_key, suggestion
from pairclust.methods.catalogue import find_method

SUBSPACE, BASELINE, EXTRA = "subspace", "baseline", "extra"


class FaceMethod(NamedTuple):
    estimator: str
    """As ``find_method`` takes it."""
    kind: str
    """One of the paper's own, on sparse codes; one of its baselines; or not in the paper."""
    colour: str = "#000000"
    views: str = "intensity"
    """One view's name, ``all`` as a list, or ``concatenated``."""
    settings: tuple[str, ...] = ()
    """The keys of ``faces.clustering`` that it takes."""
    arguments: Mapping[str, Any] = {}
    open_settings: Mapping[str, tuple[Any, ...]] = {}
    """Arguments that Cao leaves open, and their values in the readings, the default first."""
    as_written: Mapping[str, Any] = {}
    """Those values that follow Cao's words, where the default does not."""
    raw: bool = False
    """Whether it needs columns of one scale, which PCA coordinates are not."""
    needs_links: bool = False


_ONE_VIEW = ("alpha", "beta", "link_form", "zeta", "eta")
_CO_REGULARISED = ("alpha", "beta", "gamma", "n_sweeps", "labels_from")
_WIDTHS: dict[str, tuple[float, ...]] = {"width": (1, 0.25)}

# Okabe and Ito's colours, and one of Paul Tol's: distinct under the common colour blindnesses.
METHODS = {
    "SSC": FaceMethod("SSC", SUBSPACE, "#999999"),
    "CSC": FaceMethod("CSC", BASELINE, "#E69F00", open_settings=_WIDTHS | {"slack": (0, 2)}),
    "CSC-AP": FaceMethod("CSCAP", BASELINE, "#56B4E9", open_settings=_WIDTHS),
    "MI-VFC": FaceMethod(
        "MIVFC",
        BASELINE,
        "#009E73",
        open_settings={"n_bins": (16, 8), "cannot_similarity": (0.5, 0)},
        as_written={"cannot_similarity": 0},
        raw=True,
    ),
    "ULDML": FaceMethod("ULDML", BASELINE, "#CC79A7", open_settings={"rank": (35, 10)}),
    "HMRF-com": FaceMethod(
        "HMRF", BASELINE, "#555555", open_settings={"n_neighbors": (10, 5)}, needs_links=True
    ),
    "FeatConcate": FaceMethod("CSVFC", SUBSPACE, "#882255", "concatenated", _ONE_VIEW),
    "CS-VFC": FaceMethod("CSVFC", SUBSPACE, "#0072B2", settings=_ONE_VIEW),
    "CMVFC": FaceMethod("CMVFC", SUBSPACE, "#D55E00", "all", _CO_REGULARISED),
    "ConstrainedSpectral": FaceMethod("ConstrainedSpectral", EXTRA, views="all"),
}
"""In the order of the tables."""


def of_kind(kind: str, methods: Mapping[str, FaceMethod] = METHODS) -> list[str]:
    return [name for name, method in methods.items() if method.kind == kind]


def configured_methods(settings: Mapping[str, Any]) -> dict[str, FaceMethod]:
    """``METHODS`` with the arguments in ``faces.baselines``, and then ``faces.methods``."""
    methods = dict(METHODS)
    for name, arguments in settings["baselines"].items():
        methods[name] = methods[name]._replace(arguments=arguments)
    for name, entry in settings["methods"].items():
        methods[name] = FaceMethod(kind=EXTRA, **entry)
    return methods


def check_methods(settings: Mapping[str, Any]) -> None:
    """Refuse a wrong name or argument. A method is imported only if the config says anything."""
    baselines, taken = of_kind(BASELINE), {name_key(name): name for name in METHODS}
    for name in settings["baselines"].keys() - baselines:
        raise ValueError(f"faces.baselines.{name} is not a setting{suggestion(name, baselines)}")
    for name in settings["methods"]:
        if (key := name_key(name)) in taken:
            raise ValueError(f"faces.methods.{name}: the tables already have a row {taken[key]}")
        taken[key] = name
    for name, method in configured_methods(settings).items():
        if method != METHODS.get(name):
            try:
                found = find_method(method.estimator)
                found.build(2, 0, method.arguments)
                if method.views == "all" and not found.several_views:
                    raise ValueError(f"{found.name} takes one view, not all")
            except ValueError as error:
                section = "baselines" if name in baselines else "methods"
                raise ValueError(f"faces.{section}.{name}: {error}") from None
