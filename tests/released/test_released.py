"""What version 0.1.0 offered still works.

The configs and links files beside this one are its own, unedited; the lists were read off it.
"""

import csv
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pairclust
from check_results import REFERENCE, read_reference

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FLAGS = {
    "cluster": "-o --output --links --tracks -k --method --set --seed --broken",
    "propagate": "-o --output -k --compact",
    "ask": "--links -k",
    "video": "-o --output -k --links --preset --models --min-face",
}
FITTED = {
    "CMVFC": "affinity_matrices_ embeddings_ objective_trace_",
    "CSVFC": "affinity_matrix_ embedding_ objective_",
    "ConstrainedSpectral": "k_evidence_ n_clusters_ view_weights_",
    "HMRF": "beta_",
    "SSC": "affinity_matrix_ embedding_",
    "ULDML": "embedding_ n_iter_",
}
TARGETS = "all faces propagation figures table1 table2 table3 table4 table5 fetch fetch_models"
RESULTS = {
    "{}": ["summary.html", "claims.md", "provenance.csv", "faces/scores.csv"],
    "faces/claims.{}": ["csv", "md"],
    "propagation/claims.{}": ["csv", "md"],
    "faces/ablation.{}": ["csv", "md", "tex"],
    **{f"faces/table{n}.{{}}": ["csv", "md", "tex"] for n in range(1, 6)},
    **{f"faces/figure{n}.{{}}": ["pdf", "png", "csv"] for n in range(2, 9)},
    **{f"propagation/figure{n}.{{}}": ["pdf", "png", "csv"] for n in range(7, 11)},
    **{
        f"benchmark/{page}.{{}}": ["csv", "md"]
        for page in ("peers", "coding", "closure", "questions", "cosc", "scale", "video")
    },
}


@pytest.mark.parametrize("line", (HERE / "interface.txt").read_text().splitlines())
def test_a_name_keeps_its_arguments_and_defaults(line):
    name, called, arguments = line.partition("(")
    found = pkgutil.resolve_name(f"pairclust:{name}")
    assert name.partition(".")[0] in pairclust.__all__
    if not called:
        return
    old = inspect.signature(eval(f"lambda {arguments[:-1]}: None")).parameters
    new = inspect.signature(found).parameters
    for position, before in enumerate(old.values()):
        now = new[before.name]
        assert before.default in (before.empty, now.default), before.name
        if before.kind is before.POSITIONAL_OR_KEYWORD:
            assert (now.kind, list(new).index(now.name)) == (before.kind, position), before.name
    assert all(new[added].default is not inspect.Parameter.empty for added in new.keys() - old)


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_flags(command, capsys, name):
    with pytest.raises(SystemExit):
        command(f"{name} --help")
    assert set(FLAGS[name].split()) <= set(re.findall(r"--?[\w-]+", capsys.readouterr().out))


@pytest.mark.parametrize(("config", "folder"), [("config", "results"), ("quick", "results-quick")])
def test_its_configs_targets_and_result_paths_are_accepted(tmp_path, config, folder):
    files = [f"{folder}/{name.format(end)}" for name, ends in RESULTS.items() for end in ends]
    line = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--dry-run"]
    line += [*TARGETS.split(), "benchmark", *files, "--configfile", HERE / f"{config}.yaml"]
    outcome = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout[-2000:] + outcome.stderr[-2000:]


@pytest.mark.parametrize("name", FITTED)
def test_a_fit_keeps_its_attributes(name):
    model = getattr(pairclust, name)(2).fit(np.random.default_rng(0).normal(size=(20, 5)))
    assert [one for one in FITTED[name].split() if not hasattr(model, one)] == []


def test_the_result_files_keep_their_columns():
    today = read_reference(REFERENCE)
    for file, *columns in map(str.split, (HERE / "columns.txt").read_text().splitlines()):
        assert set(columns) <= set(today[file][0]), file


@pytest.mark.parametrize("file", ["closed.csv", "compact.csv"])
def test_its_links_files_open_whole(command, file):
    def pairs(path):
        rows = csv.DictReader(path.read_text("utf-8").splitlines())
        return {(frozenset((row["a"], row["b"])), row["relation"]) for row in rows}

    Path(file).write_bytes((HERE / file).read_bytes())
    assert command(f"propagate {file} -o now.csv").code == 0
    assert pairs(Path("now.csv")) == pairs(HERE / "closed.csv")
