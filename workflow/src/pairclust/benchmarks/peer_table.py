"""The stored runs of every tool, as the comparison's table and page."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pairclust.benchmarks.measure import benchmark_page, shown_table
from pairclust.benchmarks.peer_names import OURS, OURS_WITHOUT_K

_CELL = ["data set", "pairs"]
_METHOD = (
    "Mean ARI over draws of random pairs, which all tools share; n is the number of items. "
    "ConstrainedSpectral has its defaults throughout. **Each peer gets, in each row, the best of "
    "its settings by the true classes.** All are told k, but for the last two columns. Wine and "
    "blip10000-42 are standardised, yale-b-8 has rows of unit length, and digits and orl are raw "
    "pixels. PCKMeans and MPCKMeans get 50 principal components of the faces, and MPCKMeans a "
    "vectorised search for the farthest pair. A `views` set is a face data set's three views, "
    "sampled as in the tables, and without the links of its tracks. scikit-learn and mvlearn take "
    "no pairs."
)
_DETAILS = (
    "The lead is ours less the tool's, on the draws that the tool finished; a slow tool gets "
    "fewer. Seconds are CPU time on one thread."
)


def peer_benchmark(files: Sequence[str], left_out: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """The files are ``<data set>/<tool>.csv``."""
    parts = [pd.read_csv(file).assign(**{"data set": Path(file).parent.name}) for file in files]
    runs = pd.concat([part for part in parts if len(part)], ignore_index=True)
    table = pd.DataFrame(row for _, cell in runs.groupby(_CELL, sort=False) for row in _rows(cell))
    given = table[table["tool"] != OURS_WITHOUT_K]
    wide = given.pivot(index=_CELL, columns="tool", values="ARI")[given["tool"].unique()]
    estimated = table[table["tool"] == OURS_WITHOUT_K].set_index(_CELL)
    wide = wide.reindex(estimated.index).assign(
        **{"ARI, k estimated": estimated["ARI"], "k estimated": estimated["clusters"]}
    )
    peers = given[given["tool"] != OURS].dropna(subset="lead").groupby("tool", sort=False)["lead"]
    targets = [
        (
            f"mean ARI ahead of {tool}: by {leads.mean():.3f}, "
            f"and behind in {(leads < 0).sum()} of {len(leads)} rows",
            leads.mean() > 0,
        )
        for tool, leads in peers
    ]
    absent = f" Left out, as not fetched or installed: {', '.join(left_out)}." if left_out else ""
    page = benchmark_page("Against other tools", _METHOD + absent, wide.reset_index(), targets)
    return table, f"{page}\n## Every tool's runs\n\n{_DETAILS}\n\n{shown_table(table)}"


def _rows(cell: pd.DataFrame) -> Iterator[dict[str, Any]]:
    ours = cell[cell["tool"] == OURS].set_index("draw")["ari"]
    for tool, own in cell.groupby("tool", sort=False):
        setting = own.groupby("setting", sort=False)["ari"].mean().fillna(-1).idxmax()
        best = own[own["setting"] == setting].set_index("draw")
        yield {
            **best.iloc[0][_CELL],
            "tool": tool,
            "setting": setting,
            "draws": best["ari"].count(),
            "ARI": best["ari"].mean(),
            "deviation": best["ari"].std(),
            "lead": None if tool == OURS else (ours - best["ari"]).mean(),
            "broken": best["broken"].mean(),
            "clusters": best["clusters"].mean(),
            "seconds": best["seconds"].mean(),
            "failures": "; ".join(best["failure"].dropna().unique()),
        }
