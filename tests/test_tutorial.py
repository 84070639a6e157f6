"""To redraw the page's picture: REDRAW=1 pytest tests/test_tutorial.py"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_tutorial_does_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    exec(*blocks("tutorial.md", "python"), {})
    script = "".join(blocks("tutorial.md", "sh"))
    run = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (0, "")
    quoted = "...".join(["", *blocks("tutorial.md", "text"), ""])
    assert doctest.OutputChecker().check_output(quoted, run.stdout, doctest.ELLIPSIS), run.stdout

    cultivar, answers = pd.read_csv("wine.csv", index_col=0).cultivar, pd.read_csv("answers.csv")
    same = answers.a.map(cultivar) == answers.b.map(cultivar)
    assert (same != (answers.relation == "must")).tolist() == [row == 3 for row in range(40)]
    assert (pd.read_csv("clusters.csv", index_col=0).cluster == cultivar).mean() > 0.95
    assert Path("wine.png").read_bytes().startswith(b"\x89PNG")
    if os.environ.get("REDRAW"):
        shutil.copy("wine.png", DOCS / "tutorial.png")


def test_the_example_of_questions_finds_the_species():
    exec(*blocks("ask.md", "python"), names := {})
    assert (names["model"].labels_ == names["species"]).mean() > 0.9
