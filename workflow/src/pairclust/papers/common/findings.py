"""A paper's verdicts in words, and its files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pairclust.papers.common.claim_figures import readings_figure
from pairclust.papers.common.claims import (
    DEPENDS,
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    NOT_TESTABLE,
    Findings,
)
from pairclust.papers.common.job import store
from pairclust.papers.common.markup import markdown_table, markdown_text, write_csv

_LEADS = {
    HOLDS: "Held",
    FAILS: "Did not hold",
    DEPENDS: "Depends on how the paper is read",
    INCONCLUSIVE: "Too close to call",
    NOT_TESTABLE: "Not testable on these data",
}


class Paper(NamedTuple):
    name: str
    about: str
    """Sentences that go on from its name: what it does, and what it was tested on."""
    samples: str
    """What the effects were measured on."""
    findings: Findings
    warning: str = ""
    """What a reader must know before anything else."""

    def opening(self) -> str:
        """What held, what did not, and on what data."""
        verdicts, parts = self.findings.verdicts, [f"**{self.name}** {markdown_text(self.about)}\n"]
        for verdict, lead in _LEADS.items():
            claims = [self._told(row) for row in verdicts.itertuples() if row.verdict == verdict]
            if verdict == NOT_TESTABLE and len(claims) == len(verdicts):
                parts.append("None of its claims gets a verdict from these data.")
            elif claims:
                parts.append(f"- **{lead}:** {markdown_text('. '.join(claims))}.")
        return "\n".join(parts) + "\n"

    def evidence(self) -> Iterator[tuple[str, str]]:
        """A title and a text for each claim."""
        for claim in self.findings.verdicts.itertuples():
            rows = self._effects(claim)
            scope = "on average" if claim.on_average else "on each data set"
            text = f"Effect: {claim.measure}. It must be {claim.criterion} {scope}."
            if claim.readings > 1:
                text += f" Single readings have wider intervals: it {_tally(claim)}."
            cells = {
                "data set": rows["dataset"],
                "effect [95% interval]": list(
                    map(estimate, rows["effect"], rows["low"], rows["high"])
                ),
                "in the paper": rows["published"].map("{:.3g}".format, na_action="ignore"),
                "outcome": rows["verdict"] + rows["note"].map(lambda note: note and f": {note}"),
                "weakest comparison": rows["case"],
            }
            table = pd.DataFrame({k: v for k, v in cells.items() if any(v)})
            title = markdown_text(f"{claim.claim}: {claim.verdict}")
            yield title, f"{markdown_text(f'{text} {claim.settled}')}\n\n{markdown_table(table)}"

    def write(self, files: Any) -> None:
        """``files`` are a job's outputs."""
        store(self, files.paper)
        write_csv(self.findings.effects.rename(columns={"effect": "ours"}), files.tests)
        parts = [f"# {self.name}\n", f"{markdown_text(self.samples)}\n"]
        parts += [f"## {title}\n\n{text}" for title, text in self.evidence()]
        Path(files.page).write_text("\n".join(parts), encoding="utf-8")
        caption = f"Each claim under each reading. {self.samples}"
        readings_figure(files.csv.removesuffix(".csv"), self.findings.readings, caption)

    def _effects(self, claim: Any) -> pd.DataFrame:
        return self.findings.effects[self.findings.effects["claim"] == claim.claim]

    def _told(self, claim: Any) -> str:
        """The claim, with what its verdict alone would hide."""
        if claim.verdict == DEPENDS:
            return f"{claim.claim} ({_tally(claim)})"
        rows, notes = self._effects(claim), []
        for word in (FAILS, HOLDS):
            names = rows.loc[rows["verdict"] == word, "dataset"]
            refutes = word == FAILS and not claim.on_average and len(names) < len(rows)
            if len(names) and (word != claim.verdict or refutes):
                where = ", ".join(names) if len(names) < 3 else f"{len(names)} sets"
                notes.append(f"{word} on {where}")
        return f"{claim.claim} ({'; '.join(notes)})" if notes else claim.claim


def estimate(mean: float, low: float, high: float) -> str:
    """With the digits that the largest of the three deserves."""
    scale = max((abs(x) for x in (mean, low, high) if np.isfinite(x)), default=0.0)
    form = f"z,.{0 if scale >= 200 else 1 if scale >= 3 else 2 if scale >= 1 else 3}f"
    return "" if np.isnan(mean) else f"{mean:{form}} [{low:{form}}, {high:{form}}]"


def _tally(claim: Any) -> str:
    counts = {HOLDS: claim.readings_holding, FAILS: claim.readings_failing}
    decided = " and ".join(f"{word} in {n}" for word, n in counts.items() if n)
    return f"{decided or 'is decided in none'} of {claim.readings} readings"
