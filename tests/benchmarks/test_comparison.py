from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.datasets import make_blobs

from benchmarks import comparisons, ours, peers, plan
from benchmarks.data import Data
from benchmarks.page import markdown
from benchmarks.pairs import Trial
from benchmarks.plan import OURS, TOOLS, Plan
from benchmarks.runs import RUN, outcome
from pairclust.core.scores import ari
from pairclust.core.sources import module_file, with_imports, workflow_root

ROOT = workflow_root()
SETTINGS = yaml.safe_load((ROOT / "config/config.yaml").read_text())["benchmark"]
X, TRUTH = make_blobs(45, centers=12 * np.eye(4)[:3], random_state=0)


def trial_on(kind, amount, noise=0, X=X, truth=TRUTH):
    return Trial(Data([X, X, X], X, truth, []), kind, amount, noise, 0)


def rows_of(*rows):
    return pd.DataFrame(rows, columns=["pairs", "data set", "tool", "setting", "ari"])


@pytest.fixture
def _global_seed():
    state = np.random.get_state()  # noqa: NPY002
    yield
    np.random.set_state(state)  # noqa: NPY002


def test_a_wrong_name_in_the_config_is_refused():
    with pytest.raises(ValueError, match="datasets: 'wien'"):
        Plan(SETTINGS | {"datasets": ["wien"]}, "", False)
    with pytest.raises(ValueError, match="fewer_draws: 'E3CP'"):
        Plan(SETTINGS | {"fewer_draws": {"wine": {"E3CP": 1}}}, "", False)


def test_absent_sets_are_named_and_a_shared_run_is_made_once(tmp_path):
    made = Plan(SETTINGS | {"datasets": ["wine", "digits", "penguins"]}, tmp_path, False)
    assert "penguins" in made.left_out
    assert {run[0] for run in made.job_of} == {"wine", "digits"}
    assert {made.job_of[run] for run in made.runs["calibration"]} == {"peers/ours"}
    draws = [run[0] for run in made.runs["peers"] if run[1] == "2n" and run[-1] == OURS]
    assert draws == ["wine"] * 3 + ["digits"]


def test_no_peer_depends_on_the_default_method():
    def depends(module):
        files = [ROOT / f"workflow/benchmarks/{name}.py" for name in ("runs", module)]
        return module_file("methods.constrained_spectral") in with_imports(files, ROOT / "workflow")

    modules = ("ours", "peers", "linkage", "embedded")
    assert list(map(depends, modules)) == [True, False, False, False]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.usefixtures("_global_seed")
@pytest.mark.parametrize("tool", [tool for tool in TOOLS if tool != plan.ABLATED])
def test_every_tool_finds_plain_clusters(tool):
    if not find_spec(TOOLS[tool].package):
        pytest.skip("needs the peers: pip install --no-deps -r envs/peers.txt")
    trial = trial_on("labelled", 0.2) if tool in plan.CLASSIFIERS else trial_on("random", 1)
    ways = import_module(f"benchmarks.{TOOLS[tool].module}").SETTINGS[tool].values()
    assert any(outcome(cluster, trial, 240)["ari"] == 1 for cluster in ways)


@pytest.mark.usefixtures("_global_seed")
def test_a_run_past_the_limit_is_stopped():
    def endless(_):
        while True:
            pass

    assert "over 0.01 s" in outcome(endless, trial_on("random", 0), 0.01)["failure"]


def test_the_learnt_metric_finds_a_direction_that_noise_hides():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], 100)
    X = np.column_stack([truth + 0.05 * rng.normal(size=200), 2 * rng.normal(size=200)])
    X = X @ [[0.6, 0.8], [-0.8, 0.6]]
    for cluster in peers.SETTINGS["metric-k-means"].values():
        assert ari(truth, cluster(trial_on("random", 0, 0, X, truth))) < 0.1
        assert ari(truth, cluster(trial_on("random", 1, 0, X, truth))) == 1


@pytest.mark.parametrize("tool", plan.CLASSIFIERS)
def test_classifiers_see_the_labelled_rows_alone(tool):
    trial = trial_on("labelled", 0.2)
    trial.truth = None
    assert max((way(trial) == TRUTH).mean() for way in peers.SETTINGS[tool].values()) == 1


@pytest.mark.parametrize("noise", [0, 1])
def test_the_simulated_person_slips_as_often_as_told(noise):
    links, _ = ours.interview(trial_on("asked", 1, noise))
    ((a, b),) = np.vstack([links.must_link, links.cannot_link])
    assert (TRUTH[a] == TRUTH[b]) == (len(links.must_link) != noise)


def test_a_peer_gets_its_best_setting_and_a_failure_of_ours_is_zero():
    table = comparisons.scores(
        rows_of(
            ("n", "a", OURS, "", 0.8),
            ("n", "a", OURS, "", np.nan),
            ("n", "a", "E2CP", "x", 0.1),
            ("n", "a", "E2CP", "y", 0.5),
            ("n", "a", "E2CP", "y", np.nan),
            ("n", "b", OURS, "", 1.0),
            ("no pairs", "a", "k-means", "", 0.2),
            ("no pairs", "b", "k-means", "", 0.3),
        )
    )
    assert table.loc[("n", "a")].to_dict() == {
        OURS: 0.4,
        "best peer": 0.5,
        "E2CP": 0.5,
        "k-means": 0.2,
    }
    mean = table.loc[("n", "mean")]
    assert mean[[OURS, "best peer"]].tolist() == pytest.approx([0.7, 0.4])
    assert np.isnan(mean["E2CP"])


def test_a_part_is_judged_by_its_mean_and_not_by_its_best_case():
    scores = {OURS: (0.5, 0.5), "lucky": (0.3, 0.8), "useful": (0.45, 0.5)}
    rows = rows_of(
        *(
            ("n", name, OURS if part == OURS else plan.ABLATED, part, score)
            for part, both in scores.items()
            for name, score in zip("ab", both, strict=True)
        )
    )
    assert [met for _, met in comparisons.ablation(rows).targets] == [False, True]


@pytest.mark.parametrize("name", Plan(SETTINGS, "", False).runs)
def test_a_page_misses_a_target_when_ours_is_bad(name, mirror, tmp_path):
    runs = Plan(SETTINGS, mirror, True).runs[name]
    rows = pd.DataFrame(runs, columns=RUN).assign(setting="part", failure=None)
    bad = rows["tool"].isin([OURS, plan.WITHOUT_K]) & (rows["pairs"] != plan.NONE.name)
    figures = ["accuracy", "clusters", "classes", "items shown", "group not offered"]
    figures += ["wrong pairs listed", "listed pairs wrong"]
    rows = rows.assign(ari=np.where(bad, 0.1, 0.9), probability=1, **dict.fromkeys(figures, 0.5))
    rows.to_csv(tmp_path / "rows.csv", index=False)
    page = comparisons.page(name, [tmp_path / "rows.csv"], runs, ["iris"])
    assert "| missed |" in markdown(page)
    assert "| missed |" not in markdown(page, full_size=False)
    assert "absent: iris" in page.method
    assert len([word for word in page.readme.split() if word.strip("|-")]) <= 80


def test_a_person_who_never_slips_places_items_in_their_classes():
    links, figures = ours.interview(trial_on("placed", 9))
    assert figures["items shown"] == 9
    assert np.equal(*TRUTH[links.must_link.T]).all()
    assert np.not_equal(*TRUTH[links.cannot_link.T]).all()
    assert len(links.must_link) > 0
