"""The error for pairs that no clustering can satisfy."""

from collections.abc import Sequence
from typing import Any

from pairclust.core.types import Kind

Link = tuple[int, int, Kind]

_LINKS_SHOWN = 40


class InconsistentConstraints(ValueError):
    """The pairs contradict each other, or the number of clusters.

    ``chain`` holds the given pairs that cause it, each as ``(a, b, "must" | "cannot")``.
    """

    def __init__(self, reason: str, chain: Sequence[Link] = ()) -> None:
        super().__init__(reason, chain)
        self.reason = reason
        self.chain = list(chain)

    def __str__(self) -> str:
        return self.describe()

    def describe(self, ids: Sequence[Any] | None = None) -> str:
        """The reason and the chain, with items called by ``ids`` in place of row numbers."""
        steps = [
            f"{a} {kind}-link {b}" if ids is None else f"{ids[a]} {kind}-link {ids[b]}"
            for a, b, kind in self.chain
        ]
        if len(steps) > _LINKS_SHOWN:
            half = _LINKS_SHOWN // 2
            steps[half:-half] = [f"... {len(steps) - _LINKS_SHOWN} more ..."]
        return f"{self.reason}: {', '.join(steps)}" if steps else self.reason
