"""The default method's experts and starts, each without one part."""

from collections.abc import Callable
from typing import Any

from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.experts import Experts, Gaussians, KernelRidge
from pairclust.methods.constrained_spectral.starts import MANY_CLUSTERS, Starts


def _one_space(spaces: list[Any], *others: Any) -> Experts:
    return Experts(spaces[:1], *others)


def _lacking(unwanted: Callable[[Any], bool]) -> Callable[..., Experts]:
    def fewer(*arguments: Any) -> Experts:
        experts = Experts(*arguments)
        experts.each = [(space, one) for space, one in experts.each if not unwanted(one)]
        return experts

    return fewer


class _Unweighted(Experts):
    """All give the same opinion, the mean, so the weights can only sharpen it."""

    def __call__(self, members: FloatArray, points: list[FloatArray] | None = None) -> FloatArray:
        scores = super().__call__(members, points)
        scores[:] = scores.mean(axis=0)
        return scores


class _Treeless(Starts):
    def plain(self, k: int, n_graphs: int | None = None) -> list[IntArray]:
        return super().plain(k, n_graphs)[len(self._trees) * (k <= MANY_CLUSTERS) :]


class _Unsteered(Starts):
    def steered(self, *_: Any) -> list[IntArray]:
        return []


WITHOUT = {
    "spaces": (_one_space, Starts),
    "linear": (_lacking(lambda one: isinstance(one, Gaussians) and one._axes is None), Starts),
    "quadratic": (_lacking(lambda one: getattr(one, "_axes", None) is not None), Starts),
    "kernel regression": (_lacking(lambda one: isinstance(one, KernelRidge)), Starts),
    "weights": (_Unweighted, Starts),
    "trees": (Experts, _Treeless),
    "steered starts": (Experts, _Unsteered),
}
