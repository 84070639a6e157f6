"""The workflow as a user runs it, on miniatures of the paper's three data sets."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import yaml

from miniatures import write_manifest, write_mat, write_youtube

ROOT = Path(__file__).parents[2]
# Three people are too few to centre: see test_centring.py.
SMALL = {"faces": {"repetitions": 2, "features": {"pca_dimensions": 20, "centre": False}}}


def command(*words, checkout=ROOT):
    return [sys.executable, "-m", "snakemake", "-s", checkout / "Snakefile", *words]


def snakemake(folder, *words, config=SMALL, checkout=ROOT):
    (folder / "mine.yaml").write_text(yaml.safe_dump(config))
    line = command(*words, "--configfile", "mine.yaml", checkout=checkout)
    outcome = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    return outcome.returncode, outcome.stdout + outcome.stderr


def planned(folder, target, **options):
    """The jobs of a dry run, by rule."""
    code, text = snakemake(folder, target, "--dry-run", **options)
    assert code == 0, text
    counts = re.findall(r"^(\w+) +(\d+)$", text, re.MULTILINE)
    return {rule: int(n) for rule, n in counts if rule not in ("total", target)}


def with_faces(**settings):
    return {"faces": SMALL["faces"] | settings}


def test_table2_from_dropped_files_and_what_reruns(tmp_path):
    checkout, first, second = (tmp_path / name for name in ("checkout", "first", "second"))
    for part in ("config", "envs", "profiles", "workflow"):
        shutil.copytree(ROOT / part, checkout / part)
    shutil.copytree(ROOT / "data", checkout / "data", ignore=shutil.ignore_patterns("raw"))
    shutil.copy(ROOT / "Snakefile", checkout)
    write_mat(first / "data/raw/notting-hill", v73=True)
    write_manifest(first / "data/raw/tbbt")
    write_youtube(first / "data/raw/youtube-6")
    shutil.copytree(first, second)

    def plan(**options):
        return planned(first, "table2", checkout=checkout, **options)

    assert plan()["face_clustering"] == 3
    code, text = snakemake(first, "table2", "--cores", "1", checkout=checkout)
    assert code == 0, text
    assert "series: tbbt" in text
    assert "tbbt differs from the paper's: 3 people, not 9" in text
    table = pd.read_csv(first / "results/faces/table2.csv")
    both = table.query("condition == 'PCInBoth' and metric == 'Accuracy'").set_index("dataset")
    assert both["published"].to_dict() == {"notting-hill": 93.42, "tbbt": 81.74, "youtube-6": 62.74}
    assert (both["mean"] > 95).all()

    assert plan() == {}
    clustering = {"face_clustering": 3, "face_table": 1}
    assert plan(config=with_faces(clustering={"gamma": 0.5})) == clustering
    assert plan(config=with_faces(coding={"alpha_z": 9})) == clustering
    assert plan(config=with_faces(weights=[1], length_threshold=3)) == {}
    for module, expected in (("csc", {}), ("subspace", clustering)):
        with (checkout / f"workflow/src/pairclust/methods/{module}.py").open("a") as source:
            source.write("# An edit.\n")
        assert plan() == expected

    # The same again on eight cores, killed midway.
    shutil.copy(first / "mine.yaml", second)
    line = command("table2", "--cores", "8", "--configfile", "mine.yaml")
    with subprocess.Popen(line, cwd=second, stderr=subprocess.PIPE, start_new_session=True) as run:
        while run.poll() is None and not list(second.glob("results/work/faces/*/raw.npz")):
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
    assert not (second / "results/faces/table2.csv").exists()
    code, text = snakemake(second, "table2", "--cores", "8")
    assert code == 0, text
    for kind in ("csv", "md", "tex"):
        one, eight = (f / f"results/faces/table2.{kind}" for f in (first, second))
        assert one.read_bytes() == eight.read_bytes()


def test_a_users_data_set_joins_every_table(tmp_path):
    entry = write_youtube(tmp_path / "clips", aligned=False) | {"role": "web"}
    config = with_faces(datasets={"my_clips": entry})
    plain, joined = (planned(tmp_path, "table5", config=c) for c in (SMALL, config))
    assert joined["face_clustering"] == 2 * plain["face_clustering"] == 6
    scores = "results/work/faces/my_clips/scores/subspace.csv"
    code, text = snakemake(tmp_path, scores, "--cores", "1", config=config)
    assert code == 0, text
    runs = pd.read_csv(tmp_path / scores).query("method == 'CMVFC' and condition == 'All-link'")
    assert runs["Accuracy"].min() > 95


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"faces": {"repetition": 3}}, "faces.repetition is not a setting (did you mean repetit"),
        ({"faces": {"methods": {"M": {"estimator": "absent:M"}}}}, "faces.methods.M: "),
        ({"faces": {"roles": {"web": "yale-b-8"}}}, "yale-b-8 is not in data/raw; the fetch"),
    ],
)
def test_a_wrong_config_is_refused(tmp_path, config, message):
    code, text = snakemake(tmp_path, "--dry-run", config=config)
    assert code != 0
    assert message in text


def test_fetch_names_a_bad_file_and_keeps_nothing(tmp_path):
    file = Path("blip10000-42/complete_video_features.csv")
    (tmp_path / "mirror" / file.parent).mkdir(parents=True)
    (tmp_path / "mirror" / file).write_text("something else")
    code, text = snakemake(tmp_path, "fetch", "--cores", "1", config={"mirror": "mirror"})
    assert code != 0
    assert f"{file} has the wrong checksum" in text
    assert not any(path.is_file() for path in (tmp_path / "data/raw").rglob("*"))


def test_after_fetch_the_public_data_is_chosen(tmp_path, mirror):
    assert snakemake(tmp_path, "fetch", "--cores", "1", config={"mirror": str(mirror)})[0] == 0
    text = snakemake(tmp_path, "table1", "--dry-run")[1]
    assert all(
        f"Data: {name}" in text for name in ("tears-of-steel", "youtube-40", "notting-hill-1")
    )
