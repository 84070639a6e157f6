"""Whether pairs that were kept as rules look wrong."""

import warnings
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from pairclust.constraints.errors import DoubtfulPairs, Link
from pairclust.core.types import FloatArray, IntArray
from pairclust.methods.constrained_spectral.beliefs import Beliefs
from pairclust.methods.constrained_spectral.evidence import Evidence
from pairclust.methods.constrained_spectral.graph import escape
from pairclust.methods.constrained_spectral.panel import MOST_SPECTRAL_CLUSTERS
from pairclust.methods.constrained_spectral.problem import Problem

_CULPRITS = 5
_LEAST_COST = 20.0
"""Nats that the rules must cost the features: about three items in the wrong cluster."""
_CLEAN_CUT = 0.02


def warn_of_doubts(
    problem: Problem, strict: FloatArray, doubting: Evidence, names: IntArray
) -> None:
    """Cluster again with the pairs as votes. ``strict`` holds the scores that the rules led to.

    True pairs may overrule the features too, but they then teach the voters to predict them better.
    So unless the clusters are clear-cut, the votes' voters must be the better at that.
    """
    k = strict.shape[1]
    spectral = problem.steps.spectral and k <= MOST_SPECTRAL_CLUSTERS
    steps = replace(problem.steps, compact=False, tree=not spectral)
    second = replace(problem, evidence=doubting, steps=steps).solve(k, refine=False)
    scores, chances, found = second.scores, second.beliefs.chance_wrong, second.refinement
    free = second.believed.argmax(axis=1)[doubting.groups.labels]
    bound = Beliefs(problem.evidence, k)(scores, 20).argmax(axis=1)[problem.evidence.groups.labels]
    cost = np.diff(np.take_along_axis(scores, np.column_stack([bound, free]), axis=1)).sum()
    fits = [doubting.support(softmax(s, axis=1), s.argmax(axis=1)) for s in (scores, strict)]
    clear = min(escape(graph, found.labels) for graph in found.panel.graphs) < _CLEAN_CUT
    count = np.count_nonzero(chances > 0.5)
    if count and cost > _LEAST_COST and fits[0] - fits[1] > (-3 if clear else 1):
        worst = doubting.votes[np.argsort(-chances, kind="stable")[: min(count, _CULPRITS)]]
        pairs = zip(np.sort(names[worst.pairs]).tolist(), worst.same, strict=True)
        culprits: list[Link] = [(a, b, "must" if same else "cannot") for (a, b), same in pairs]
        verb = "looks" if count == 1 else "look"
        reason = f"every pair was taken as true, but {count:,} of {len(chances):,} {verb} wrong"
        warnings.warn(DoubtfulPairs(reason, culprits), stacklevel=4)
