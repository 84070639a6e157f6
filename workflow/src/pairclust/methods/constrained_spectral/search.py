"""The search over starts and numbers of clusters."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from pairclust.core.threads import progress
from pairclust.core.types import FloatArray
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.experts import Experts
from pairclust.methods.constrained_spectral.mixture import Mixture, matched
from pairclust.methods.constrained_spectral.score import OF_COUNT, Score, count_prior
from pairclust.methods.constrained_spectral.starts import MANY_CLUSTERS, Starts, contracted

MOST_CELLS = 20_000_000
"""Of a table with a row for each searched item and a column for each cluster."""
_STEPS, _FINALISTS = 3, 4


class Found(NamedTuple):
    best: Mixture
    doubt: FloatArray
    """For each item, the weight of the other fits that put it elsewhere."""
    overlap: float
    """The share of the neighbour graph that runs between clusters."""
    scores: dict[int, float]
    """For each number of clusters that was tried, in nats below the best."""


def best_fit(experts: Experts, evidence: Evidence, k: int | None, seed: int) -> Found:
    """Fit from every start for a few steps, and go on with the best."""
    starts = Starts(experts, evidence, k, seed)
    score = Score(starts, evidence.listed)
    counts, quick = ([min(k, evidence.groups.count)], {}) if k else _counts(starts, score, evidence)
    fits: list[Mixture] = []
    for count in counts:
        fits += [Mixture(experts, evidence, s, count).distrusting() for s in starts.plain(count)]
        fits += [Mixture(experts, evidence, s, count) for s in starts.steered(count)]
        for fit in progress([fit for fit in fits if fit.k == count], "fitting"):
            fit.run(_STEPS)
        # One more cluster is tried for as long as the last explained the pairs best.
        leader = max(fits, key=lambda fit: score.pairs(fit.labels, fit.beliefs.log_likelihood))
        if leader.k == count == counts[-1] < MANY_CLUSTERS and len(evidence.listed):
            counts += [more for more in sorted(quick) if more > count][:1]
    scores = score.of_fits(fits, fits)
    going = np.argsort(-scores, kind="stable")[:_FINALISTS]
    scores[going] = score.of_fits([fits[i].run(_STEPS) for i in going], fits)
    winner = going[scores[going].argmax()]
    best, scores = fits[winner].run(2 * _STEPS), np.minimum(scores - scores[winner], 0)
    moved = np.array([matched(fit.labels, best.labels, max(counts)) != best.labels for fit in fits])
    table = {count: min(float(quick[count] - quick[best.k]), 0) for count in sorted(quick)}
    for count in table.keys() & counts:
        table[count] = float(scores[[fit.k == count for fit in fits]].max())
    flows = contracted(starts.graph.edges, best.labels)
    return Found(best, softmax(scores / 5) @ moved, 1 - flows.trace() / flows.sum(), table)


def _counts(starts: Starts, score: Score, evidence: Evidence) -> tuple[list[int], dict[int, float]]:
    """The numbers of clusters to fit, and a quick score of each from starts that saw no pair."""
    least, size = max(len(evidence.anchors), 1), len(starts.firsts)
    most = min(evidence.groups.count - 1, size - 1, MOST_CELLS // len(evidence.tracks))
    if most <= least:
        return [max(least, min(evidence.groups.count, 2))], {}
    top = max(size // 3, least + 1)
    ladder = np.geomspace(least, top, 2 + int(5 * np.log(top / least))).round()
    waiting = {*range(least, least + 10), *ladder, *np.argsort(-starts.gaps, kind="stable")[:4]}
    terms: dict[int, FloatArray] = {}
    while waiting := {int(k) for k in waiting if max(least, 2) <= k <= most} - set(terms):
        for k in progress(sorted(waiting), "estimating k"):
            each = [
                np.r_[score.pairs(s), score.structure(s, k) @ OF_COUNT] for s in starts.plain(k)
            ]
            terms[k] = max(each, key=np.sum)
        counts = np.array(sorted(terms))
        pairs, structure = np.transpose([terms[k] for k in counts])
        prior = count_prior(structure, counts)
        place = int(np.argmax(pairs + prior))
        waiting = {(counts[place] + k) // 2 for k in counts[max(place - 1, 0) : place + 2]}
    scores = dict(zip(counts.tolist(), (pairs + prior).tolist(), strict=True))
    best = int(counts[place])
    if least == 1:
        scores[1] = score.pairs(0 * evidence.tracks) + prior[place] + score.one_cloud(best)
        if scores[1] > scores[best]:
            return [1], scores
    # Pairs that were asked are the hard ones, and coarse partitions explain those best. So the
    # features' own choice is fitted too, and so is the number of labels.
    leading = counts[np.argsort(-pairs - prior, kind="stable")[: 1 + (best <= MANY_CLUSTERS)]]
    return sorted({*leading.tolist(), int(counts[prior.argmax()]), least} - {1}), scores
