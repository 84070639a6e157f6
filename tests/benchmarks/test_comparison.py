from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.comparison import plan
from benchmarks.comparison.ours import reliability
from benchmarks.comparison.pages import (
    ablation,
    pccc,
    peers,
    true_pairs,
    unknown_k,
    wrong_pairs,
)
from benchmarks.comparison.pages.common import markdown, read_rows
from benchmarks.comparison.plan import OURS, TOLERANT, WITHOUT_K, Plan, Run
from benchmarks.comparison.runs import _outcomes, scored
from pairclust.core.sources import module_file, with_imports, workflow_root

SETTINGS = yaml.safe_load((workflow_root() / "config/config.yaml").read_text())["benchmark"]
SETTINGS |= {"draws": 5, "study_draws": 2, "ablation_draws": 1, "share_on_large_sets": 0.33}


def planned(**settings):
    return Plan(SETTINGS | {"datasets": ["wine", "digits"], "size": 0.05} | settings, "absent")


def outcomes(page):
    """Each target's measured figure, which stands last in brackets, and whether it is met."""
    return [(text.rpartition("(")[2].rstrip(")"), bool(met)) for text, met in page.targets]


@pytest.fixture
def invented(tmp_path):
    """A page's rows as they come from its jobs' files, with the scores that a function gives."""

    def rows(runs, scores):
        blank = {"setting": "one", "seconds": 1, "failure": None, "broken": 0, "clusters": 3}
        stored = [run._asdict() | blank | row for run in runs for row in scores(run)]
        pd.DataFrame(stored).to_csv(tmp_path / "rows.csv", index=False)
        return read_rows([tmp_path / "rows.csv"], runs)

    return rows


@pytest.fixture
def no_figures(monkeypatch):
    for module, name in ((wrong_pairs, "ari_figure"), (wrong_pairs, "reliability_figure")):
        monkeypatch.setattr(module, name, lambda *_: None)


def test_a_run_that_pages_share_is_made_once():
    made = planned()
    runs = [run for own in made.jobs.values() for run in own]
    assert len(runs) == len(set(runs)) < sum(map(len, made.runs.values()))
    for page, needed in made.runs.items():
        assert set(needed) <= {run for job in made.jobs_of(page) for run in made.jobs[job]}


def test_draws_follow_the_settings():
    made = planned(draws=10, share_on_large_sets=0.5, fewer_draws={"digits": {"SVM": 2}})
    runs = pd.DataFrame(made.runs["peers"]).query("kind == 'labelled'")
    counts = runs.groupby(["dataset", "tool"]).size()
    assert [counts["wine", "SVM"], counts["digits", OURS], counts["digits", "SVM"]] == [10, 5, 2]


def test_an_absent_set_is_left_out_and_an_unknown_name_refused():
    made = planned(datasets=["wine", "isolet"])
    assert made.left_out[0] == "isolet"
    assert {run.dataset for run in made.runs["peers"]} == {"wine"}
    with pytest.raises(ValueError, match="datasets: 'wien' is not one of digits"):
        planned(datasets=["wien"])
    with pytest.raises(ValueError, match="fewer_draws: 'E3CP'"):
        planned(fewer_draws={"wine": {"E3CP": 1}})


def test_no_peer_depends_on_the_default_method():
    def depends(module):
        files = with_imports([workflow_root() / f"workflow/benchmarks/comparison/{module}.py"])
        return module_file("methods.constrained_spectral") in files

    assert [depends(module) for module in ("ours", "peers", "linkage")] == [True, False, False]


def test_real_runs_report_the_wrong_pairs_that_they_were_given():
    tools = (OURS, TOLERANT, plan.SHUFFLED)
    runs = [Run("wine", "seen", *plan.A_TENTH_WRONG, 0, tool) for tool in tools[:2]]
    runs += [Run("wine", "seen", *plan.NO_PAIRS, 0, tool) for tool in tools[::2]]
    strict, tolerant, plain, shuffled = scored(runs, "", {}, 0, 240).to_dict("records")
    assert (strict["refused"], plain["refused"]) == (1, 0)
    assert tolerant["wrong"] == round(0.1 * 2 * 178) >= tolerant["caught"] > 25
    assert sum(value for key, value in tolerant.items() if key.startswith("items")) == 178
    assert shuffled["ari"] > 0.8


def test_a_run_past_the_limit_is_a_failure():
    rows = scored([Run("digits", "seen", *plan.SOME, 0, "metric-k-means")], "", {}, 0, 0.001)
    assert rows["ari"].isna().all()
    assert rows["failure"].str.contains("over 0.001 s").all()


def test_a_tool_cannot_swallow_the_limit():
    def stubborn(trial):
        with suppress(OSError):
            while True:
                pass

    [(row, found)] = _outcomes({"": stubborn}, SimpleNamespace(seed=0), 0.001)
    assert found is None
    assert "over 0.001 s" in row["failure"]


def test_an_item_is_right_if_its_cluster_is_matched_to_its_class():
    truth, labels = np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0])
    chances = np.array([[0.1, 0.9], [0, 1], [0.88, 0.12], [0.6, 0.4], [1, 0]])
    found = {key: value for key, value in reliability(chances, labels, truth).items() if value}
    assert found == pytest.approx(
        {"items 2": 1, "stated 2": 0.6, "right 2": 1}
        | {"items 5": 2, "stated 5": 1.78, "right 5": 1}
        | {"items 6": 2, "stated 6": 2, "right 6": 2}
    )


