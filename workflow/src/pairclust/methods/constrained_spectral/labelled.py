"""A second opinion when every class has labelled items, from those items alone.

The voters learn from each other's guesses. That finds clusters, and misleads where the classes
are none.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from pairclust.core.types import FloatArray, IntArray
from pairclust.graphs.neighbours import nearest_neighbours
from pairclust.methods.constrained_spectral.graph import Spectrum, graph_of, neighbour_weights

_MOST_EXAMPLES = 1000
_GAMMAS, _RIDGES = (0.3, 1, 3), (0.01, 0.1, 1)
_NEIGHBOURS, _COORDINATES = 4, 40
_ALONG = -1
"""The number of the graph's own space. Its errors count half as much again: it is seldom right."""
_SHARES = np.linspace(0, 1, 11)
_NATS = 10.0
"""Between a share of 0 and one of 1."""


class KernelRidge(NamedTuple):
    """Regression of the classes on a Gaussian kernel, with an intercept."""

    space: int
    examples: FloatArray
    gamma: float
    ridge: float
    coefficients: FloatArray
    mean: FloatArray
    left_out: FloatArray
    """The guess for each example from all the others."""

    @classmethod
    def fits(cls, space: int, examples: FloatArray, classes: FloatArray) -> Iterator[Self]:
        mean, variance = classes.mean(axis=0), examples.var(axis=0).sum() or 1.0
        for gamma in np.divide(_GAMMAS, variance):
            kernel = _kernel(examples, examples, gamma)
            values, vectors = np.linalg.eigh(kernel)
            for ridge in np.multiply(_RIDGES, max(2 - kernel.mean(), 1e-6)):
                shrunk = vectors / (values + ridge)
                coefficients = shrunk @ (vectors.T @ (classes - mean))
                left_out = classes - coefficients / (shrunk * vectors).sum(axis=1, keepdims=True)
                yield cls(space, examples, gamma, ridge, coefficients, mean, left_out)

    def __call__(self, points: FloatArray) -> FloatArray:
        return _kernel(points, self.examples, self.gamma) @ self.coefficients + self.mean


def _kernel(points: FloatArray, examples: FloatArray, gamma: float) -> FloatArray:
    points, examples = points - examples[0], examples - examples[0]
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ examples.T + (examples**2).sum(axis=1)
    return 1 + np.exp(-gamma * squares)


def _along_the_graph(points: FloatArray) -> FloatArray:
    """Coordinates in which a thin shape is short, however it winds (commute distances)."""
    alone = np.arange(len(points))
    spectrum = Spectrum.of(graph_of(points, _NEIGHBOURS, alone)[0], _COORDINATES, alone)
    return spectrum.vectors / np.sqrt(spectrum.roughness + 0.003)


class SecondOpinion:
    """The regression that best guesses the labelled items, mixed with the voters' ``scores``."""

    def __init__(
        self, points: list[FloatArray], labelled: IntArray, labels: IntArray, scores: FloatArray
    ) -> None:
        self._items = items = labelled[:_MOST_EXAMPLES]
        classes = np.eye(scores.shape[1])[labels[items]]
        self._points, self._along = points[0], _along_the_graph(points[0])
        spaces = enumerate([self._along, *points], _ALONG)
        self._model = min(
            (fit for i, rows in spaces for fit in KernelRidge.fits(i, rows[items], classes)),
            key=lambda fit: ((fit.left_out - classes) ** 2).sum() * (1 + (fit.space == _ALONG) / 2),
        )
        voted = softmax(scores[items], axis=1)
        mixed = np.multiply.outer(_SHARES, voted - self._model.left_out) + self._model.left_out
        errors = ((mixed - classes) ** 2).sum(axis=(1, 2)) + 1e-9
        # Halved, since a labelled item has swayed the neighbours that then vote for it.
        self._voters_share = softmax(-len(items) / 2 * np.log(errors)) @ _SHARES / 2

    def __call__(
        self, points: list[FloatArray], scores: FloatArray, *, fitted: bool = False
    ) -> FloatArray:
        """New scores. Those of the ``fitted`` points make no use of an item's own label."""
        rows = self._along if self._model.space == _ALONG else points[self._model.space]
        if self._model.space == _ALONG and not fitted:
            near = nearest_neighbours(self._points, _NEIGHBOURS, points[0])
            rows = neighbour_weights(*near, len(rows)) @ rows
        guesses = self._model(rows)
        if fitted:
            guesses[self._items] = self._model.left_out
        return _NATS * (guesses + self._voters_share * (softmax(scores, axis=1) - guesses))
