import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from pairclust.methods.catalogue import BUILT_IN

ITEMS = "id,x,y\nann,0,0\nbo,0.2,0\n=cy,0,0.3\ndi,9,9\ned,9.2,9\nflo,9,9.3\n"


@pytest.fixture(autouse=True)
def items(command):
    Path("items.csv").write_text(ITEMS)


def links(*lines):
    Path("links.csv").write_text("\n".join(["a,b,relation", *lines]))


def clusters():
    return pd.read_csv("out.csv")["cluster"].tolist()


def test_labels_keep_the_ids_and_keep_them_text(command):
    outcome = command("cluster items.csv -k 2 -o out.csv")
    assert Path("out.csv").read_text() == "id,cluster\nann,0\nbo,0\n'=cy,0\ndi,1\ned,1\nflo,1\n"
    assert "Broken pairs: 0 of 0" in outcome.out


def test_links_and_tracks_overrule_the_features(command):
    links("ann,flo,must")
    Path("tracks.csv").write_text("id,track,frame\nann,1,5\nbo,2,5\n=cy,2,6\n")
    assert (
        command("cluster items.csv --links links.csv --tracks tracks.csv -k 2 -o out.csv")[0] == 0
    )
    ann, bo, cy, _, _, flo = clusters()
    assert ann == flo != bo == cy


def test_broken_pairs_are_reported(command):
    links("ann,bo,cannot", "bo,di,cannot", "ann,di,cannot")
    outcome = command("cluster items.csv --links links.csv -k 2 -o out.csv --broken broken.csv")
    assert "Broken pairs: 1 of 3.\n  ann cannot-link bo" in outcome.out
    assert Path("broken.csv").read_text() == "a,b,relation\nann,bo,cannot\n"


def test_k_is_estimated_with_its_evidence(command):
    rng = np.random.default_rng(0)
    np.save("blobs.npy", np.repeat(12 * np.eye(4), 30, axis=0) + rng.normal(size=(120, 4)))
    np.save("noise.npy", rng.normal(size=(120, 4)))
    outcome = command("cluster blobs.npy noise.npy -o out.csv")
    assert clusters() == np.repeat(range(4), 30).tolist()
    assert "k was estimated: " in outcome.out
    assert "View weights: blobs.npy" in outcome.out


@pytest.mark.parametrize("method", BUILT_IN)
def test_every_method_is_reached(command, method):
    X, digits = load_digits(n_class=2, return_X_y=True)
    np.save("digits.npy", X[:80])
    zero, one = (np.flatnonzero(digits == digit) for digit in (0, 1))
    links(f"{zero[0]},{zero[1]},must", f"{one[0]},{one[1]},must", f"{zero[0]},{one[0]},cannot")
    line = f"cluster digits.npy --links links.csv -k 2 --method {method.lower()} -o out.csv"
    assert f"clusters 2, by {method}." in command(line).out
    assert len(clusters()) == 80


@pytest.mark.parametrize("content", ["", "a,b,relation\n", "a,b,relation\nann,ann,must\n"])
def test_links_that_say_nothing(command, content):
    Path("links.csv").write_text(content)
    assert command("cluster items.csv --links links.csv -k 2 -o out.csv").code == 0
    assert clusters() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (
            ["ann,bo,must", "bo,di,must", "di,ann,cannot"],
            "--error-rate 0",
            "ann must-link bo, bo must-link di",
        ),
        (["ann,bo,must", "bo,ann,cannot"], "--error-rate 0", "ann cannot-link bo"),
        (["ann,ann,cannot"], "", "itself: ann cannot-link ann"),
        (["ann,Bo,must"], "", "line 2: unknown id 'Bo'"),
        (["ann,bo,maybe"], "", "line 2: the relation must be"),
        ([], "-k 7", "-k 7 is more than the number of items, 6"),
        ([], "--method cosc", "COSC needs -k"),
        ([], "--set colour=red", "no setting 'colour'"),
        ([], "--set n_neighbors=0", "n_neighbors must be"),
        ([], "--tracks absent.csv", "absent.csv: No such file"),
        ([], "--broken links.csv", "would overwrite the input links.csv"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(command, lines, options, message):
    links(*lines)
    code, _, error = command(f"cluster items.csv --links links.csv {options} -o out.csv")
    assert (code, error.count("\n"), Path("out.csv").exists()) == (1, 1, False)
    assert message in error


def test_an_input_is_not_overwritten_under_another_name(command):
    Path("alias.csv").symlink_to("items.csv")
    assert "would overwrite" in command("cluster items.csv -k 2 -o alias.csv").err
    assert Path("items.csv").read_text() == ITEMS


def test_fewer_groups_than_clusters_is_said(command):
    links("ann,bo,must", "bo,=cy,must", "di,ed,must", "ed,flo,must")
    outcome = command("cluster items.csv --links links.csv -k 3 --error-rate 0 -o out.csv")
    assert "found 2 clusters, not 3" in outcome.err
    assert clusters() == [0, 0, 0, 1, 1, 1]


def test_the_labels_do_not_depend_on_the_run_or_the_threads():
    np.save("digits.npy", load_digits().data[:600])
    for threads in "14":
        line = f"-m pairclust cluster digits.npy -k 10 -o {threads}.csv"
        limits = {"OMP_NUM_THREADS": threads, "PYTHONHASHSEED": threads}
        subprocess.run([sys.executable, *line.split()], env=os.environ | limits, check=True)
    assert Path("1.csv").read_text() == Path("4.csv").read_text()


@pytest.mark.parametrize("name", ["", "cluster", "propagate", "ask", "video", "reproduce"])
def test_help_loads_no_numerical_library(name):
    line = [sys.executable, "-X", "importtime", "-m", "pairclust", *name.split(), "--help"]
    outcome = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "usage: pairclust" in outcome.stdout
    assert "numpy" not in outcome.stderr
