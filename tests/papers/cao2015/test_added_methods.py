import re

import pandas as pd
import pytest

from made_scores import PUBLISHED, face_settings, made_scores
from miniatures import miniature
from pairclust.papers.cao2015.arms import LINK_CONDITIONS, Repetitions
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.cao2015.figures.captions import table_caption
from pairclust.papers.cao2015.methods import check_methods
from pairclust.papers.cao2015.runs import run_arms
from pairclust.papers.cao2015.scores import read_published, read_scores
from pairclust.papers.cao2015.studies import FacePlan, added_jobs
from pairclust.papers.cao2015.tables import (
    added_methods,
    beside_published,
    comparison_table,
    condition_cells,
    results_table,
)
from pairclust.papers.common.markup import write_table

KMEANS = {"estimator": "sklearn.cluster:KMeans"}


def plan_with(*names):
    return FacePlan("a", "film", face_settings(methods=dict.fromkeys(names, KMEANS)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"methods": {"Mine": {"estimator": "absent:Mine"}}}, r"faces\.methods\.Mine: .*absent"),
        ({"methods": {"Mine": {"estimator": "sklearn.cluster:Kmeans"}}}, "did you mean KMeans"),
        ({"methods": {"Mine": KMEANS | {"arguments": {"n_int": 3}}}}, "did you mean n_init"),
        ({"methods": {"Mine": {"estimator": "CSC", "views": "all"}}}, "takes one view"),
        ({"methods": {"cs vfc": KMEANS}}, "already have a row CS-VFC"),
        ({"methods": {"Mine": KMEANS, "mine": KMEANS}}, "already have a row Mine"),
        ({"baselines": {"HMRF": {}}}, "did you mean HMRF-com"),
        ({"baselines": {"ULDML": {"rank": 0}}}, r"faces\.baselines\.ULDML: .*rank must be"),
    ],
)
def test_a_wrong_name_or_argument_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        check_methods(face_settings(**changes))


def test_any_name_gets_a_plain_file_name_of_its_own():
    names = ["a/b", "a b", "a_b", "../{x}", "\N{SNOWMAN}" * 200]
    jobs = added_jobs(plan_with(*names).methods)
    assert len(jobs) == len(names) + 1
    assert all(re.fullmatch(r"[\w-]{1,60}", job, re.ASCII) for job in jobs)


def test_the_comparison_is_run_by_run():
    plan = plan_with("Mine")
    scores = made_scores("a", plan.arms({"links": ["CMVFC", "CSC", "Mine"]}))
    scores.loc[scores.eval("method == 'Mine' & condition == 'Must-link'"), "NMI"] += 23
    table = comparison_table(scores.sample(frac=1, random_state=0)).query("metric == 'NMI'")
    assert set(table["method"]) == {"Mine"}
    must, every = (table.set_index("condition").loc[name] for name in ("Must-link", "All-link"))
    assert 2.5 < must["low"] < must["lead"] < must["high"] < 3.5
    assert (must["ahead"], must["behind"], every["ahead"], every["behind"]) == (4, 0, 0, 4)


def test_a_method_without_pairs_is_marked_and_its_name_stays_text(tmp_path):
    names = ["=k_means & <b>50%</b>", "NA", "007"]
    plan, runs = plan_with(*names), Repetitions("a", 0, 2)
    scores = run_arms(plan.arms({"links": names}), runs, miniature(), Describer(miniature()))
    scores.to_csv(tmp_path / "scores.csv", index=False)
    scores, published = (
        read_scores([tmp_path / "scores.csv"]),
        read_published(PUBLISHED, {"a": "film"}).query("table == 3"),
    )
    assert (scores.groupby(["method", "run"])["labels"].nunique() == 1).all()
    tidy = results_table(scores, published)
    cells = condition_cells(tidy, LINK_CONDITIONS, added_methods(scores), beside_published)
    write_table(f"{tmp_path}/t", tidy, cells, table_caption(3, scores, published))
    tex, markdown = ((tmp_path / f"t.{kind}").read_text("utf-8") for kind in ("tex", "md"))
    assert r"=k\_means \& \textless{}b\textgreater{}50\%" in tex
    assert "<b>" not in markdown
    assert "| 007 (not in the paper; runs without pairs) |" in markdown
    written = pd.read_csv(tmp_path / "t.csv", dtype=str, keep_default_na=False)["method"]
    assert list(written.unique()[:3]) == [f"'{names[0]}", *names[1:]]


def test_the_published_figure_stands_beside_ours_and_is_marked_as_from_other_data():
    scores = made_scores("a", plan_with().arms({"links": ["CSC-AP", "SSC"]})).assign(caveat="")
    published = read_published(PUBLISHED, {"a": "series"}).query("table == 4")
    cells = condition_cells(results_table(scores, published), LINK_CONDITIONS, {}, beside_published)
    assert set(cells["data set"]) == {"a [tbbt]"}
    assert [cell.partition(" [")[2] for cell in cells["No-link"]] == ["55.21]", "55.14]", "", ""]
    assert cells.loc[0, "All-link"].endswith(" [59.39\N{DAGGER}]")
    assert "from other data: it was measured on tbbt, not on a" in table_caption(
        4, scores, published
    )
