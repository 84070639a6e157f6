"""Cao's figures 4 to 6, drawn from the stored scores."""

import pandas as pd
import seaborn as sns
from matplotlib.ticker import MaxNLocator

from pairclust.papers.cao2015.figures.captions import credits
from pairclust.papers.cao2015.methods import METHODS
from pairclust.papers.cao2015.scores import METRICS, summary
from pairclust.papers.common.style import BLACK, journal_figure, legend_above, mark_printed

_COLOURS = {name: method.colour for name, method in METHODS.items()}
_BANDS = {"errorbar": "sd", "err_kws": {"alpha": 0.12, "lw": 0}, "mew": 0.4}
_SHORT = {"intensity": "INT", "lbp": "LBP", "gabor": "GAB", "all": "all"}
_WEIGHTS = {"alpha": ("must-links", 1), "beta": ("cannot-links", 0), "gamma": ("agreement", 1)}
"""What each one weighs, and the paper's default."""


def figure4(stem: str, runs: pd.DataFrame, printed: pd.DataFrame) -> None:
    """``printed`` has the paper's scores with all links, here and below."""
    nmi = summary(runs, ["dataset", "method", "condition"], ["NMI"])
    nmi["best"] = nmi.index.isin(nmi.groupby(["dataset", "method"])["mean"].idxmax())
    caption = (
        "Figure 4. Each method on its best descriptor. That is intensity (INT), local binary "
        "patterns (LBP) or Gabor (GAB), picked by this score as in the paper; CMVFC takes all "
        "three. Dots are the other descriptors. Stars are the paper's Tables III to V, on its own "
        f"data and for single descriptors on intensity. {_spread(nmi, 'Bars', 'whiskers')}"
    )
    with journal_figure(stem, nmi, 2.7, caption) as figure:
        panels = figure.subplots(1, nmi["dataset"].nunique(), sharey=True, squeeze=False)[0]
        for axes, (name, rows) in zip(panels, nmi.groupby("dataset", sort=False), strict=True):
            best, rest = rows[rows["best"]], rows[~rows["best"]]
            best = best.sort_values("method", key=lambda names: names.map(list(METHODS).index))
            colours, spread = best["method"].map(_COLOURS), best["std"].fillna(0)
            bars = axes.bar(
                best["method"], best["mean"], color=colours, yerr=spread, error_kw={"lw": 0.8}
            )
            axes.bar_label(bars, best["condition"].map(_SHORT), fontsize=6.5)
            axes.plot(rest["method"], rest["mean"], "o", mfc="white", mec=BLACK, mew=0.5)
            theirs = printed[(printed["dataset"] == name) & printed["method"].isin(best["method"])]
            mark_printed(axes, theirs["method"], theirs["NMI"])
            axes.set_xticks(range(len(best)), best["method"], rotation=45, ha="right")
            axes.set(title=name, ylim=(0, 109), yticks=range(0, 101, 20))
        panels[0].set_ylabel("NMI (%)")
        legend_above(figure, panels)


def figure5(stem: str, runs: pd.DataFrame, printed: pd.DataFrame) -> None:
    nmi = summary(runs, ["dataset", "method", "per_track"], ["NMI"])
    caption = (
        "Figure 5. NMI against the faces sampled from each track. A shorter track gives all its "
        "faces. Stars are the paper's Tables III to V, on its own data, in the method's colour. "
        + _spread(nmi, "Lines", "bands")
    )
    with journal_figure(stem, nmi, 3.0, caption) as figure:
        panels = figure.subplots(1, nmi["dataset"].nunique(), squeeze=False)[0]
        for axes, (name, rows) in zip(panels, runs.groupby("dataset", sort=False), strict=True):
            look = {"palette": _COLOURS, "markers": True, "dashes": False, "ax": axes, **_BANDS}
            sns.lineplot(rows, x="per_track", y="NMI", hue="method", style="method", **look)
            theirs = printed[printed["dataset"] == name]
            mark_printed(axes, theirs["per_track"], theirs["NMI"], theirs["method"].map(_COLOURS))
            axes.set(title=name, xlabel="faces a track", ylabel="NMI (%)")
            axes.xaxis.set_major_locator(MaxNLocator(9, integer=True))
            axes.get_legend().remove()
        legend_above(figure, panels)


def figure6(stem: str, runs: pd.DataFrame, printed: pd.DataFrame) -> None:
    scores, printed = (
        summary(runs, ["dataset", "condition", "value"]),
        printed.query("method == 'CMVFC'"),
    )
    caption = (
        "Figure 6. CMVFC as one weight moves. The others keep their configured values. Without "
        "cannot-links, beta has no effect. The star is the paper's NMI at its default weights, on "
        f"its own data. {_spread(scores, 'Lines', 'bands')}"
    )
    runs = runs.melt(["dataset", "condition", "value"], METRICS, "metric", "score")
    count = scores["dataset"].nunique()
    with journal_figure(stem, scores, 0.6 + 1.45 * count, caption) as figure:
        grid = figure.subplots(count, 3, sharex=True, sharey="row", squeeze=False)
        for panels, (name, rows) in zip(grid, runs.groupby("dataset", sort=False), strict=True):
            for axes, (weight, (meaning, default)) in zip(panels, _WEIGHTS.items(), strict=True):
                look = {"color": _COLOURS["CMVFC"], "markers": True, "ax": axes, **_BANDS}
                own = rows[rows["condition"] == weight]
                sns.lineplot(own, x="value", y="score", style="metric", **look)
                mark_printed(axes, default, printed.loc[printed["dataset"] == name, "NMI"])
                axes.set(xlabel=f"{weight} ({meaning})", ylabel=f"{name} (%)")
                axes.get_legend().remove()
                axes.label_outer()
        legend_above(figure, grid.flat)


def _spread(rows: pd.DataFrame, means: str, deviations: str) -> str:
    return (
        f"{means} are means and {deviations} one standard deviation, over {rows['runs'].max()} "
        f"repetitions, with all links. {credits(rows['dataset'].unique())}"
    )
