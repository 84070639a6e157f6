"""What the face tables and figures say about themselves."""

from collections.abc import Iterable

import pandas as pd

from pairclust.papers.cao2015.data.catalogue import caption
from pairclust.papers.common.tables import DAGGER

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
    return (
        f"Percent, mean and standard deviation of {scores['run'].nunique()} repetitions, scored "
        f"on the sampled faces. Faces a track: {sampled}. {credits(numbers.index)}"
    )


def table_caption(number: int, scores: pd.DataFrame, published: pd.DataFrame) -> str:
    title = f"Table {NUMERALS[number]}."
    if number <= 2:
        return f"{title} {scores['method'].iloc[0]} {_STEPS}. {protocol(scores)}"
    parts = [
        f"{title} Each method under each kind of link. {protocol(scores)}",
        "Single-view methods get the intensity. A dash: SSC takes no links, and HMRF-com needs",
        "some. ULDML learns from both kinds together; with fewer it keeps its PCA metric.",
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


def ablation_caption(scores: pd.DataFrame) -> str:
    return (
        "Ablation of what the paper leaves open, one choice at a time, with all links (SSC takes "
        "none). alpha_z and alpha_e set the two lambdas. SSC's authors use E alone on uncentred "
        "pixels. A change is from the configured row, with its paired 95% interval. No default was "
        f"chosen from this table. {protocol(scores)}"
    )


def network_caption(scores: pd.DataFrame) -> str:
    return (
        "Beyond the paper: dlib's face embedding (Davis King), averaged over each track and "
        "clustered by ConstrainedLinkage, beside CMVFC on the same samples, both told the number "
        "of people. The network was trained on millions of labelled faces; CMVFC uses none. "
        + protocol(scores)
    )
