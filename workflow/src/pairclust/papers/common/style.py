"""One look for every figure."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from pairclust.papers.common.markup import write_csv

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
    """Yield a figure; then save it, captioned, as ``stem`` .pdf and .png, and its data as .csv."""
    with mpl.rc_context(_SETTINGS):
        lines = textwrap.wrap(caption, 140, break_on_hyphens=False)
        caption_height = 0.115 * len(lines) + 0.08
        figure = Figure(figsize=(PAGE_WIDTH, height + caption_height))
        share = caption_height / (height + caption_height)
        figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
        figure.text(0.01, share * 0.92, "\n".join(lines), fontsize=6.5, va="top")
        yield figure
        figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
        figure.savefig(f"{stem}.png")
    write_csv(plotted, f"{stem}.csv")
