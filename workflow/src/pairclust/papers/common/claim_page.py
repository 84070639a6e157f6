"""The page of verdicts on one paper."""

import numpy as np
import pandas as pd

from pairclust.papers.common.markup import markdown_table, markdown_text

RULE = (
    "Each measure is taken once a run, as a difference between arms that share that run's random "
    "draws wherever two are compared. The interval is Student's 95% interval for its mean. A claim "
    "**holds** if the whole interval meets the criterion, **fails** if none of it does, and is "
    "**inconclusive** otherwise. Intervals cover the random draws on that data set, not the choice "
    "of data set, and are not corrected for the number of claims."
)


def claims_page(claims: pd.DataFrame, title: str, notes: list[str]) -> str:
    """Markdown with the rule, the count of each verdict, and a table for each claim."""
    counts = ", ".join(f"{name}: {n}" for name, n in claims["verdict"].value_counts().items())
    parts = [
        f"# {markdown_text(title)}",
        *map(markdown_text, notes),
        RULE,
        f"Rows by verdict: {counts}.",
    ]
    for claim, rows in claims.groupby("claim", sort=False):
        cells = pd.DataFrame(
            {
                "data set": rows["dataset"],
                "measure": rows["measure"],
                "published": rows["published"],
                "ours [95% interval]": list(
                    map(_estimate, rows["ours"], rows["low"], rows["high"])
                ),
                "criterion": rows["criterion"],
                "verdict": rows["verdict"],
            }
        )
        parts += [f"## {markdown_text(claim)}", markdown_table(cells).rstrip()]
    return "\n\n".join(parts) + "\n"


def _estimate(mean: float, low: float, high: float) -> str:
    if np.isnan(mean):
        return ""
    scale = max((abs(x) for x in (mean, low, high) if np.isfinite(x)), default=0.0)
    digits = 0 if scale >= 200 else 1 if scale >= 2 else 3
    return f"{mean:,.{digits}f} [{low:,.{digits}f}, {high:,.{digits}f}]"