def test_we_are_compared_with_the_best_setting_of_the_best_peer(invented, tmp_path):
    scores = {
        ("wine", OURS): {"defaults": [0.9, 0.7]},
        ("wine", "E2CP"): {"a": [0.5, 0.5], "b": [0.95, None]},
        ("wine", "PCKMeans"): {"a": [0.82, 0.82]},
        ("iris", OURS): {"defaults": [1.0, None]},
        ("iris", "E2CP"): {"a": [0.1, 0.1]},
        ("iris", "PCKMeans"): {"a": [0.3, 0.3]},
    }

    def score(run):
        for setting, draws in scores[run.dataset, run.tool].items():
            ari = draws[run.draw]
            yield {"setting": setting, "ari": ari, "failure": None if ari else "gave up"}

    runs = [Run(name, "seen", *plan.SOME, n, tool) for name, tool in scores for n in (0, 1)]
    rows = invented(runs, score)
    page = peers.page(rows, str(tmp_path / "peers"))
    assert outcomes(page) == [("+0.075", True)]  # The mean of 0.9 - 0.95 and 0.5 - 0.3.
    line = "| seen | 0.5n | 0.700 | 0.625 | 0.075 | 1, 0, 1 | 0.05 to E2CP on wine |"
    assert line in Path(tmp_path / "peers.readme.md").read_text()
    text = markdown(page, rows, ["isolet"])
    assert f"| iris | 0.5n | 1 | {OURS} | defaults | gave up |" in text
    assert "not fetched or installed:** isolet" in text


def test_the_targets_on_wrong_pairs(invented, no_figures):
    def score(run):
        ari = {0: 0.9, 0.05: 0.86, 0.1: 0.7, 1: 0.49}.get(run.noise, 0.47) if run.amount else 0.5
        if run.kind == "ask with k":
            ari = {100: 0.9, 200: 0.96, 300: 0.93}[run.amount] if run.noise else 1
        bins = {f"{name} {n}": 0 for name in ("items", "stated", "right") for n in range(7)}
        yield bins | {
            **{"ari": ari, "rate": 0.14, "wrong": 20, "suspects": 16, "caught": 13},
            **{"refused": 0, "warned": run.dataset == "wine" and run.draw == 1},
            **{"items 5": 10, "stated 5": 9, "right 5": 8},
        }

    page = wrong_pairs.page(invented(planned().runs["wrong-pairs"], score), "")
    assert outcomes(page) == [
        ("90%", True),
        ("50%", False),
        ("-0.030", False),
        ("+0.200", True),
        ("-0.010", True),
        ("+0.000", True),
        ("0.140", False),
        ("81%", True),
        ("65%", False),
        ("80%", False),
        ("25.0%", False),
        ("0.930", True),
        ("0.030", False),
    ]


def test_the_targets_without_k(invented):
    def score(run):
        lost = 0.05 * (run.tool == WITHOUT_K)
        yield {
            "ari": 0.93 - lost,
            "k": 1 if run.dataset == "one blob" else 3,
            "k_low": 1,
            "k_high": 3,
        }

    page = unknown_k.page(invented(planned().runs["unknown-k"], score), "")
    gaps = [("0.050", True), ("0.050", False), ("0.050", False)]
    assert outcomes(page) == [*gaps, ("0%", False), ("100%", True), ("0.880", False)]


def test_the_targets_on_true_pairs(invented):
    def score(run):
        hurt = run.kind == "around one class" and run.dataset == "wine" and run.draw == 0
        moved = run.tool == plan.SHUFFLED and run.dataset == "wine" and run.amount
        yield {"ari": 0.5 if hurt else 0.8, "warned": 0, "partition": "01" if moved else "1"}

    page = true_pairs.page(invented(planned(draws=5).runs["true-pairs"], score), "")
    assert outcomes(page) == [("-0.030", False), *[("+0.000", True)] * 4, ("3 of 4", False)]


def test_a_step_pays_if_some_case_misses_it(invented):
    def score(run):
        if run.tool in plan.ABLATED:
            return [{"ari": 0.8}]
        missed = run.noise and run.dataset == "wine"
        return [
            {"setting": "idle", "ari": 0.8},
            {"setting": "useful", "ari": 0.6 if missed else 0.9},
        ]

    page = ablation.page(invented(planned().runs["ablation"], score), "")
    assert outcomes(page) == [("0.000", False), ("0.050", True)]


def test_pccc_is_set_beside_the_published_figures(invented, tmp_path, mirror):
    runs = Plan(SETTINGS | {"datasets": ["iris", *plan.NOISY_SETS]}, str(mirror)).runs["pccc"]
    rows = invented(runs, lambda run: [{"ari": 0 if run.dataset == "iris" else 0.8}])
    page = pccc.page(rows, str(tmp_path / "pccc"))
    # Summed on paper: 10.219 for PCCC-R's twelve cells, and 3.16 for both variants at the bound 1.
    assert outcomes(page) == [
        ("-0.052", False),
        ("least lead +0.010; behind in 5 of 24 cells", True),
        ("least lead +0.010; behind in 4 of 24 cells", True),
    ]
    assert (tmp_path / "pccc-noisy.png").stat().st_size > 10_000
