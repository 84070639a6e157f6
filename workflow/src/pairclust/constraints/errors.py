"""The error for pairs that no clustering can satisfy, and the warning for doubtful ones."""

from collections.abc import Sequence
from typing import Any

from pairclust.core.types import Kind

Link = tuple[int, int, Kind]

_LINKS_SHOWN = 40
_ADVICE = "If some pairs may be wrong, cluster with error_rate='auto' (--error-rate auto)"


class InconsistentConstraints(ValueError):
    """The pairs contradict each other, or the number of clusters.

    ``chain`` holds the given pairs that cause it, each as ``(a, b, "must" | "cannot")``.
    """

    def __init__(self, reason: str, chain: Sequence[Link] = ()) -> None:
        super().__init__(reason, chain)
        self.reason = reason
        self.chain = list(chain)

    def __str__(self) -> str:
        return self.describe(advice=True)

    def describe(self, ids: Sequence[Any] | None = None, *, advice: bool = False) -> str:
        """The reason and the chain, with items called by ``ids`` in place of row numbers."""
        if not self.chain:
            return self.reason
        return f"{self.reason}: {_spelt(self.chain, ids)}" + f". {_ADVICE}" * advice


class DoubtfulPairs(UserWarning):
    """Pairs were overruled. ``culprits`` holds them, the likeliest to be wrong first."""

    def __init__(self, reason: str, culprits: Sequence[Link] = ()) -> None:
        super().__init__(reason, culprits)
        self.reason = reason
        self.culprits = list(culprits)

    def __str__(self) -> str:
        return self.describe()

    def describe(self, ids: Sequence[Any] | None = None) -> str:
        """The message, with items called by ``ids`` in place of row numbers."""
        return f"{self.reason}: {_spelt(self.culprits, ids)}. A pair of confidence 1 always holds"


def _spelt(links: Sequence[Link], ids: Sequence[Any] | None) -> str:
    steps = [
        f"{a} {kind}-link {b}" if ids is None else f"{ids[a]} {kind}-link {ids[b]}"
        for a, b, kind in links
    ]
    if len(steps) > _LINKS_SHOWN:
        half = _LINKS_SHOWN // 2
        steps[half:-half] = [f"... {len(steps) - _LINKS_SHOWN} more ..."]
    return ", ".join(steps)
