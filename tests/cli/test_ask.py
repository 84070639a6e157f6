import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pairclust.files.links import read_links

CLASSES = np.arange(18) % 3
IDS = [f"i{item}" for item in range(18)]
ASK = "ask items.csv --links answers.csv"
QUESTION = re.compile(r"i(\d+) and i(\d+)\?")


@pytest.fixture(autouse=True)
def items(command):
    values = 10 * CLASSES + np.random.default_rng(0).normal(size=18)
    Path("items.csv").write_text("id,x\n" + "".join(map("{},{}\n".format, IDS, values)))


def saved():
    return read_links("answers.csv", IDS)


@pytest.mark.parametrize("k", [None, 3])
def test_true_answers_settle_everything_and_nothing_implied_is_asked(command, monkeypatch, k):
    def truthful(prompt):
        a, b = map(int, QUESTION.search(prompt).groups())
        assert saved().propagate(k).relation(a, b) == 0
        return "same" if CLASSES[a] == CLASSES[b] else "Different"

    monkeypatch.setattr("builtins.input", truthful)
    assert "Every pair is known" in command(ASK + (f" -k {k}" if k else "")).out
    assert saved().propagate(k).n_known == 18 * 17 // 2
    assert saved().n_known <= 24
    assert saved().violations(CLASSES) == []


def test_undo_skip_and_a_slip_of_the_finger(command):
    out = command(ASK, "u\nd\nu\nwhat\ns\nk\nq\n").out
    asked = QUESTION.findall(out)
    assert "Nothing to undo" in out
    assert asked[0] == asked[1] == asked[3] == asked[4] != asked[5] != asked[6]
    assert Path("answers.csv").read_text() == "a,b,relation\ni{},i{},must\n".format(*asked[0])


def test_a_users_own_layout_is_kept(command):
    before = "My pairs\r\nRelation;A;B;note\r\nmust;i0;i3;sure"
    Path("answers.csv").write_bytes(before.encode())
    a, b = QUESTION.search(command(ASK, "d\n").out).groups()
    assert Path("answers.csv").read_bytes().decode() == f"{before}\ncannot;i{a};i{b};\n"
    assert saved().n_known == 2


def test_a_kill_loses_nothing_and_a_rerun_resumes(command):
    line = [sys.executable, "-m", "pairclust", *ASK.split()]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ask:
        ask.stdin.write("d\nd\n")
        ask.stdin.flush()
        shown = ""
        while shown.count("?") < 3 and (character := ask.stdout.read(1)):
            shown += character
        ask.kill()
    assert saved().n_known == 2
    again = QUESTION.search(command(ASK, "d\n").out).groups()
    assert set(again) not in map(set, QUESTION.findall(shown)[:2])
    assert saved().n_known == 3
