"""The choice among starts and numbers of clusters, all by one score in nats."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax, xlogy

from pairclust.constraints.pairs import membership
from pairclust.core.pca import principal_components
from pairclust.core.threads import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.base import in_order_of_appearance
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.experts import MANY_CLUSTERS, Experts
from pairclust.methods.constrained_spectral.mixture import Mixture, matched
from pairclust.methods.constrained_spectral.starts import Graph, contracted, ward_tree
from pairclust.methods.constrained_spectral.tune import T

MOST_CELLS = 20_000_000
"""Of a table with a row for each searched item and a column for each cluster."""
USUAL_K = 5
SHARES = np.array([0.002, 0.01, 0.04, 0.12, 0.25, 0.45, 0.7, 0.95])
"""Of the items for which the features may mislead."""


class Found(NamedTuple):
    best: Mixture
    doubt: FloatArray
    """For each item, the weight of the other fits that put it elsewhere."""
    scores: dict[int, float]
    """For each number of clusters that was tried, in nats below the best."""


class Search:
    def __init__(self, experts: Experts, evidence: Evidence, k: int | None, seed: int) -> None:
        self.experts, self.evidence, self._k, self._seed = experts, evidence, k, seed
        ties = evidence.bundles(k or USUAL_K, listed=False)
        copies = np.unique(np.hstack(experts.points).astype(np.float32), axis=0, return_inverse=True)[1]
        ties = in_order_of_appearance(np.where(np.bincount(ties)[ties] > 1, ties, -1 - copies))
        edges = [expert.graph for expert in experts.neighbours]
        edges += [sum(edges[1:], edges[0]) / len(edges)] * (len(edges) > 1)
        self.graphs = [Graph(each, ties, 2 * k + 8 if k else MANY_CLUSTERS + 8) for each in edges]
        self.graph = self.graphs[-1]
        reached = self.graph.edges + sparse.eye_array(len(ties))
        first, second = (reached[items] for items in evidence.listed.pairs.T)
        self._near = (first * second).sum(axis=1) > 0
        self._nearest = np.asarray(self.graph.edges.argmax(axis=1)).ravel()
        # For distances, a track is one point, and each space has the same variance.
        means = membership(ties, ties.max() + 1).T / np.bincount(ties)[:, None]
        self._points = [means @ (p / (np.sqrt(p.var(axis=0).sum()) or 1)) for p in experts.points]
        self._firsts = np.unique(ties, return_index=True)[1]
        self._ward = ward_tree(np.hstack(self._points), ties)

    def __call__(self) -> Found:
        """Fit from every start for a few steps, and go on with the best."""
        least, most = max(len(self.evidence.anchors), 1), self.evidence.groups.count
        self._natural = least
        screened = {} if self._k else self.screened(least, most)
        counts = sorted(screened, key=lambda k: -screened[k])[: T.nk] or [min(self._k or 1, most)]
        if counts[0] == 1 or counts[0] > MANY_CLUSTERS:
            counts = counts[:1]
        counts = list(dict.fromkeys([*counts, max(least, 2) if least > 1 else counts[0]])) if screened and counts[0] > 1 else counts
        if screened and counts[0] > 1:
            counts = list(dict.fromkeys([*counts, self._natural]))
        counts = [k for k in counts if k > 1] or [1]
        starts = {tuple(in_order_of_appearance(s)): k for k in counts for s in self._starts(k)}
        fits = [Mixture(self.experts, self.evidence, np.array(s), k) for s, k in starts.items()]
        order, scores = np.arange(len(fits)), np.zeros(len(fits))
        for steps, kept in T.rounds:
            for i in progress(order, "fitting"):
                for _ in range(steps):
                    if not fits[i].settled:
                        fits[i].step()
            if len(order) > 1:
                scores[order] = self._scores([fits[i] for i in order], fits)
                order = order[np.argsort(-scores[order], kind="stable")[:kept]]
        best, scores = fits[order[0]], np.minimum(scores - scores[order[0]], 0)
        size = max(counts)
        others = np.array([matched(fit.labels, best.labels, size) != best.labels for fit in fits])
        table = {k: min(score - screened[best.k], -1e-9) for k, score in screened.items()}
        for k in counts * bool(screened):
            table[k] = float(max(s for s, fit in zip(scores, fits, strict=True) if fit.k == k))
        self.fits = fits, scores
        return Found(best, softmax(scores / T.rival) @ others, dict(sorted(table.items())))

    def screened(self, least: int, most: int) -> dict[int, float]:
        """A quick score for each number of clusters, from starts that have seen no pair."""
        most = min(most, len(self._firsts) - 1, MOST_CELLS // len(self._nearest))
        if most <= least:
            return {least: 0.0} if most > 1 or least > 1 else {min(self.evidence.groups.count, 2): 0.0}
        rng, scores = np.random.default_rng(self._seed), dict[int, float]()
        terms = {}
        top, gaps = max(len(self._firsts) // 3, least + 1), self._ward_gaps()
        ladder = np.geomspace(least, top, 2 + int(5 * np.log(top / least))).round()
        waiting = {*range(least, least + 10), *ladder, *np.argsort(-gaps, kind="stable")[:4]}
        while waiting := {int(k) for k in waiting if max(least, 2) <= k <= most} - set(scores):
            for k in progress(sorted(waiting), "estimating k"):
                starts = [self.graph.tree.cut(k), self._ward.cut(k)]
                starts += [self.graph.spectral(k, rng, 1)] if k <= MANY_CLUSTERS else []
                terms[k] = max(((self._pairs(s), self._structure(s, k)) for s in starts), key=sum)
            self._top = max(structure for _, structure in terms.values())
            self._natural = max(terms, key=lambda k: self._softened(terms[k][1], k))
            scores = {k: pairs + self._softened(structure, k) for k, (pairs, structure) in terms.items()}
            counts, best = sorted(scores), max(scores, key=scores.__getitem__)
            place = counts.index(best)
            waiting = {(best + k) // 2 for k in counts[max(place - 1, 0) : place + 2]}
        if least == 1:
            whole = np.zeros(len(self._nearest), dtype=np.int64)
            scores[1] = self._pairs(whole) + self._softened(terms[best][1], best) + self._one_cloud(best)
        return scores

    def _softened(self, structure: float, k: int) -> float:
        """The log prior of a count has a heavy tail: people may want finer or coarser clusters."""
        return -T.tail * np.log1p(max(self._top - structure, 0) / T.tail) - T.logk * np.log(k)

    def _starts(self, k: int) -> Iterator[IntArray]:
        rng, pairs = np.random.default_rng([self._seed, k]), self.evidence.listed
        if k in (1, self.evidence.groups.count):
            yield self.evidence.groups.labels * (k > 1)
            return
        yield self._ward.cut(k)
        yield (cut := self.graph.tree.cut(k))
        for _, regression in self.experts.regression * T.kstart:
            labels = self.evidence.labels(k)
            guesses = regression(np.empty((0, k)))[:, : labels.max() + 1].argmax(axis=1)
            yield np.where((cut := matched(cut, labels, k)) > labels.max(), cut, guesses)
        for graph in self.graphs if k <= MANY_CLUSTERS else []:
            yield graph.spectral(k, rng)
            if T.tree:
                yield graph.tree.cut(k)
            if pairs.same.any():
                yield graph.steered(pairs, k, rng)

    def _scores(self, fits: list[Mixture], rivals: list[Mixture]) -> FloatArray:
        counts, scores, within, structures = np.array([fit.k for fit in fits]), [], [], []
        for fit in fits:
            scores.append(max(r.beliefs.trust for r in rivals) ** T.strust * self._pairs(fit.labels, fit.beliefs.log_likelihood))
            structures.append(self._structure(fit.labels, fit.k))
            consensus = np.mean([_agreement(fit.labels, r.labels) for r in rivals if r.k == fit.k])
            flows = contracted(self.graph.edges, fit.labels)
            stays = flows.diagonal().sum(where=False) + np.mean((flows.diagonal() + 1e-12) / (flows.sum(axis=1) + 1e-12))
            within.append(T.W[4] * consensus - T.W[5] * np.log(1 + T.efloor - stays))
        # Consensus and the normalised cut always favour fewer clusters, so each k has its own zero.
        structures = np.array(structures); within = within + structures; self._top = structures.max()
        return scores + within - [within[counts == k].max() - self._softened(structures[counts == k].max(), k) for k in counts]

    def _structure(self, labels: IntArray, k: int) -> float:
        """The log prior of a partition: its modularity, silhouette and balance, and the gap at k."""
        flows = contracted(self.graph.edges, labels) / self.graph.edges.sum()
        volumes, shares = flows.sum(axis=1), np.bincount(labels) / len(labels)
        gap = self._ward_gaps()[min(k, len(self._firsts) - 1)] * T.wgap
        if k <= MANY_CLUSTERS:
            levels = self.graph.spectrum[0].take([k - 1, k], mode="clip") + T.floor
            gap = np.log(levels[1] / levels[0])
        terms = [
            flows.trace() - volumes @ volumes,
            np.mean([silhouette(points, labels[self._firsts]) for points in self._points]),
            -np.log(k * shares @ shares),
            gap,
        ]
        return float(np.dot(T.W[:4], terms))

    def _ward_gaps(self) -> FloatArray:
        """Entry k is the log of how much the merge after k clusters exceeds the one before."""
        heights = self._ward.merges[::-1, 2]
        return np.r_[0, 0, -np.diff(np.log(heights + np.median(heights) / 5 + 1e-100))]

    def _pairs(self, labels: IntArray, log_likelihood: float | None = None) -> float:
        """The log-likelihood of the pairs: the model's, or else that under these very labels."""
        listed, slip = self.evidence.listed, T.rate / 2
        if not len(listed):
            return T.pw * (log_likelihood or 0.0)
        shares = np.bincount(labels[listed.pairs].ravel()) / listed.pairs.size
        kept = np.equal(*labels[listed.pairs.T])
        if log_likelihood is None:
            same = slip + (1 - 2 * slip) * (kept + np.outer(SHARES, shares @ shares - kept))
            log_likelihood = np.log(np.where(listed.same, same, 1 - same)).sum(axis=1).max()
        # People look for must-links, near or far. Else one huge cluster would explain them best.
        surplus = 0.0
        for near, chance in enumerate([shares @ shares, np.mean(labels == labels[self._nearest])]):
            same, chance = (listed.same & kept)[self._near == near], slip + (1 - 2 * slip) * chance
            share = max(same.sum() / max(len(same), 1), chance)
            divergence = xlogy(share, share / chance) + xlogy(1 - share, (1 - share) / (1 - chance))
            surplus += len(same) * divergence
        # An item's answers fail together, so it counts about once.
        once = min(T.once * len(np.unique(listed.pairs)) / listed.pairs.size, 1)
        return float(T.pw * once * (log_likelihood + logsumexp([surplus - T.cost, 0])))

    def _one_cloud(self, k: int) -> float:
        """The log Bayes factor, by BIC, of one Gaussian against 2 or k on the leading axes."""
        from sklearn.mixture import GaussianMixture  # Slow to import.

        points = np.hstack(self._points)
        points = principal_components(points - points.mean(axis=0), 4)
        counts = 1, 2, min(k, MANY_CLUSTERS)
        mixtures = (GaussianMixture(c, covariance_type="tied", random_state=0) for c in counts)
        one, *more = (mixture.fit(points).bic(points) for mixture in mixtures)
        return float(min(more) - one) / 2


def _agreement(first: IntArray, second: IntArray) -> float:
    """The adjusted Rand index in its limit for many items, which is quick to compute."""
    cells = first * (second.max() + 1) + second, first, second
    both, rows, columns = (np.sum((np.bincount(cell) / len(cell)) ** 2) for cell in cells)
    return float((both - rows * columns) / ((rows + columns) / 2 - rows * columns + 1e-9))


def silhouette(points: FloatArray, labels: IntArray) -> float:
    """The mean silhouette, with root mean square distances, which the centres give at once."""
    labels, points = np.unique(labels, return_inverse=True)[1], points - points.mean(axis=0)
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    centres = membership(labels, len(sizes)).T @ points / sizes[:, None]
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1)
    squares += np.bincount(labels, squares[own]) / sizes + 1e-12
    inside = np.sqrt(abs(squares[own]) * (sizes / np.maximum(sizes - 1, 1))[labels])
    squares[own] = squares.max()
    outside = np.sqrt(abs(squares.min(axis=1)))
    return float(((outside - inside) / np.maximum(inside, outside) * (sizes > 1)[labels]).mean())
