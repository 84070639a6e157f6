"""The worked example of docs/extending.md."""

import re
import subprocess
import sys

import pandas as pd

from made_scores import ROOT, face_settings, judged, made_scores
from miniatures import write_manifest
from pairclust.papers.cao2015 import claims
from pairclust.papers.cao2015.studies import FacePlan

GUIDE = (ROOT / "docs/extending.md").read_text("utf-8")
METHOD, CONFIG, DATA_SET, CLAIM = re.findall(r"```(?:python|yaml)\n(.*?)```", GUIDE, re.DOTALL)


def test_the_method_runs_on_the_users_data_and_an_edit_reruns_it(tmp_path):
    def snakemake(*words):
        line = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", *words]
        line += ["--cores", "1", "--configfile", *sorted(tmp_path.glob("*.yaml"))]
        outcome = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        assert outcome.returncode == 0, outcome.stderr
        return outcome.stdout + outcome.stderr

    (tmp_path / "my_module.py").write_text(METHOD)
    (tmp_path / "mine.yaml").write_text(CONFIG)
    plan = snakemake("all", "--dry-run")  # As pasted, in a folder that holds nothing else.
    assert "added-Mine, on orl-film" in plan
    assert "added-Mine, small" in plan

    (tmp_path / "show.yaml").write_text(DATA_SET)
    write_manifest(tmp_path / "my-show")
    file = "results/work/faces/my-show/scores/added-Mine.csv"
    snakemake(file)
    nmi = pd.read_csv(tmp_path / file).groupby("condition")["NMI"].mean()
    assert nmi["All-link"] == nmi["Must-link"] > 80
    stages = pd.read_csv(tmp_path / "results/logs/times.csv")
    assert sorted(stages["stage"]) == [f"face_{stage}" for stage in ("clustering", "data")]

    (tmp_path / "my_module.py").write_text(METHOD + "# An edit.\n")
    plan = snakemake("faces", "--dry-run")
    assert plan.count("Updated input files: ") == 1
    assert re.search(r"added-Mine, on my-show\n.*Updated input files: .*my_module\.py", plan)
    assert re.findall(r"Faces: table(\d)", plan).count("4") == 1
    assert not re.search(r"table[35]|orl-", plan)


def test_the_claim_is_judged():
    module = dict(vars(claims))
    exec(CLAIM, module)
    scores = made_scores("a", FacePlan("a", "web", face_settings()).arms({"links": ["CMVFC"]}), 1)
    scores = pd.concat([scores, scores.assign(run=1)])
    for change, verdict in ((5, "holds"), (-5, "fails")):
        moved = scores.eval(f"Accuracy = Accuracy + {change}")
        found = judged(module["CLAIMS"][-1:], moved, {"a": "web"})
        assert found.verdicts["verdict"].item() == verdict
        assert found.effects["published"].item() == 62.74
