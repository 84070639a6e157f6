"""What the face tables and figures say about themselves."""

from collections.abc import Iterable, Iterator

import pandas as pd

from pairclust.papers.cao2015.arms import CAVEATS
from pairclust.papers.cao2015.data.catalogue import caption
from pairclust.papers.cao2015.scores import all_link, of_study
from pairclust.papers.cao2015.tables import DAGGER, PAIRLESS, added_methods

NUMERALS = {1: "I", 2: "II", 3: "III", 4: "IV", 5: "V"}
_STEPS = (
    "The links are used in neither step (NoPC), in the sparse coding (PCInSR), in the spectral "
    "step (PCInSC) or in both. CS-VFC is CMVFC on the pixels alone."
)


def credits(datasets: Iterable[str]) -> str:
    return " ".join(f"{name}: {caption(name)}." for name in datasets)


def protocol(scores: pd.DataFrame) -> str:
    numbers = scores.groupby("dataset", sort=False)["per_track"].first()
    sampled = ", ".join(f"{number} for {name}" for name, number in numbers.items())
    runs = " or ".join(map(str, scores.groupby("dataset")["run"].nunique().unique()))
    return (
        f"Percent, mean and standard deviation of {runs} repetitions. NMI is normalised mutual "
        f"information. Faces a track: {sampled}. {credits(numbers.index)}"
    )


def table_caption(number: int, scores: pd.DataFrame, published: pd.DataFrame) -> str:
    title, brackets = f"Table {NUMERALS[number]}.", "In brackets is the paper's figure."
    pairs = published.groupby("dataset", sort=False)["published_on"].first()
    if others := [f"{theirs}, not on {ours}" for ours, theirs in pairs.items() if ours != theirs]:
        brackets += f" It is from other data: it was measured on {'; on '.join(others)}."
    if number <= 2:
        steps = f"{title} {scores['method'].iloc[0]} with links in each step. {_STEPS}"
        return " ".join([steps, brackets, protocol(scores), *_caveats(scores)])
    parts = [
        f"{title} Each method under each kind of link. {brackets} {protocol(scores)}",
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
            "Beyond the paper: added methods against CMVFC. They get the same samples and pairs.",
            "A cell has the mean lead in points, its 95% interval, and the runs won:lost,",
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
        "What each open choice does to the scores. All links are used, but by SSC. A variant's "
        "score is the mean of the readings that have its value. Its change is that value's "
        "least-squares effect against the shipped one, with a 95% interval over the runs, or is "
        "blank if the readings are too few to tell. The interval leaves out that choices interact, "
        "which can move an effect by a few points: on a set without cannot-links, all of beta's "
        "is of that kind. Three variants are one change to the default: "
        "no centring, which departs from the paper; the other form of the links; and SSC's "
        "authors' setting, E alone on uncentred pixels. alpha_z and alpha_e set the two lambdas. "
        f"No default was chosen from this table. {protocol(scores)}"
    )


def samples_of_readings(scores: pd.DataFrame) -> str:
    sets = [
        f"{name} has {own['reading'].nunique()} of them, each with {own['run'].nunique()} "
        f"repetitions of up to {all_link(own)['per_track'].iloc[0]} faces a track"
        + "".join(f" (and of {n})" for n in of_study(own, "sampling")["per_track"].unique())
        for name, own in scores.groupby("dataset", sort=False)
    ]
    return (
        "The tables and figures show the default reading alone, so their differences are not the "
        f"claims' effects, which are averaged over the readings: {'; '.join(sets)}. "
        + credits(scores["dataset"].unique())
    )


def network_caption(scores: pd.DataFrame) -> str:
    return (
        "Beyond the paper: dlib's face embedding. It is Davis King's, averaged over each track and "
        "clustered by ConstrainedLinkage, beside CMVFC on the same samples, both told the number "
        "of people. The network was trained on millions of labelled faces; CMVFC uses none. "
        + protocol(scores)
    )
