"""To redraw the page's picture: REDRAW=1 pytest tests/test_tutorial.py"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_tutorial_does_what_it_says(tmp_path, monkeypatch, mirror):
    pytest.importorskip("sentence_transformers", reason="needs the extra embed")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv(
        "HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))
    )
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (program,) = blocks("tutorial.md", "python")
    exec(program.replace("{home}/banking_data", str(mirror / "banking77")), made := {})
    script = "".join(blocks("tutorial.md", "sh"))
    run = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=False)
    assert (run.returncode, "warning" in run.stderr) == (0, False), run.stderr
    quoted = "...".join(["", *blocks("tutorial.md", "text"), ""])
    assert doctest.OutputChecker().check_output(quoted, run.stdout, doctest.ELLIPSIS), run.stdout

    names = dict(zip(made["topics"], ["delivery", "rates", "pin", "refund", "age"], strict=True))
    truth = made["questions"].category.map(names).fillna("")
    for file in ("groups.csv", "april-groups.csv"):
        found = pd.read_csv(file, index_col=0).cluster.fillna("")
        assert (found == truth[found.index]).mean() > 0.9
    assert (found[made["thefts"].index] == "").mean() > 0.5
    assert Path("groups.png").read_bytes().startswith(b"\x89PNG")
    if os.environ.get("REDRAW"):
        shutil.copy("groups.png", DOCS / "tutorial.png")


def test_the_example_of_questions_finds_the_species():
    exec(*blocks("ask.md", "python"), names := {})
    assert (names["model"].labels_ == names["species"]).mean() > 0.9
