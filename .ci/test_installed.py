"""Each command once, as installed from the wheel. `.ci/run` runs this on the newest Python."""

import os
import re
import shutil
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
MIRROR = os.environ.get("PAIRCLUST_MIRROR")
DETECTOR = "yunet_n_640_640.onnx"


def run(*words, typed=""):
    outcome = subprocess.run([PAIRCLUST, *words], input=typed, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr


def page_of(*words):
    with subprocess.Popen([PAIRCLUST, *words], stdout=subprocess.PIPE, text=True) as server:
        try:
            said = next(line for line in server.stdout if "http://" in line)
            address = re.search(r"http://(127\.0\.0\.1|localhost):\S+", said)[0]
            with build_opener(ProxyHandler({})).open(address, timeout=60) as reply:
                return reply.read().decode()
        finally:
            server.terminate()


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


def test_texts_need_no_extra_with_tfidf():
    texts = ["my card was declined", "the card was declined twice", "parcel is late", "late parcel"]
    pd.DataFrame({"body": texts}).to_csv("texts.csv", index=False)
    run("cluster", "texts.csv", "--text", "body", "--model", "tfidf", "-k", "2", "-o", "out.csv")
    assert pd.read_csv("out.csv")["cluster"].tolist() == [0, 0, 1, 1]


def test_assign():
    Path("groups.csv").write_text("id,cluster\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n")
    Path("new.csv").write_text("id,size\ng,5.05\nh,0.15\n")
    run("assign", "new.csv", "--from", "x.csv", "--clusters", "groups.csv", "-o", "out.csv")
    assert pd.read_csv("out.csv")["cluster"].tolist() == [1, 0]


def test_propagate():
    run("propagate", "pairs.csv", "-o", "closed.csv")
    assert "a,d,cannot" in Path("closed.csv").read_text()


def test_ask():
    run("ask", "x.csv", "--links", "answers.csv", typed="y\nq\n")
    assert pd.read_csv("answers.csv")["relation"].tolist() == ["must"]


def test_ask_in_the_browser():
    assert "<script" in page_of("ask", "x.csv", "--links", "answers.csv", "--browser")


@pytest.mark.skipif(not MIRROR, reason="needs the face detector: set PAIRCLUST_MIRROR")
def test_video_and_review():
    dlib = distribution("face_recognition_models").locate_file("face_recognition_models/models")
    models = shutil.copytree(dlib, "models")
    shutil.copyfile(Path(MIRROR, "yunet", DETECTOR), Path(models, DETECTOR))
    run("video", write_film("my film.mp4"), "-o", "cast", "--models", models)
    found = pd.read_csv("cast/faces.csv").groupby("track")["person"].first()
    people = pd.Series(person for shot in SHOTS for person, _ in shot)
    assert found.factorize()[0].tolist() == people.factorize()[0].tolist()
    assert "my film" in page_of("review", "cast")


def test_reproduce():
    run("reproduce", "table1", "--configfile", REFERENCE.parents[1] / "config/quick.yaml")
    both = read_reference(REFERENCE), read_results(Path("results-quick"))
    assert list(differences(*(tables["faces/table1.csv"] for tables in both))) == []
