"""Cao's figures 4 to 6, drawn from summaries of the stored scores."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pairclust.papers.cao2015.figures.captions import credits
from pairclust.papers.cao2015.methods import METHODS
from pairclust.papers.common.style import BLACK, journal_figure

_SHORT = {"intensity": "INT", "lbp": "LBP", "gabor": "GAB", "all": "all"}
_WEIGHTS = {"alpha": "must-links", "beta": "cannot-links", "gamma": "agreement of views"}


def figure4(stem: str, nmi: pd.DataFrame) -> None:
    best = nmi.groupby(["dataset", "method"], sort=False)["mean"].idxmax()
    nmi = nmi.assign(best=nmi.index.isin(best))
    caption = (
        "Figure 4. Each method on its best feature, with all links: intensity (INT), LBP or Gabor "
        "(GAB); CMVFC takes all three. As in the paper, the best is picked by this score. Dots "
        f"are the other features. {_spread(nmi, 'Bars', 'whiskers')}"
    )
    with journal_figure(stem, nmi, 2.7, caption) as figure:
        panels = figure.subplots(1, nmi["dataset"].nunique(), sharey=True, squeeze=False)[0]
        for axes, (name, rows) in zip(panels, nmi.groupby("dataset", sort=False), strict=True):
            methods = list(_by_method(rows))
            for place, (method, own) in enumerate(methods):
                top, rest = own[own["best"]].iloc[0], own.loc[~own["best"], "mean"]
                std, colour = np.nan_to_num(top["std"]), METHODS[method].colour
                axes.bar(place, top["mean"], 0.75, color=colour, yerr=std, error_kw={"lw": 0.8})
                axes.plot([place] * len(rest), rest, "o", mfc="white", mec=BLACK, mew=0.5)
                label = _SHORT[top["condition"]]
                axes.text(place, top["mean"] + std + 1.5, label, ha="center", fontsize=6.5)
            names = [method for method, _ in methods]
            axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
            axes.set(title=name, ylim=(0, 109), yticks=range(0, 101, 20))
        panels[0].set_ylabel("NMI (%)")


def figure5(stem: str, nmi: pd.DataFrame) -> None:
    caption = (
        "Figure 5. NMI against the faces sampled from each track, with all links. A shorter track "
        f"gives all its faces. {_spread(nmi, 'Lines', 'bands')}"
    )
    with journal_figure(stem, nmi, 3.0, caption) as figure:
        panels = figure.subplots(1, nmi["dataset"].nunique(), squeeze=False)[0]
        for axes, (name, rows) in zip(panels, nmi.groupby("dataset", sort=False), strict=True):
            for method, own in _by_method(rows):
                colour, marker = METHODS[method].colour, METHODS[method].marker
                _band(axes, own["per_track"], own, colour, marker=marker, label=method)
            axes.set(title=name, xlabel="faces a track")
            axes.xaxis.set_major_locator(MaxNLocator(9, integer=True))
        panels[0].set_ylabel("NMI (%)")
        handles, labels = panels[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper center", ncols=8, columnspacing=1.2)


def figure6(stem: str, scores: pd.DataFrame, defaults: dict[str, float]) -> None:
    caption = (
        "Figure 6. CMVFC with all links, as one weight moves and the others keep their configured "
        "values (grey lines). Without cannot-links, beta has no effect. "
        + _spread(scores, "Lines", "bands")
    )
    count, colour = scores["dataset"].nunique(), METHODS["CMVFC"].colour
    looks = {"NMI": {"marker": "o"}, "Accuracy": {"marker": "s", "mfc": "white", "ls": "--"}}
    with journal_figure(stem, scores, 0.6 + 1.45 * count, caption) as figure:
        grid = figure.subplots(count, 3, sharex=True, sharey="row", squeeze=False)
        for panels, (name, rows) in zip(grid, scores.groupby("dataset", sort=False), strict=True):
            for axes, weight in zip(panels, _WEIGHTS, strict=True):
                axes.axvline(defaults[weight], color="0.75", lw=0.8)
                for metric, look in looks.items():
                    own = rows[(rows["condition"] == weight) & (rows["metric"] == metric)]
                    _band(axes, own["value"], own, colour, label=metric, **look)
            panels[0].set_ylabel(f"{name} (%)")
        for axes, (weight, meaning) in zip(grid[-1], _WEIGHTS.items(), strict=True):
            axes.set_xlabel(f"{weight} ({meaning})")
        handles, labels = grid[0, 0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper center", ncols=2, handlelength=3)


def _by_method(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    present = set(rows["method"])
    return ((name, rows[rows["method"] == name]) for name in METHODS if name in present)


def _band(axes: Axes, x: pd.Series, rows: pd.DataFrame, colour: str, **look: str) -> None:
    low, high = rows["mean"] - rows["std"], rows["mean"] + rows["std"]
    axes.fill_between(x, low.clip(lower=0), high.clip(upper=100), color=colour, alpha=0.12, lw=0)
    axes.plot(x, rows["mean"], color=colour, mew=0.6)[0].set(**look)


def _spread(rows: pd.DataFrame, means: str, deviations: str) -> str:
    return (
        f"{means} are means and {deviations} one standard deviation, over {rows['runs'].max()} "
        f"repetitions. {credits(rows['dataset'].unique())}"
    )
