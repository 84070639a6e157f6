"""The search over starts and numbers of clusters, by one score in nats."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from pairclust.core.threads import progress
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.experts import Experts
from pairclust.methods.constrained_spectral.mixture import MISLEADING, Mixture
from pairclust.methods.constrained_spectral.pairs import USUAL_RATE, Evidence, blurred
from pairclust.methods.constrained_spectral.starts import MANY_CLUSTERS, Starts

MOST_CELLS = 20_000_000  # Of a table of the searched items by the clusters.
SHARES = np.array([0.95, 0.7, 0.45, 0.25, 0.12, 0.04, 0.006, 0.0005])  # A grid for any share.
_FINALISTS, _INFORMATION, _CUT, _DEAFNESS, _TEMPERATURE, _TAIL = 4, 55, 5, 10, 5, 4


class Search:
    """``scores`` has each number of clusters that was tried, in nats below the best."""

    def __init__(self, experts: Experts, evidence: Evidence, starts: Starts) -> None:
        self._experts, self._evidence, self._starts = experts, evidence, starts
        neighbours, ends = experts.neighbours[0], evidence.listed.pairs.T
        self._nearest, (first, second) = neighbours.graph.argmax(axis=1), experts.points[0][ends]
        self._near = np.linalg.norm(first - second, axis=1) < neighbours.reach[ends, 0].max(axis=0)
        self.scores, self._prior = dict[int, float](), dict[int, float]()

    def __call__(self, k: int | None) -> tuple[Mixture, FloatArray]:
        """The best fit, drawn towards its rivals; and how far they agree with it on each item."""
        experts, evidence, starts = self._experts, self._evidence, self._starts
        counts, n_pairs, fits, costs = [k] if k else self._counts(), len(evidence.listed), [], []
        for count in counts:
            # A start that has seen the pairs pays a nat a cluster, as in Akaike's criterion.
            each = dict.fromkeys(map(tuple, starts.steered(count, evidence)), min(count, n_pairs))
            each |= dict.fromkeys(map(tuple, plain := starts.plain(count)), 0)
            new = [Mixture(experts, evidence, np.array(labels), count) for labels in each]
            if n_pairs:  # They may be useless, so one more fit is deaf to them.
                new.append(Mixture(experts, evidence, min(plain, key=starts.cut), count, heed=1e-9))
            fits += [fit.run() for fit in progress(new, "fitting")]
            costs += [*each.values(), _DEAFNESS][: len(new)]
            # One more cluster is tried for as long as the last explained the pairs best.
            if n_pairs and max(fits, key=self._support).k == count == counts[-1]:
                counts += [more for more in self.scores if count < more <= MANY_CLUSTERS][:1]
        ks = np.array([fit.k for fit in fits])
        for kept in (_FINALISTS, 0):
            scores = np.array([_INFORMATION * fit.information() for fit in fits]) - costs
            scores -= _CUT * np.log([starts.cut(fit.labels) + 0.005 for fit in fits])
            scores -= np.where(ks[:, None] == ks, scores, -np.inf).max(axis=1)
            trust = max(fit.beliefs.trust for fit in fits)
            scores += [self._prior.get(fit.k, 0) + trust * self._support(fit) for fit in fits]
            for place in np.argsort(-scores, kind="stable")[:kept]:
                fits[place].run()
        agreed = np.full_like((best := fits[scores.argmax()]).members, 1e-9)
        for weight, fit in zip(softmax(scores / _TEMPERATURE), fits, strict=True):
            ours, theirs = linear_sum_assignment(best.members.T @ fit.members, maximize=True)
            agreed[:, ours] += weight * fit.members[:, theirs]
        quick, best.members = self.scores, (best.members + 2 * agreed) / 3
        self.scores = {count: min(quick[count] - quick[best.k], 0) for count in quick}
        self.scores |= {c: float(scores[ks == c].max() - scores.max()) for c in quick if c in ks}
        return best.run(), np.take_along_axis(agreed, best.labels[:, None], 1)

    def _support(self, fit: Mixture) -> float:
        """Each pair is predicted from all else. Labels count less, having swayed their judges."""
        rules = self._evidence.listed.pairs[len(self._evidence.votes) :]
        first, second = (blurred(fit.priors[items], MISLEADING) for items in rules.T)
        together = np.r_[fit.beliefs.foreseen, (first * second).sum(axis=1)]
        return self.log_likelihood(fit.labels, together) + fit.beliefs.of_groups.sum() / 3

    def log_likelihood(self, labels: IntArray, together: FloatArray | None = None) -> float:
        """Of the listed pairs, given the chance that each is together, or else these labels."""
        ends, said, near = self._evidence.listed.pairs.T, self._evidence.listed.same, self._near
        blind = np.sum((np.bincount(labels[ends].ravel()) / max(ends.size, 1)) ** 2)
        kept = np.equal(*labels[ends])
        together = kept if together is None else together
        same = together + np.outer(SHARES, blind - together)
        usual = np.where(near, np.mean(labels == labels[self._nearest]), blind)
        same, usual = (chance + USUAL_RATE * (0.5 - chance) for chance in (same, usual))
        answers = np.log(np.where(said, same, 1 - same)).sum(axis=1).max()
        # People may have sought must-links, among neighbours or all. Without the likelihood ratio
        # for that, one huge cluster would explain a list of them best.
        sought = np.log1p(np.outer(SHARES, (said & kept) / usual - 1)) @ np.c_[near, ~near]
        answers += np.logaddexp(sought.max(axis=0).sum() + np.log(USUAL_RATE), 0)
        # An item's answers fail together, so only about three of them count.
        return float(answers * min(3 * len(np.unique(ends)) / max(ends.size, 1), 1))

    def _counts(self) -> list[int]:
        """The numbers of clusters to fit, by the scores of starts that have seen no pair."""
        starts, evidence, likelihood = self._starts, self._evidence, self.log_likelihood
        least, size = max(len(evidence.anchors), 1), len(starts.firsts)
        most = min(evidence.groups.count - 1, size - 1, MOST_CELLS // len(evidence.tracks))
        if most <= least:
            return [max(least, min(evidence.groups.count, 2))]
        highest, terms = max(size // 3, least + 1), dict[int, tuple[float, float]]()
        ladder = np.geomspace(least, highest, 2 + int(5 * np.log(highest / least))).round()
        waiting = {*range(least, least + 10), *ladder, *np.argsort(-starts.gaps, kind="stable")[:4]}
        while waiting := {int(k) for k in waiting if max(least, 2) <= k <= most} - set(terms):
            for k in progress(sorted(waiting), "estimating k"):
                each = ((likelihood(s), starts.clarity(s, k)) for s in starts.plain(k, 1))
                terms[k] = max(each, key=sum)
            ks = sorted(terms)
            quick, clarity = np.transpose([terms[k] for k in ks])
            # The tail is heavy, since people may want finer or coarser clusters than the clearest.
            prior = -_TAIL * np.log1p((clarity.max() - clarity) / _TAIL) - np.log(ks)
            top, *others = np.argsort(-quick - prior, kind="stable")
            waiting = {(ks[top] + k) // 2 for k in ks[max(top - 1, 0) : top + 2]}
        self._prior = dict(zip(ks, prior, strict=True))
        self.scores = dict(zip(ks, (quick + prior).tolist(), strict=True))
        if least == 1:
            together = np.zeros_like(evidence.tracks)
            self.scores[1] = likelihood(together) + prior[top] + starts.one_cloud(ks[top])
            if self.scores[1] > self.scores[ks[top]]:
                return [1]
        # Pairs that were asked are the hard ones, and coarse partitions explain those best. So the
        # features' own choice is fitted too, and so is the number of labels.
        places = top, prior.argmax(), *others[: ks[top] <= MANY_CLUSTERS]
        return sorted({least, *(ks[place] for place in places)} - {1})
