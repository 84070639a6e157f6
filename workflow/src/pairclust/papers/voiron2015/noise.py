"""Our study of an annotator who errs, which the paper does not consider."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from pairclust.constraints.closure import Closure
from pairclust.constraints.errors import InconsistentConstraints
from pairclust.constraints.links import Constraints, from_blocks, known_blocks
from pairclust.core.seeds import derive_seed
from pairclust.papers.common.claims import interval
from pairclust.papers.voiron2015.protocol import Clusterer, Experiment, question_draws, scorer
from pairclust.papers.voiron2015.questions import distinct_questions

FALSE_SHARE = "% of propagated pairs that are false"


class Answer(NamedTuple):
    a: int
    b: int
    same: bool


class ConsistentAnswers:
    """Answers that agree with each other. One that contradicts the earlier ones is dropped."""

    def __init__(self, n_items: int, n_clusters: int | None) -> None:
        self.kept: list[Answer] = []
        self._n_items, self._k = n_items, n_clusters
        self.closure = Closure(known_blocks(Constraints(n_items)), n_clusters)

    def take(self, answer: Answer) -> None:
        if known := self.closure.graph.relation(answer.a, answer.b):
            self.kept += [answer] if (known == 1) == answer.same else []
            return
        try:
            self.closure.answer(*answer)
            self.kept.append(answer)
        except InconsistentConstraints:  # Rule 3 has found k too small, and stopped midway.
            self.closure = Closure(known_blocks(as_given(self._n_items, self.kept)), self._k)


def as_given(n_items: int, answers: Sequence[Answer]) -> Constraints:
    must, cannot = ([(a, b) for a, b, same in answers if same == kind] for kind in (True, False))
    return Constraints(n_items, must, cannot)


def noisy_answers(
    experiment: Experiment, rules: int, rate: float, seed: int, run: int
) -> list[Answer]:
    """The paper's random questions. A pair that is answered wrongly is so at every higher rate."""
    n_items, classes = len(experiment.classes), experiment.classes.tolist()
    luck = np.random.default_rng(derive_seed(seed, "errors", experiment.name, run))
    wrong = luck.random((n_items, n_items)) < rate
    consistent, answers = (
        ConsistentAnswers(n_items, experiment.n_classes if rules == 3 else None),
        [],
    )
    for a, b in distinct_questions(n_items, question_draws(experiment, seed, run)):
        if not rules or consistent.closure.graph.relation(a, b) == 0:
            answers.append(Answer(a, b, (classes[a] == classes[b]) != wrong.item(a, b)))
            if rules:
                consistent.take(answers[-1])
            if len(answers) == experiment.budgets[-1] or consistent.closure.complete:
                break
    return consistent.kept if rules else answers


def noise_runs(
    experiment: Experiment,
    runs: Sequence[int],
    seed: int,
    clusterers: Mapping[str, Clusterer],
    rates: Sequence[float],
) -> pd.DataFrame:
    """One row for each run, arm, error rate and measure."""
    n_items, k, rows = len(experiment.classes), experiment.n_classes, []

    def known(answers: Sequence[Answer], rules: int) -> Constraints:
        given = as_given(n_items, answers)
        closed = given.propagate(k if rules == 3 else None) if rules else given
        return from_blocks(known_blocks(closed))

    for run in runs:
        score = scorer(experiment, clusterers, seed, run)
        for rules, rate in ((arm.rules, rate) for arm in experiment.arms for rate in rates):
            answers = noisy_answers(experiment, rules, rate, seed, run)
            links, values = known(answers, rules), {}
            if added := links.n_known - len(answers):
                wrong = sum(
                    (experiment.classes[a] == experiment.classes[b]) != s for a, b, s in answers
                )
                values[FALSE_SHARE] = (
                    100 * (len(links.violations(experiment.classes)) - wrong) / added
                )
            for name in clusterers:
                try:
                    values[name] = score(name, links)
                except InconsistentConstraints:
                    consistent = ConsistentAnswers(n_items, 2 if k == 2 else None)
                    for answer in answers:
                        consistent.take(answer)
                    values[name] = score(name, known(consistent.kept, rules))
            where = {"dataset": experiment.name, "rules": rules, "error_rate": rate, "run": run}
            rows += [{**where, "measure": name, "value": value} for name, value in values.items()]
    return pd.DataFrame(rows)


def break_even(rows: pd.DataFrame) -> pd.DataFrame:
    """For each set, method and arm, in percent: the error rates to which propagation pays.

    ``pays_to`` is the last rate before the interval of the gain in ARI first reaches 0, and
    ``gone_at`` is where the mean gain, interpolated, first does. Each is missing if there is none.
    """
    found = []
    scores = rows[rows["measure"] != FALSE_SHARE]
    for (dataset, method), own in scores.groupby(["dataset", "measure"], sort=False):
        wide = own.pivot(index="run", columns=["rules", "error_rate"], values="value")
        for rules in (2, 3):
            gains = (wide[rules] - wide[0]).sort_index(axis=1).rename(columns=lambda r: 100 * r)
            clear = gains.apply(lambda gain: interval(gain)[1] > 0).cummin()
            means = gains.mean()
            crossings = [means.index[0]] if means.iloc[0] <= 0 else []
            crossings += [
                x + (y - x) * before / (before - after)
                for (x, before), (y, after) in pairwise(means.items())
                if before > 0 >= after
            ]
            found.append(
                {
                    **{"dataset": dataset, "method": method, "rules": rules},
                    "pays_to": clear.index[clear].max(),
                    "gone_at": min(crossings, default=np.nan),
                    **{"first_gain": means.iloc[0], "last_gain": means.iloc[-1]},
                }
            )
    return pd.DataFrame(found)


def break_even_cells(table: pd.DataFrame, highest: float) -> pd.DataFrame:
    gone_at = table["gone_at"].map("{:.1f}%".format)
    return pd.DataFrame(
        {
            "data set": table["dataset"],
            "method": table["method"],
            "rules": table["rules"].map({2: "1 and 2", 3: "1, 2 and 3"}),
            "gain at 0%": table["first_gain"].map("{:+z.2f}".format),
            f"gain at {highest:g}%": table["last_gain"].map("{:+z.2f}".format),
            "pays clearly up to": table["pays_to"].map("{:g}%".format).replace("nan%", "never"),
            "stops paying at": gone_at.replace("nan%", f"not by {highest:g}%"),
        }
    )


def statement(table: pd.DataFrame, highest: float) -> str:
    """``break_even`` in a sentence a method. ``highest`` is the last rate tried, in percent."""
    sentences = []
    for method, own in table.groupby("method", sort=False):
        paying = own.loc[own["pays_to"].notna(), "gone_at"]
        span = " to ".join(dict.fromkeys(f"{rate:.1f}%" for rate in (paying.min(), paying.max())))
        cases = {
            f"stops paying at {span} wrong answers": paying.count(),
            f"still has a mean gain at {highest:g}%": paying.isna().sum(),
            "has no clear gain even without errors": len(own) - len(paying),
        }
        parts = [f"{what} in {n} of {len(own)} cases" for what, n in cases.items() if n]
        sentences.append(f"For {method}, propagation {', and '.join(parts)}.")
    return " ".join([*sentences, "A case is a data set with two rules or with three."])
