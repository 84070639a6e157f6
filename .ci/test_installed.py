"""Each command once, as installed from the wheel. `.ci/run` runs this on the newest Python."""

import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import pytest

import pairclust
from check_results import REFERENCE, differences, read_reference, read_results
from films import SHOTS, write_film

PAIRCLUST = Path(sys.executable).with_name("pairclust")


def run(*words, typed=""):
    outcome = subprocess.run([PAIRCLUST, *words], input=typed, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    assert Path(pairclust.__file__).is_relative_to(sys.prefix), "this is a checkout, not the wheel"
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")
    Path("x.csv").write_text("id,size\na,0\nb,0.1\nc,0.2\nd,5\ne,5.1\nf,5.2\n")
    Path("pairs.csv").write_text("a,b,relation\na,c,must\nc,d,cannot\n")


def test_cluster():
    run("cluster", "x.csv", "--links", "pairs.csv", "-k", "2", "-o", "labels.csv")
    assert pd.read_csv("labels.csv")["cluster"].tolist() == [0, 0, 0, 1, 1, 1]


def test_propagate():
    run("propagate", "pairs.csv", "-o", "closed.csv")
    assert "a,d,cannot" in Path("closed.csv").read_text()


def test_ask():
    run("ask", "x.csv", "--links", "answers.csv", typed="y\nq\n")
    assert pd.read_csv("answers.csv")["relation"].tolist() == ["must"]


def test_video_and_review():
    models = distribution("face_recognition_models").locate_file("face_recognition_models/models")
    run("video", write_film("my film.mp4"), "-o", "cast", "--models", models)
    found = pd.read_csv("cast/faces.csv").groupby("track")["person"].first()
    people = pd.Series(person for shot in SHOTS for person, _ in shot)
    assert found.factorize()[0].tolist() == people.factorize()[0].tolist()
    with subprocess.Popen([PAIRCLUST, "review", "cast"], stdout=subprocess.PIPE, text=True) as page:
        try:
            said = next(line for line in page.stdout if "http://" in line)
            address = re.search(r"http://(127\.0\.0\.1|localhost):\S+", said)[0]
            with build_opener(ProxyHandler({})).open(address, timeout=60) as reply:
                assert "my film" in reply.read().decode()
        finally:
            page.terminate()


def test_reproduce():
    run("reproduce", "table1", "--configfile", REFERENCE.parents[1] / "config/quick.yaml")
    both = read_reference(REFERENCE), read_results(Path("results-quick"))
    assert list(differences(*(tables["faces/table1.csv"] for tables in both))) == []
