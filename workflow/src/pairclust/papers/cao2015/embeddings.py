"""The embeddings behind Cao's figures 2 and 8."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from pairclust.core.threads import serial_libraries
from pairclust.core.types import FloatArray, IntArray
from pairclust.faces import VIEWS
from pairclust.graphs.coregularisation import ROW_ERROR, LinkedGraph, objective, sweeps
from pairclust.graphs.spectral import unit_rows
from pairclust.papers.cao2015.arms import TRACED_SWEEPS, Arm
from pairclust.papers.cao2015.protocol import Sample
from pairclust.papers.cao2015.runs import Features, coded

MULTI_VIEW = "multi-view"


class Embeddings(NamedTuple):
    spearman: pd.DataFrame
    """A row a repetition; a column for each view alone, and one for all together."""
    objective: pd.DataFrame
    """A row a repetition and a column a sweep, from 0."""
    labels: IntArray
    """This and the rest are of the first repetition, with the faces sorted by person."""
    by_view: dict[str, FloatArray]
    by_sweep: list[FloatArray]


def trace_embeddings(arm: Arm, samples: Sequence[Sample], features: Features) -> Embeddings:
    """``arm`` is CMVFC's. Rows have unit length, as k-means gets them."""
    alpha, beta, gamma, last = (arm.options[key] for key in ("alpha", "beta", "gamma", "n_sweeps"))
    spearman, objectives, first = [], [], None
    for sample in samples:
        graphs = [coded(graph, sample, features) for graph in arm.graphs]
        linked = LinkedGraph.each(graphs, sample.links, alpha, beta)
        with serial_libraries():
            all_stages = sweeps(linked, sample.n_people, gamma)
            stages = list(islice(all_stages, max(last, TRACED_SWEEPS) + 1))
            objectives.append([objective(linked, stage, gamma) for stage in stages])
            order = np.argsort(sample.labels, kind="stable")
            by_sweep = [unit_rows(np.hstack(stage), ROW_ERROR)[order] for stage in stages]
            by_view = {
                v: unit_rows(U, ROW_ERROR)[order] for v, U in zip(VIEWS, stages[0], strict=True)
            }
            by_view[MULTI_VIEW] = by_sweep[last]
            labels = sample.labels[order]
            spearman.append({view: _spearman(U, labels) for view, U in by_view.items()})
        first = first or (labels, by_view, by_sweep)
    assert first is not None
    return Embeddings(pd.DataFrame(spearman), pd.DataFrame(objectives), *first)


def _spearman(rows: FloatArray, labels: IntArray) -> float:
    """Between the similarity of two faces and their being one person, over all pairs."""
    a, b = np.triu_indices(len(rows), 1)
    return float(spearmanr((rows @ rows.T)[a, b], labels[a] == labels[b]).statistic)
