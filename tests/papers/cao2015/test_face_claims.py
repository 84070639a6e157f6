import pandas as pd
import pytest

from made_scores import PUBLISHED, face_settings, judged, made_scores
from pairclust.papers.cao2015.claims import CLAIMS
from pairclust.papers.cao2015.methods import BASELINE, of_kind
from pairclust.papers.cao2015.scores import printed_scores, read_published
from pairclust.papers.cao2015.studies import JOBS, FacePlan, added_jobs

ROLES = {"a": "series", "b": "series"}
ORIGINALS = {"notting-hill": "film", "tbbt": "series", "youtube-6": "web"}
CODING, SPECTRAL, BOTH, PIXELS, BEST_VIEW, CONCATENATED, BASELINES, SIZES, FALSE, CONVERGES = CLAIMS
SLOW_RISE = " ".join(map(str, range(21)))
# What refutes each claim: rows of a data set, and what is added to a column or replaces it.
REFUTED = [
    (CODING, "condition == 'PCInSR'", "Accuracy", -11),
    (SPECTRAL, "condition == 'PCInSC'", "Accuracy", -16),
    (BOTH, "condition == 'PCInSR'", "NMI", 41),
    (BOTH, "condition == 'PCInSC'", "Accuracy", 31),
    (PIXELS, "method == 'CS-VFC' & condition == 'All-link'", "NMI", 21),
    (BEST_VIEW, "method == 'CS-VFC' & condition == 'lbp'", "NMI", 11),
    (BEST_VIEW, "method == 'CS-VFC' & study == 'links'", "NMI", 11),
    (CONCATENATED, "method == 'FeatConcate'", "Accuracy", 21),
    *((BASELINES, f"method == '{name}'", "Accuracy", 21) for name in of_kind(BASELINE)),
    (SIZES, "study == 'sampling' & method == 'CSC'", "NMI", 24),
    (FALSE, "RealFaces < 100", "Accuracy", -10),
    (CONVERGES, "study == 'convergence'", "objective", SLOW_RISE),
]


@pytest.fixture(scope="module")
def world():
    plan = FacePlan("a", "series", face_settings(weights=[], methods={"Mine": {"estimator": "x"}}))
    arms = [arm for job in (JOBS | added_jobs(plan.methods)).values() for arm in plan.arms(job)]
    return pd.concat([made_scores(name, arms) for name in ROLES], ignore_index=True)


def verdict(scores, claims=CLAIMS, roles=ROLES):
    return set(judged(claims, scores, roles).verdicts["verdict"])


def changed(scores, rows, column, change):
    scores, chosen = scores.copy(), scores.query(rows).index
    before = "" if isinstance(change, str) else scores.loc[chosen, column]
    scores.loc[chosen, column] = before + change
    return scores


def test_the_papers_printed_numbers_pass_the_tests_that_ours_are_put_to():
    found = judged(CLAIMS, printed_scores(read_published(PUBLISHED, ORIGINALS)), ORIGINALS)
    unprinted = [claim.text for claim in (BEST_VIEW, SIZES, CONVERGES)]  # They are only plotted.
    assert list(found.verdicts.query("verdict != 'holds'")["claim"]) == unprinted
    assert "fails" not in set(found.effects["verdict"])
    effects = found.effects.set_index(["claim", "dataset"])
    assert effects["effect"].dropna().tolist() == pytest.approx(
        effects["published"][effects["effect"].notna()].tolist()
    )
    # Its text: "about 10% and 7%" for the two methods; 82.88 - 76.86 and 81.74 - 76.26 in Table IV.
    assert effects.loc[(CODING.text, "average"), "effect"] == pytest.approx(8.5, abs=0.1)
    assert effects.loc[(PIXELS.text, "tbbt"), "effect"] == pytest.approx(5.75)
    assert effects.loc[(FALSE.text, "tbbt"), "effect"] == pytest.approx(-4.9, abs=0.05)
    # It says that the spectral step adds more than the sparse coding. Its accuracies say less.
    assert effects.loc[(SPECTRAL.text, "average"), "effect"] == pytest.approx(4.9, abs=0.05)


def test_true_claims_hold_whatever_an_added_method_scores(world):
    added = "method in ('Mine', 'ConstrainedSpectral')"
    assert verdict(changed(changed(world, added, "NMI", 50), added, "Accuracy", 50)) == {"holds"}
    assert {claim for claim, *_ in REFUTED} == set(CLAIMS)


@pytest.mark.parametrize(("claim", "rows", "column", "change"), REFUTED)
def test_one_data_set_refutes_a_claim_unless_it_is_made_on_average(
    world, claim, rows, column, change
):
    assert verdict(changed(world, rows, column, change), [claim]) == {"fails"}
    one = changed(world, f"dataset == 'b' & {rows}", column, change)
    assert verdict(one, [claim]) == {"holds" if claim.on_average else "fails"}


@pytest.mark.parametrize("name", ["yale-b-8", "orl-web"])
def test_simulated_tracks_have_no_vote(world, name):
    scores = changed(world, "dataset == 'b' & method == 'CSC'", "Accuracy", 50)
    scores, roles = scores.replace({"dataset": {"b": name}}), {"a": "series", name: "web"}
    assert verdict(scores, roles=roles) == {"holds"}
    assert verdict(scores.query("dataset != 'a'"), roles=roles) == {"not testable"}


@pytest.mark.parametrize(
    ("claim", "lacking"),
    [
        (FALSE, lambda scores: scores.query("study != 'errors'")),
        (FALSE, lambda scores: scores.query("RealFaces == 100")),
        (SIZES, lambda scores: scores.query("study != 'sampling'")),
        (SIZES, lambda scores: scores.assign(drawn_per_track=3.6)),
    ],
)
def test_without_its_data_a_claim_is_not_testable(world, claim, lacking):
    assert verdict(lacking(world), [claim]) == {"not testable"}


def test_a_claim_ignores_the_baselines_settings_only_if_their_scores_cannot_move_it(world):
    lifted = world
    for column in ("NMI", "Accuracy"):
        lifted = changed(lifted, f"method in {of_kind(BASELINE)}", column, 1000)
    failing = judged(CLAIMS, lifted, ROLES).verdicts.query("verdict != 'holds'")
    assert list(failing["claim"]) == [claim.text for claim in CLAIMS if not claim.ignores]
