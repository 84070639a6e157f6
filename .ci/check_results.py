"""Compare a run of the quick config with the committed reference.

Each CSV is reduced to the means of its number columns: over all rows, and over the rows of each
data set, method, condition and so on. No mean may move by more than TOLERANCE of the largest in its
column; less than that can come from another processor's rounding.

After a change that is meant to move the results: python .ci/check_results.py results-quick --accept
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

TOLERANCE = 0.03
REFERENCE = Path(__file__).with_name("reference.csv")
FIGURES = [
    *(f"faces/figure{number}" for number in range(2, 9)),
    *(f"propagation/figure{number}" for number in range(7, 11)),
]
TABLES = [*(f"faces/table{number}" for number in range(1, 6)), "faces/ablation"]
_KEYS = ["file", "column", "rows"]
_GROUPS = ["dataset", "method", "condition", "metric", "view", "panel", "rules", "strategy"]
# The spread of two runs, and the numbers of faces and clusters.
_UNSTABLE = ["std", "spearman_std", "change", "low", "high", "face", "place", "cluster"]
# Without must-links the simulated tracks' graphs fall apart, and rounding picks among the parts.
_UNLINKED = ["NoPC", "No-link", "Cannot-link"]


def means(results: Path) -> Iterator[tuple[str, str, str, float]]:
    for stem in FIGURES + TABLES:
        table = pd.read_csv(results / f"{stem}.csv")
        if "condition" in table:
            table = table[~table["condition"].isin(_UNLINKED)]
        numbers = table.drop(columns=_UNSTABLE + _GROUPS, errors="ignore").select_dtypes("number")
        parts = {"all": numbers}
        for column in table.columns.intersection(_GROUPS):
            parts |= {f"{column} {name}": rows for name, rows in numbers.groupby(table[column])}
        for name, rows in parts.items():
            yield from ((stem, column, name, mean) for column, mean in rows.mean().dropna().items())


def main() -> str | None:
    parser = argparse.ArgumentParser()
    parser.add_argument("results", type=Path)
    parser.add_argument("--accept", action="store_true", help="make this run the reference")
    args = parser.parse_args()
    files = [f"{stem}.{kind}" for stem in FIGURES for kind in ("pdf", "png", "csv")]
    files += [f"{stem}.{kind}" for stem in TABLES for kind in ("md", "tex", "csv")]
    for file in (args.results / name for name in [*files, "claims.md"]):
        if not file.is_file() or not file.stat().st_size:
            return f"{file} is missing"
    found = pd.DataFrame(means(args.results), columns=[*_KEYS, "mean"])
    if args.accept:
        found.to_csv(REFERENCE, index=False, float_format="%.5g")
    both = pd.read_csv(REFERENCE).merge(found, "outer", on=_KEYS, suffixes=("", " now"))
    scale = both["mean"].abs().groupby([both["file"], both["column"]]).transform("max")
    both["drift"] = (both["mean now"] - both["mean"]).abs() / scale.clip(lower=1e-9)
    drifted = both[~(both["drift"] <= TOLERANCE)]
    if len(drifted):
        return f"These results have drifted from {REFERENCE.name}:\n{drifted.to_string()}"
    print(f"{len(both)} means agree; the largest drift is {both['drift'].max():.2%}.")
    return None


if __name__ == "__main__":
    sys.exit(main())
