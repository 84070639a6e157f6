from collections import Counter

import numpy as np
import pytest

from made_scores import ROOT, face_settings, made_scores
from miniatures import miniature
from pairclust import CMVFC
from pairclust.faces.descriptors import raw_descriptors
from pairclust.methods import mivfc
from pairclust.methods.catalogue import find_method
from pairclust.papers.cao2015.ablation import ablation_runs, ablation_table
from pairclust.papers.cao2015.arms import Draw, Repetitions
from pairclust.papers.cao2015.features import Describer
from pairclust.papers.cao2015.protocol import Sample, draw_samples, score
from pairclust.papers.cao2015.readings import (
    face_readings,
    open_points,
    read_as,
    reading_arms,
    reading_runs,
)
from pairclust.papers.cao2015.runs import run_arms
from pairclust.papers.cao2015.studies import JOBS, FacePlan

SETTINGS = face_settings()
READINGS = face_readings(SETTINGS)
POINTS = open_points(SETTINGS)


def plan_of(mark):
    (reading,) = (reading for reading in READINGS if mark in reading.marks)
    return FacePlan("a", "series", read_as(reading._replace(marks=()), SETTINGS))


def test_the_design_is_balanced_and_a_departure_has_no_vote():
    voting = [reading for reading in READINGS if reading.votes]
    assert len({tuple(reading.values.values()) for reading in voting}) == len(voting) == 24
    for point in POINTS:
        counts = Counter(reading.values[point.name] for reading in voting)
        assert set(counts) == set(point.values) - set(point.departures)
        assert len(set(counts.values())) == 1
    (departure,) = (reading for reading in READINGS if not reading.votes)
    assert (departure.marks, departure.values["centring"]) == (("departure",), "none")


def test_the_first_values_are_what_the_tables_run():
    """A baseline's first value must be its estimator's default."""
    configured, read = FacePlan("a", "series", SETTINGS), plan_of("default")
    assert read.arms(JOBS["subspace"]) == configured.arms(JOBS["subspace"])
    for arm in read.arms({"links": JOBS["baselines"]["links"]}):
        method = find_method(arm.estimator)
        defaults = method.build(2, 0).get_params()
        if arm.method == "MI-VFC":  # Its None stands for a number that goes by the channels.
            defaults["n_bins"] = mivfc._DEFAULT_BINS["grey"]
        assert method.build(2, 0, arm.options).get_params() == defaults


def test_a_configured_value_outside_the_design_adds_a_reading_without_a_vote():
    *design, own = face_readings(face_settings(coding=SETTINGS["coding"] | {"alpha_z": 9}))
    assert [reading.values for reading in design] == [reading.values for reading in READINGS]
    assert (own.marks, own.votes, own.values["alpha_z"]) == (("default",), False, "9")


def test_the_literal_reading_follows_the_papers_words():
    plan, faces = plan_of("literal"), miniature()
    assert plan.arm("CMVFC").options["beta"] == plan.arm("MI-VFC").options["cannot_similarity"] == 0
    for name, raw in raw_descriptors(faces.images, faces.intensity_shape).items():
        rows = raw.astype(float)
        rows /= 1 if name == "intensity" else np.linalg.norm(rows, axis=1, keepdims=True)
        rows -= rows.mean(axis=0)
        found = Describer(faces)(plan.view(name))
        assert found.shape == (48, 47)
        assert found @ found.T == pytest.approx(rows @ rows.T, abs=1e-6 * (rows**2).sum(1).max())


def test_centring_by_face_ignores_a_faces_brightness_and_the_other_faces():
    settings = face_settings(features=SETTINGS["features"] | {"centre": "face"})
    plan, describe = FacePlan("a", "web", settings), Describer(miniature())
    rows, pixels = (describe(plan.view("intensity", raw=raw)) for raw in (False, True))
    assert rows @ rows.T == pytest.approx(np.corrcoef(pixels))


def test_shared_work_gives_what_the_estimator_gives_alone():
    settings = face_settings(weights=[0, 0.1, 1.5])
    plan, runs, describe = (
        FacePlan("a", "film", settings),
        Repetitions("a", 0, 1),
        Describer(miniature()),
    )
    arms, samples = plan.arms(JOBS["weights"]), draw_samples(miniature(), [plan.draw], runs)
    (sample,) = samples[plan.draw]
    views = [describe(graph.views[0])[sample.indices] for graph in arms[0].graphs]
    scores = run_arms(arms, runs, miniature(), describe)
    for arm, objective in zip(arms, scores["objective"], strict=True):
        alone = CMVFC(3, centre=False, **arm.options).fit(views, constraints=sample.links)
        assert list(map(float, objective.split())) == pytest.approx(alone.objective_trace_)


