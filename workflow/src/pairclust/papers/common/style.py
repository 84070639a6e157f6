"""One look for every figure."""

import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from numpy.typing import ArrayLike

from pairclust.papers.common.markup import markdown_text, write_csv

PAGE_WIDTH = 7.2
"""Inches across two journal columns."""

# Okabe and Ito's colours, with two of Paul Tol's: distinct under the common colour blindnesses.
BLACK, GREY, ORANGE, SKY, GREEN = "#000000", "#999999", "#E69F00", "#56B4E9", "#009E73"
BLUE, VERMILION, PURPLE, INDIGO, WINE = "#0072B2", "#D55E00", "#CC79A7", "#332288", "#882255"

_SETTINGS: dict[Any, Any] = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], ".15"),
    **dict.fromkeys(["xtick.color", "ytick.color"], ".15"),
    "axes.axisbelow": True,
    "lines.solid_capstyle": "round",
    "patch.edgecolor": "w",
    "patch.force_edgecolor": True,
    "font.family": "DejaVu Sans",
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 3,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "image.cmap": "cividis",
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


@contextmanager
def journal_figure(
    stem: str | Path, plotted: pd.DataFrame, height: float, caption: str
) -> Iterator[Figure]:
    """Yield a figure; then save it as ``stem`` .png and .pdf, its caption as .md, its data as .csv.

    Pages show the caption as text. Only the PDF, which stands alone, has it drawn in.
    """
    with mpl.rc_context(_SETTINGS):
        figure = Figure(figsize=(PAGE_WIDTH, height), layout="constrained")
        yield figure
        figure.savefig(f"{stem}.png")
        lines = textwrap.fill(caption, 140, break_on_hyphens=False)
        figure.text(0.01, -0.1 / height, lines, fontsize=6.5, va="top")
        figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None}, bbox_inches="tight")
    Path(f"{stem}.md").write_text(markdown_text(caption) + "\n", encoding="utf-8")
    write_csv(plotted, f"{stem}.csv")


def mark_printed(axes: Axes, x: ArrayLike, y: ArrayLike, colour: Any = BLACK) -> None:
    """A figure that the paper prints, from its own data."""
    look: dict[str, Any] = {"marker": "*", "s": 55, "ec": "white", "lw": 0.3, "zorder": 4}
    axes.scatter(x, y, color=colour, label="printed in the paper", **look)


def legend_above(figure: FigureBase, panels: Iterable[Axes], **look: Any) -> None:
    """One legend for these panels, with each label once."""
    keys = {k: h for ax in panels for h, k in zip(*ax.get_legend_handles_labels(), strict=True)}
    figure.legend(keys.values(), keys, loc="outside upper center", **{"ncols": 5, **look})
