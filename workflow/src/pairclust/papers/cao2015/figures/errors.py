"""Cao's figure 7: false tracks by length threshold, and CMVFC with and without them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from pairclust.core.scores import match_clusters
from pairclust.core.types import IntArray
from pairclust.papers.cao2015.arms import WITH_FALSE
from pairclust.papers.cao2015.figures.captions import credits
from pairclust.papers.cao2015.protocol import PAPERS_FALSE_SHARE
from pairclust.papers.cao2015.scores import PRINTED_ERRORS
from pairclust.papers.common.style import BLACK, BLUE, GREY, VERMILION, journal_figure, mark_printed

_FALSE, _SPARE = "false", "no person"
_LARGEST_WITH_NUMBERS = 12


class TrackErrors(NamedTuple):
    curve: pd.DataFrame
    threshold: int
    people: Sequence[str]
    runs: Mapping[str, Sequence[tuple[IntArray, IntArray]]]
    """By the kind of tracks drawn, each repetition's truth and labels."""


def figure7(stem: str, sets: Mapping[str, TrackErrors]) -> None:
    matrices = {
        (name, _title(tracks)): _confusion(runs, one.people)
        for name, one in sets.items()
        for tracks, runs in one.runs.items()
    }
    parts = [one.curve.assign(dataset=name, panel="tracks") for name, one in sets.items()]
    for (name, title), matrix in matrices.items():
        cells = matrix.stack().rename("percent").reset_index()
        parts.append(cells.assign(dataset=name, panel=title))
    count = len(next(iter(next(iter(sets.values())).runs.values())))
    caption = (
        "Figure 7. Tracks that are no face. Left: the tracks that span at least T frames, and the "
        "false share of them, without minor people. The star, like the accuracies in brackets, is "
        "the paper's figure on its own data. The grey line is the matrices' T. "
        "These show, for CMVFC with all links, the percentage of each row's faces in each person's "
        f"cluster, pooled over {count} repetitions. False faces, below the line, count as wrong in "
        "the accuracy (mean and standard deviation). "
    )
    if any(_SPARE in matrix for matrix in matrices.values()):
        caption += (
            f'The column "{_SPARE}" is a cluster that was matched to nobody in the cast, because '
            "it holds false faces alone. "
        )
    caption += credits(sets)
    with journal_figure(stem, pd.concat(parts), 2.7 * len(sets), caption) as figure:
        grid = figure.subplots(len(sets), 3, squeeze=False)
        for (left, *panels), (name, one) in zip(grid, sets.items(), strict=True):
            _curve(left, one, name)
            for axes, (tracks, runs) in zip(panels, one.runs.items(), strict=True):
                right = pd.Series([100 * np.mean(match_clusters(*run) == run[0]) for run in runs])
                value = f"{right.mean():.1f} \N{PLUS-MINUS SIGN} {right.std():.1f}%"
                title = f"{_title(tracks)}\n{value} (paper: {PRINTED_ERRORS[tracks][0]:.1f}%)"
                _matrix(axes, matrices[name, _title(tracks)], title)


def _title(tracks: str) -> str:
    return "with false tracks" if tracks == WITH_FALSE else "without them"


def _confusion(runs: Sequence[tuple[IntArray, IntArray]], people: Sequence[str]) -> pd.DataFrame:
    counts = np.zeros((len(people) + 1, len(people) + 1))
    for truth, labels in runs:
        np.add.at(counts, (truth, np.maximum(match_clusters(truth, labels), -1)), 1)
    rows = pd.Index([*people, _FALSE], name="truth")
    columns = pd.Index([*people, _SPARE], name="cluster")
    totals = counts.sum(axis=1)
    percent = pd.DataFrame(100 * counts / np.maximum(totals, 1)[:, None], rows, columns).round(2)
    return percent[totals > 0].iloc[:, : None if counts[:, -1].any() else -1]


def _curve(axes: Axes, one: TrackErrors, name: str) -> None:
    x, kept = one.curve["threshold"], axes.twinx()
    axes.axvline(one.threshold, color=GREY, lw=0.8)
    axes.step(x, one.curve["false"], where="pre", color=BLACK)
    kept.step(x, one.curve["tracks"], "--", where="pre", color=BLUE)
    mark_printed(axes, 30, PAPERS_FALSE_SHARE)
    at = one.curve.set_index("threshold").loc[one.threshold]
    title = f"{name}\nT = {one.threshold}: {at['false']:.1f}% of {at['tracks']:.0f} tracks"
    axes.set(title=title, xlabel="T (frames)", ylabel="false tracks (%)", xscale="log")
    axes.xaxis.set_major_formatter("{x:g}")
    kept.set_ylabel("tracks kept (dashed)", color=BLUE)
    kept.spines["right"].set_visible(True)
    for both in (axes, kept):
        both.set_ylim(-0.03 * both.get_ylim()[1], None)


def _matrix(axes: Axes, matrix: pd.DataFrame, title: str) -> None:
    numbers = {
        "annot": len(matrix) <= _LARGEST_WITH_NUMBERS,
        "fmt": ".0f",
        "annot_kws": {"size": 5.5},
    }
    names = {"xticklabels": True, "yticklabels": True}
    sns.heatmap(matrix, vmin=0, vmax=100, cmap="cividis", cbar=False, ax=axes, **numbers, **names)
    axes.set(title=title, ylabel="")
    axes.tick_params("x", labelsize=6.5, rotation=90)
    axes.tick_params("y", labelsize=6.5, rotation=0)
    if matrix.index[-1] == _FALSE:
        axes.axhline(len(matrix) - 1, color=VERMILION, lw=1.2)
