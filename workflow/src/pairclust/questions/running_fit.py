"""The default method's model, moved by one step of EM after each reply."""

import warnings
from collections import defaultdict
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from pairclust.constraints.blocks import Blocks
from pairclust.constraints.links import Constraints
from pairclust.constraints.pairs import membership, no_pairs, pair_keys, pair_matrix
from pairclust.constraints.votes import Votes
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral import ConstrainedSpectral
from pairclust.methods.constrained_spectral.experts import Experts
from pairclust.methods.constrained_spectral.mixture import MISLEADING, Mixture
from pairclust.methods.constrained_spectral.pairs import Evidence, blurred, normalised
from pairclust.methods.constrained_spectral.spaces import MOST_DIMENSIONS, spaces_of, stored

_LEAST_SHARE = 0.2
"""A group founds a cluster if no cluster that it may join claims this much of an item."""


class RunningFit:
    """Starts from a whole fit. ``points`` holds the items in all the model's spaces at once."""

    def __init__(self, views: list[Any], links: Constraints, k: int | None, rate: Any) -> None:
        self._k, self._error_rate, self._broken = k and min(k, len(links)), rate, 0
        with warnings.catch_warnings(action="ignore"):
            model = ConstrainedSpectral(self._k, error_rate=rate).fit(views, constraints=links)
        self.clusters, self.chances = model.labels_, model.probabilities_
        self._linked = Evidence(links, rate).linked
        self._sparse = [sparse.issparse(v) and v.shape[1] > MOST_DIMENSIONS for v in views]
        self._mixture: Mixture | None = None
        views = list(map(stored, views, self._sparse))
        self.points, self._experts = np.zeros((len(links), 1), np.float32), None
        if spaces := spaces_of(views, True, slice(None)):
            self._experts = Experts(
                spaces, views, slice(None), Evidence(Constraints(len(links)), rate), k
            )
            scaled = [each / np.linalg.norm(each.std(axis=0)) for each in self._experts.points]
            self.points = np.hstack(scaled, dtype=np.float32)

    def step(self, links: Constraints) -> None:
        """EM cannot found or join clusters, so it restarts where settled replies demand that."""
        evidence = Evidence(links, self._error_rate)
        breaks_rules = len(evidence.groups.broken_by(self.clusters)) > 0
        self._fit(evidence, self._mended(evidence.groups) if breaks_rules else self.clusters)
        known = settled(evidence.groups, evidence.votes, self.clusters)[0]
        if len(known.broken_by(self.clusters)) > self._broken:
            self._fit(evidence, self._mended(known))
        self._broken, self._linked = len(known.broken_by(self.clusters)), evidence.linked

    def predict(self, views: list[Any]) -> IntArray:
        if self._mixture is None:
            return np.zeros(views[0].shape[0], dtype=np.int64)
        fit = self._mixture
        views = list(map(stored, views, self._sparse))
        scores = fit.experts(fit.members, [each(views, slice(None)) for each in fit.experts.spaces])
        return np.tensordot(fit.weights, scores, 1).argmax(axis=1)

    def _fit(self, evidence: Evidence, start: IntArray) -> None:
        self.clusters, self.chances = start, np.eye(start.max() + 1)[start]
        if self._experts:
            fit = Mixture(self._experts, evidence, start, self.chances.shape[1])
            if self._mixture and len(self._mixture.weights) == len(fit.weights):
                fit.weights = self._mixture.weights
            fit.run(1)
            believed = fit.beliefs(blurred(fit.priors, MISLEADING), 3)[evidence.groups.labels]
            self._mixture, self.clusters, self.chances = fit, fit.labels, normalised(believed)[0]

    def _mended(self, known: Blocks) -> IntArray:
        """Each group takes its likeliest cluster that no cannot-link bars, or founds one.

        Other items follow the nearest linked item of their cluster, if that has founded one, or if
        several have left and none stays. So moving one item does not move its cluster.
        """
        old, linked = self.clusters, np.flatnonzero(known.linked)
        known = known.subset(linked)
        apart, k = pair_matrix(known.cannot, known.count), self.chances.shape[1]
        priors = self._mixture.priors if self._mixture else self.chances
        # A group stays where it was, and does not follow the one item that has just joined it.
        claimed = priors + np.eye(k)[old] * (1 + self._linked[:, None])
        shares = membership(known.labels, known.count).T @ claimed[linked]
        colours, spare = np.full(known.count, -1), self._k - k if self._k else known.count
        regrets = np.ptp(np.sort(np.c_[shares, np.zeros(known.count)])[:, -2:], axis=1)
        for group in np.argsort(-regrets, kind="stable"):
            taken = colours[apart.indices[slice(*apart.indptr[group : group + 2])]]
            claims = np.r_[shares[group], np.full(spare, _LEAST_SHARE)]
            claims[taken[taken >= 0]] -= 2 * len(old)
            colours[group] = claims.argmax()
        gaps = euclidean_distances(self.points, self.points[linked], squared=True)
        gaps[old[:, None] != old[linked]] = np.inf
        new = colours[known.labels][gaps.argmin(axis=1)]
        lost = np.bincount(priors[linked].argmax(axis=1), minlength=k)[old] > 1
        follows = np.isin(old, old[linked]) & ((new >= k) | (lost & ~np.isin(old, colours)))
        new = np.where(follows, new, old)
        new[linked] = colours[known.labels]
        return np.unique(new, return_inverse=True)[1]


def settled(rules: Blocks, votes: Votes, clusters: IntArray) -> tuple[Blocks, FloatArray]:
    """The groups and cannot-links that the rules and votes settle, and each link's lead.

    A lead of one vote settles a relation if the clusters agree with it. Against them it takes two.
    Later votes join first, so that an early slip meets all that has since been said against it.
    """
    ends = np.r_[rules.labels[votes.pairs], rules.cannot].tolist()
    signs = [*np.where(votes.same, 1, -1).tolist(), *[-np.inf] * len(rules.cannot)]
    needed = [*(1 + votes.broken_by(clusters)).tolist(), *[1] * len(rules.cannot)]
    net: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for (a, b), sign in zip(ends, signs, strict=True):
        if a != b:
            net[a][b] = net[b][a] = net[a].get(b, 0) + sign
    groups = np.arange(rules.count)
    for vote in np.flatnonzero(votes.same)[::-1].tolist() * 2:
        gone, kept = sorted(groups[ends[vote]].tolist(), key=lambda group: len(net[group]))
        if net[gone].get(kept, 0) >= needed[vote]:
            groups[groups == gone] = kept
            for other, count in net.pop(gone).items():
                del net[other][gone]
                if other != kept:
                    net[kept][other] = net[other][kept] = net[kept].get(other, 0) + count
    joined = groups[np.array(ends, dtype=np.int64).reshape(-1, 2)]
    leads = -np.array([net[a].get(b, 0) for a, b in joined.tolist()])
    names, groups = np.unique(groups, return_inverse=True)
    apart = (leads >= needed) & np.less(signs, 0)
    keys, firsts = np.unique(pair_keys(np.searchsorted(names, joined[apart]), len(names)), True)
    cannot = np.column_stack(np.divmod(keys, len(names)))
    return Blocks(groups[rules.labels], no_pairs(), cannot), leads[apart][firsts]
