"""What the user docs of version 0.1.0 (commit 5d46e3a) show still works.

The configs and links files beside this one are unedited, from that commit or the earlier bd6e0f7.
In interface.txt, `...` stands for a default that CHANGELOG.md gives an upgrade step for.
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
READING = "--id --ignore --categorical --fill-missing --header --no-header"
KNOWN = "-k --links --labels --tracks --error-rate"
FLAGS = {
    "cluster": f"{READING} {KNOWN} --method --set --seed -o --like --details --broken --suspects "
    "--plot",
    "propagate": "-o -k --compact",
    "ask": f"{READING} {KNOWN} -o --show",
    "video": "-o -k --links --names --preset --models --min-face",
    "review": "--port",
}
FITTED = {
    "CMVFC": "labels_ violations_ affinity_matrices_ embeddings_ objective_trace_",
    "ConstrainedSpectral": "labels_ violations_ error_rate_ suspects_ probabilities_ n_clusters_ "
    "k_evidence_ k_range_ k_scores_ view_weights_",
}
TARGETS = "all faces propagation figures table1 table2 table3 table4 table5 benchmark"
TARGETS += " fetch fetch_models fetch_benchmark"
RESULTS = {
    "{}": ["summary.html", "verdicts.csv", "claims.md", "provenance.csv", "faces/scores.csv"],
    **{f"{paper}/claims.{{}}": ["csv", "md"] for paper in ("faces", "propagation")},
    **{f"{paper}/readings.{{}}": ["pdf", "png", "csv"] for paper in ("faces", "propagation")},
    "faces/ablation.{}": ["csv", "md", "tex"],
    "faces/comparison.{}": ["csv"],
    "propagation/{}.csv": ["noise", "break-even"],
    **{f"faces/table{n}.{{}}": ["csv", "md", "tex"] for n in range(1, 6)},
    **{f"faces/figure{n}.{{}}": ["pdf", "png", "csv"] for n in range(2, 9)},
    **{f"propagation/figure{n}.{{}}": ["pdf", "png", "csv"] for n in range(7, 11)},
}
TABLE_COLUMNS = "dataset method condition metric mean std runs published"
COLUMNS = {
    "verdicts.csv": "paper claim verdict readings readings_holding depends_on",
    **{f"faces/table{n}.csv": TABLE_COLUMNS for n in range(1, 6)},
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
        assert before.default in (before.empty, ..., now.default), before.name
        if before.kind is before.POSITIONAL_OR_KEYWORD:
            assert (now.kind, list(new).index(now.name)) == (before.kind, position), before.name
    assert all(new[added].default is not inspect.Parameter.empty for added in new.keys() - old)


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_flags(command, capsys, name):
    with pytest.raises(SystemExit):
        command(f"{name} --help")
    assert set(FLAGS[name].split()) <= set(re.findall(r"--?[\w-]+", capsys.readouterr().out))


@pytest.mark.parametrize("config", sorted(HERE.glob("*.yaml")), ids=lambda file: file.stem)
def test_its_configs_targets_and_result_paths_are_accepted(tmp_path, config):
    folder = "results-quick" if config.name.startswith("quick") else "results"
    files = [f"{folder}/{name.format(end)}" for name, ends in RESULTS.items() for end in ends]
    line = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--dry-run"]
    line += [*TARGETS.split(), *files, "--configfile", config]
    outcome = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout[-2000:] + outcome.stderr[-2000:]


@pytest.mark.parametrize("name", FITTED)
def test_a_fit_keeps_its_attributes(name):
    model = getattr(pairclust, name)(2).fit(np.random.default_rng(0).normal(size=(20, 5)))
    assert [one for one in FITTED[name].split() if not hasattr(model, one)] == []


def test_the_result_files_keep_their_columns():
    today = read_reference(REFERENCE)
    for file, columns in COLUMNS.items():
        assert set(columns.split()) <= set(today[file][0]), file


@pytest.mark.parametrize("file", ["closed.csv", "compact.csv"])
def test_its_links_files_open_whole(command, file):
    def pairs(path):
        rows = csv.DictReader(path.read_text("utf-8").splitlines())
        return {(frozenset((row["a"], row["b"])), row["relation"]) for row in rows}

    Path(file).write_bytes((HERE / file).read_bytes())
    assert command(f"propagate {file} -o now.csv").code == 0
    assert pairs(Path("now.csv")) == pairs(HERE / "closed.csv")
