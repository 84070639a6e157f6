"""What the face tables and figures say about themselves."""

from collections.abc import Iterable, Iterator

import pandas as pd

from pairclust.papers.cao2015.arms import CAVEATS
from pairclust.papers.cao2015.data.catalogue import caption
from pairclust.papers.cao2015.scores import all_link, of_study
from pairclust.papers.cao2015.tables import DAGGER, PAIRLESS, added_methods

NUMERALS = {1: "I", 2: "II", 3: "III", 4: "IV", 5: "V"}
_STEPS = (
    "with the links in neither step (NoPC), in the sparse representation (PCInSR), in the "
    "spectral clustering (PCInSC) and in both"
)


def credits(datasets: Iterable[str]) -> str:
    return " ".join(f"{name}: {caption(name)}." for name in datasets)


def protocol(scores: pd.DataFrame) -> str:
    numbers = scores.groupby("dataset", sort=False)["per_track"].first()
    sampled = ", ".join(f"{number} for {name}" for name, number in numbers.items())
    runs = " or ".join(map(str, scores.groupby("dataset")["run"].nunique().unique()))
    return (
        f"Percent, mean and standard deviation of {runs} repetitions, scored "
        f"on the sampled faces. Faces a track: {sampled}. {credits(numbers.index)}"
    )


def table_caption(number: int, scores: pd.DataFrame, published: pd.DataFrame) -> str:
    title = f"Table {NUMERALS[number]}."
    if number <= 2:
        steps = f"{title} {scores['method'].iloc[0]} {_STEPS}."
        return " ".join([steps, protocol(scores), *_caveats(scores)])
    parts = [
        f"{title} Each method under each kind of link. {protocol(scores)}",
        "The paper's single-view methods get the intensity. A dash: SSC takes no links, and",
        "HMRF-com needs some.",
        "ULDML learns from both kinds together; with fewer it keeps its PCA metric.",
        "A method that is not in the paper gets the same samples and pairs, and takes no part in",
        "the verdicts; the comparison table has its lead over CMVFC.",
        *_pairless(scores),
        *_caveats(scores),
    ]
    for name in scores.loc[~scores["has_cannot_links"], "dataset"].unique():
        parts.append(
            f"{name} has no cannot-links, so Cannot-link repeats No-link and All-link repeats "
            "Must-link."
        )
    parts += [
        f"{DAGGER} In the paper, this {note}." for note in published["note"].dropna().unique()
    ]
    return " ".join(parts)


def comparison_caption(scores: pd.DataFrame) -> str:
    return " ".join(
        [
            "Beyond the paper: each added method less CMVFC, run by run on the same samples and",
            "pairs. A cell has the mean lead in points, its 95% interval, and the runs won:lost,",
            f"of {scores['run'].nunique()}.",
            *_pairless(scores),
            credits(scores["dataset"].unique()),
        ]
    )


def _pairless(scores: pd.DataFrame) -> list[str]:
    return [
        f"{name} {PAIRLESS} in every column, since its fit takes no constraints."
        for name, note in added_methods(scores).items()
        if PAIRLESS in note
    ]


def _caveats(scores: pd.DataFrame) -> Iterator[str]:
    for caveat, text in CAVEATS.items():
        rows = scores[scores["caveat"] == caveat]
        places = [
            f"{name} ({', '.join(own['method'].unique())}; {', '.join(own['condition'].unique())})"
            for name, own in rows.groupby("dataset", sort=False)
        ]
        if places:
            yield f"{text}, in {len(rows)} of the runs on {' and '.join(places)}."


def ablation_caption(scores: pd.DataFrame) -> str:
    return (
        "What each open choice does to the scores, with all links (SSC takes none). A variant's "
        "score is the mean of the readings that have its value. Its change is that value's "
        "least-squares effect against the shipped one, with a 95% interval over the runs, or is "
        "blank if the readings are too few to tell. The interval leaves out that choices interact, "
        "which can move an effect by a few points: on a set without cannot-links, all of beta's "
        "is of that kind. Three variants are one change to the default: "
        "uncentred, which departs from the paper; the other form of the links; and SSC's authors' "
        "setting, E alone on uncentred pixels. alpha_z and alpha_e set the two lambdas. No default "
        f"was chosen from this table. {protocol(scores)}"
    )


def readings_caption(scores: pd.DataFrame) -> str:
    sets = [
        f"{name} has {own['run'].nunique()} runs of {all_link(own)['per_track'].iloc[0]} faces a "
        "track"
        + "".join(f" ({n} for robustness)" for n in of_study(own, "sampling")["per_track"].unique())
        for name, own in scores.groupby("dataset", sort=False)
    ]
    return (
        f"Cao's claims under {scores['reading'].nunique()} readings, on shared samples, in "
        f"percentage points: {'; '.join(sets)}. {credits(scores['dataset'].unique())}"
    )


def network_caption(scores: pd.DataFrame) -> str:
    return (
        "Beyond the paper: dlib's face embedding (Davis King), averaged over each track and "
        "clustered by ConstrainedLinkage, beside CMVFC on the same samples, both told the number "
        "of people. The network was trained on millions of labelled faces; CMVFC uses none. "
        + protocol(scores)
    )