def test_the_ablation_finds_a_planted_effect():
    arms = [a for half in (True, False) for a in reading_arms("a", "web", SETTINGS, by_column=half)]
    scores = made_scores("a", arms, runs=2)
    for choice, value, gain in (("Gabor", "even-odd", 7), ("centring", "none", -3)):
        names = [reading.name for reading in READINGS if reading.values[choice] == value]
        scores.loc[scores["reading"].isin(names), "NMI"] += gain
    table = ablation_table(ablation_runs(scores, POINTS, READINGS))
    change = table.query("method == 'CMVFC' & metric == 'NMI'").set_index("condition")["change"]
    assert np.isnan(change.pop("as configured"))
    assert change.pop("Gabor = even-odd") == pytest.approx(7, abs=0.2)
    assert change.pop("centring = none") == pytest.approx(-3, abs=0.3)
    assert {"alpha_z = 20", "alpha_e = none", "beta = 0", "scoring unit = tracks"} < {*change.index}
    assert change.abs().max() < 0.2


def test_the_docs_give_every_open_point():
    page = (ROOT / "docs/faces.md").read_text("utf-8")
    for point in POINTS:
        assert f"| {point.name} | {', '.join(point.values)} |" in page.replace("*", "")


@pytest.mark.parametrize(
    ("dataset", "role", "usual", "other", "runs"),
    [
        ("tbbt", "series", 5, 3, 5),
        ("notting-hill", "film", 3, 10, 5),
        ("youtube-40", "web", 10, 3, 10),
        ("orl-web", "web", 2, 3, 2),
    ],
)
def test_readings_take_the_tables_samples_but_on_bundled_data(dataset, role, usual, other, runs):
    arms = reading_arms(dataset, role, SETTINGS, by_column=True)
    assert {arm.draw.per_track for arm in arms if arm.study != "sampling"} == {usual}
    assert {arm.draw.per_track for arm in arms if arm.study == "sampling"} == {other}
    assert reading_runs(dataset, role, SETTINGS) == runs
    assert (len({arm.reading for arm in arms}) == 1) == (dataset == "orl-web")


def test_tracks_are_scored_by_their_majority_and_count_once_each():
    tracks, truth = np.array([0, 0, 0, 1, 1, 1, 2, 3]), np.array([0, 0, 0, 1, 1, 1, 1, -1])
    sample, labels = Sample(np.arange(8), truth, tracks, None), np.array([0, 0, 1, 1, 1, 1, 1, 1])
    faces, by_track = (score(sample, labels, unit) for unit in ("faces", "tracks"))
    assert (faces["Accuracy"], faces["RealFaces"]) == (75, 87.5)
    assert (by_track["Accuracy"], by_track["RealFaces"]) == (75, 75)
    assert faces["NMI"] < by_track["NMI"] == pytest.approx(100)


def test_arms_that_share_a_fit_are_each_scored_in_their_own_unit():
    arm = FacePlan("a", "film", SETTINGS).arm("CSC", "No-link", links="none")
    arms = [arm, arm._replace(unit="tracks")]
    found = run_arms(arms, Repetitions("a", 0, 1), miniature(), Describer(miniature()))
    assert found["labels"].nunique() == 1
    assert found.loc[0, "Accuracy"] != found.loc[1, "Accuracy"] == found.loc[0, "TrackAccuracy"]


def test_a_sample_does_not_depend_on_what_else_is_drawn():
    alone = draw_samples(miniature(), [Draw(2)], Repetitions("a", 0, 2))[Draw(2)]
    among = draw_samples(miniature(), [Draw(3), Draw(2)], Repetitions("a", 0, 5, 30))[Draw(2)]
    first, second = (sample.indices.tolist() for sample in alone)
    assert first != second
    assert [first, second] == [sample.indices.tolist() for sample in among[:2]]


def test_too_few_readings_put_an_effect_down_to_no_choice():
    settings = face_settings(ablation={"alpha_z": [20], "alpha_e": [None]})
    settings["readings"]["count"] = 4
    arms = [a for half in (True, False) for a in reading_arms("a", "web", settings, by_column=half)]
    design = open_points(settings), face_readings(settings)
    scores = made_scores("a", arms, runs=2)
    gaining = [reading.name for reading in design[1] if reading.values["Gabor"] == "even-odd"]
    scores.loc[scores["reading"].isin(gaining), "NMI"] += 7
    table = ablation_table(ablation_runs(scores, *design))
    change = table.query("method == 'CMVFC' & metric == 'NMI'").set_index("condition")["change"]
    assert np.isnan(change["Gabor = even-odd"])
    assert change.abs().max() < 0.3
