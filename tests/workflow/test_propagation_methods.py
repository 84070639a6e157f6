"""A method of one's own beside Voiron's."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from pairclust.papers.voiron2015.clusterers import further_clusterer
from pairclust.papers.voiron2015.figures import figure7
from pairclust.papers.voiron2015.protocol import RANDOM, Arm, Experiment, read_scores, score_runs

MODULE = """
import numpy as np

class Counting:
    def __init__(self, enough=1):
        self.enough = enough

    def fit(self, X, constraints):
        self.labels_ = (X[:, 0] > 0) & (constraints.n_known >= self.enough)

class Blind:
    def fit(self, X):
        self.labels_ = X[:, 0] > 0
"""


def dry_run(folder, entry):
    (folder / "mine.py").write_text(MODULE)
    (folder / "mine.yaml").write_text(yaml.safe_dump({"propagation": {"methods": {"A/b": entry}}}))
    snakefile = Path(__file__).parents[2] / "Snakefile"
    words = ["-s", snakefile, "propagation", "--dry-run", "--configfile", "mine.yaml"]
    line = [sys.executable, "-m", "snakemake", *words]
    outcome = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    return outcome.returncode, outcome.stdout + outcome.stderr


def test_it_has_jobs_of_its_own_for_the_figures_alone(tmp_path):
    code, text = dry_run(tmp_path, {"estimator": "mine:Counting"})
    assert code == 0, text
    jobs = re.findall(r"Job \d+: (.*)\nReason: (.*)", text)
    assert sum("added-A%2Fb" in message for message, _ in jobs) == 3
    users = {message for message, reason in jobs if "added-A%2Fb" in reason.partition(";")[2]}
    assert users == {f"Propagation: figure{number}" for number in (7, 9, 10)}


def test_a_wrong_argument_is_refused_before_any_job(tmp_path):
    code, text = dry_run(tmp_path, {"estimator": "mine:Counting", "arguments": {"enuogh": 2}})
    assert code != 0
    assert "propagation.methods.A/b: mine:Counting has no setting 'enuogh'" in text


def test_it_gets_the_same_pairs_and_is_marked_in_the_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MODULE)
    classes, arms = np.arange(20) % 2, [Arm(RANDOM, rules) for rules in (0, 3)]
    experiment = Experiment("made", np.c_[classes - 0.5, classes], classes, [0, 15], arms)
    for file, clusterers in {
        "paper": {},
        "counting": further_clusterer(experiment, "mine:Counting", {"enough": 16}, "Mine"),
        "blind": further_clusterer(experiment, "mine:Blind", name="Other"),
    }.items():
        score_runs(experiment, [0, 1], 1, clusterers).assign(study="small").to_csv(
            file, index=False
        )
    scores = read_scores(["paper", "counting", "blind"])
    assert list(scores["Mine (added)"]) == list(scores["known"] >= 16) == [0, 0, 0, 1] * 2
    figure7("figure7", scores, [experiment], "")
    drawn = pd.read_csv("figure7.csv").groupby("measure")["mean"].mean().to_dict()
    assert drawn == {"Mine (added)": 0.25, "Other (added; takes no pairs)": 1}
