"""The two figures of the page on wrong pairs."""

import pandas as pd

from benchmarks.comparison.pages.common import by_group, label, mean, of
from benchmarks.comparison.plan import A_TENTH_WRONG, CURVE, NO_PAIRS, OURS, TOLERANT
from pairclust.papers.common import style

NAMES = {TOLERANT: "ours, tolerant", OURS: "ours, strict", "E2CP": "E2CP", "PCKMeans": "PCKMeans"}
_NONE = "ours, no pairs"
_LOOKS = [
    (style.VERMILION, "o-"),
    (style.BLUE, "s-"),
    (style.GREEN, "^-"),
    (style.ORANGE, "v-"),
    (style.BLACK, ":"),
]


def ari_figure(rows: pd.DataFrame, stem: str) -> None:
    plotted = pd.DataFrame(
        {"group": group, "percent wrong": 100 * case.noise}
        | {name: mean(of(own, tool, case)) for tool, name in NAMES.items()}
        | {_NONE: mean(of(own, OURS, NO_PAIRS))}
        for group, own in by_group(rows)
        for case in CURVE
    )
    caption = (
        "Mean ARI with 2n random pairs, of which a share is flipped; at 50% they are pure noise. "
        "The strict fit gets the pairs less those that contradict earlier ones."
    )
    groups, counts = by_group(plotted), rows.groupby("group")["dataset"].nunique()
    with style.journal_figure(stem, plotted, 2.7, caption) as figure:
        (panels,) = figure.subplots(1, len(groups), sharey=True, squeeze=False)
        for axes, (group, own) in zip(panels, groups, strict=True):
            for name, (colour, line) in zip([*NAMES.values(), _NONE], _LOOKS, strict=True):
                if own[name].notna().any():
                    axes.plot(own["percent wrong"], own[name], line, color=colour, label=name)
            axes.set(title=f"{group} data sets ({counts[group]})", xlabel="wrong pairs (%)")
        panels[0].set(ylabel="ARI", ylim=(-0.03, 1.03))
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)


def reliability_figure(bins: pd.DataFrame, stem: str) -> None:
    caption = (
        f"The tolerant fit's probability for each item's cluster ({label(A_TENTH_WRONG)}), against "
        "the share of such items whose cluster is the one matched to their class. The numbers are "
        "the items in each bin, over all data sets."
    )
    groups = by_group(bins)
    with style.journal_figure(stem, bins, 2.9, caption) as figure:
        (panels,) = figure.subplots(1, len(groups), sharey=True, squeeze=False)
        for axes, (group, own) in zip(panels, groups, strict=True):
            axes.plot([0, 1], [0, 1], ":", color=style.GREY)
            axes.plot(own["stated"], own["right"], "o-", color=style.VERMILION)
            for stated, right, items in own[["stated", "right", "items"]].itertuples(index=False):
                place = {"xytext": (3, -8), "textcoords": "offset points"}
                axes.annotate(f"{items:,}", (stated, right), fontsize=6, **place)
            axes.set(title=f"{group} data sets", xlabel="stated probability", xlim=(0, 1.1))
        panels[0].set(ylabel="share right")
