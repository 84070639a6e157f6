"""Clustering with must-link and cannot-link pairs.

The names in ``__all__`` are the public interface. They load on first use, which keeps the command
line quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pairclust.constraints.errors import DoubtfulPairs as DoubtfulPairs
    from pairclust.constraints.errors import InconsistentConstraints as InconsistentConstraints
    from pairclust.constraints.links import Constraints as Constraints
    from pairclust.graphs.sparse_coding import sparse_code as sparse_code
    from pairclust.methods.cmvfc import CMVFC as CMVFC
    from pairclust.methods.constrained_linkage import ConstrainedLinkage as ConstrainedLinkage
    from pairclust.methods.constrained_spectral import ConstrainedSpectral as ConstrainedSpectral
    from pairclust.methods.cosc import COSC as COSC
    from pairclust.methods.csc import CSC as CSC
    from pairclust.methods.cscap import CSCAP as CSCAP
    from pairclust.methods.csvfc import CSVFC as CSVFC
    from pairclust.methods.hmrf import HMRF as HMRF
    from pairclust.methods.mivfc import MIVFC as MIVFC
    from pairclust.methods.spectral_learning import SpectralLearning as SpectralLearning
    from pairclust.methods.ssc import SSC as SSC
    from pairclust.methods.uldml import ULDML as ULDML
    from pairclust.questions.session import Questions as Questions

_MODULES = {
    "Constraints": "constraints.links",
    "DoubtfulPairs": "constraints.errors",
    "InconsistentConstraints": "constraints.errors",
    "Questions": "questions.session",
    "sparse_code": "graphs.sparse_coding",
    "CMVFC": "methods.cmvfc",
    "COSC": "methods.cosc",
    "CSC": "methods.csc",
    "CSCAP": "methods.cscap",
    "CSVFC": "methods.csvfc",
    "ConstrainedLinkage": "methods.constrained_linkage",
    "ConstrainedSpectral": "methods.constrained_spectral",
    "HMRF": "methods.hmrf",
    "MIVFC": "methods.mivfc",
    "SSC": "methods.ssc",
    "SpectralLearning": "methods.spectral_learning",
    "ULDML": "methods.uldml",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'pairclust' has no attribute {name!r}")
    return getattr(import_module(f"pairclust.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
