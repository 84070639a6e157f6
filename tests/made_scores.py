"""Face scores for the workflow's own arms, from a world in which all of Cao's claims are true."""

from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from pairclust.papers.cao2015.claims import Scores
from pairclust.papers.cao2015.scores import printed_scores, read_published
from pairclust.papers.common.claims import judge
from pairclust.papers.common.readings import Reading

ROOT = Path(__file__).parents[1]
PUBLISHED = ROOT / "config/published.csv"
_STEPS = {"NoPC": -30, "PCInSR": -20, "PCInSC": -15}


def face_settings(**changes):
    return yaml.safe_load((ROOT / "config/config.yaml").read_text("utf-8"))["faces"] | changes


def judged(claims, scores, roles):
    """Under one reading."""
    printed = printed_scores(read_published(PUBLISHED, roles))
    return judge(claims, [(Reading("r01", {}, ("default",), True), Scores(scores, printed))])


def made_scores(dataset, arms, runs=4):
    """Runs differ by far more than the arms do, so only a paired comparison finds anything."""
    rng, rows = np.random.default_rng(0), []
    for arm in arms:
        level = {"CMVFC": 60, "CS-VFC": 50}.get(arm.method, 40) + _STEPS.get(arm.condition, 0)
        real = 90 if "false" in arm.condition else 100
        for run in range(runs):
            nmi, accuracy = level + 12 * run + rng.normal(0, 0.1, 2)
            rows.append(
                arm._asdict()
                | {"dataset": dataset, "run": run, "per_track": arm.draw.per_track}
                | {"NMI": nmi, "Accuracy": accuracy * real / 100, "RealFaces": real}
                | {"drawn_per_track": arm.draw.per_track}
                | {"TrackAccuracy": accuracy, "has_cannot_links": True, "uses_pairs": True}
                | {"objective": " ".join(str(9 - 0.2**sweep) for sweep in range(21))}
            )
    return pd.DataFrame(rows).drop(columns=["options", "draw", "graphs", "views"])
