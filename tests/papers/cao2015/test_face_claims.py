import pandas as pd
import pytest

from made_scores import PUBLISHED, face_settings, made_scores
from pairclust.papers.cao2015.claims import CLAIMS, blind_to_baselines, runs_of
from pairclust.papers.cao2015.methods import BASELINE, of_kind
from pairclust.papers.cao2015.studies import JOBS, FacePlan, added_jobs
from pairclust.papers.common.claims import claims_table
from pairclust.papers.common.readings import Reading
from pairclust.papers.common.verdicts import readings_table, verdicts

ROLES = {"a": "series", "b": "series"}
CLAIM = {claim.text: claim for claim in CLAIMS}
SLOW_RISE = " ".join(map(str, range(21)))
# What refutes each claim: rows of one data set, and what is added to a column or replaces it.
REFUTED = [
    ("Constraints help in the sparse representation", "condition == 'PCInSR'", "NMI", -11),
    (
        "Constraints help in the spectral clustering",
        "condition == 'PCInSC' & method == 'CS-VFC'",
        "Accuracy",
        -16,
    ),
    ("Constraints help most in both steps", "condition == 'PCInSR'", "NMI", 21),
    ("Constraints help most in both steps", "condition == 'PCInSC'", "NMI", 16),
    ("CMVFC beats CS-VFC", "method == 'CS-VFC' & condition == 'All-link'", "NMI", 11),
    ("CMVFC beats the best single view", "method == 'CS-VFC' & condition == 'lbp'", "NMI", 11),
    ("CMVFC beats the best single view", "method == 'CS-VFC' & study == 'links'", "NMI", 11),
    ("CMVFC beats FeatConcate", "method == 'FeatConcate'", "Accuracy", 21),
    *(("CMVFC beats every baseline", f"method == '{m}'", "NMI", 21) for m in of_kind(BASELINE)),
    ("CMVFC is robust to the sampling number", "per_track == 9", "NMI", -6),
    ("CMVFC is robust to the sampling number", "per_track == 4 & method == 'CSC'", "NMI", 21),
    ("CMVFC is robust to detection errors", "RealFaces < 100", "Accuracy", -6),
    ("CMVFC converges within five iterations", "study == 'convergence'", "objective", SLOW_RISE),
]


@pytest.fixture(scope="module")
def world():
    plan = FacePlan("a", "series", face_settings(weights=[], methods={"Mine": {"estimator": "x"}}))
    arms = [arm for job in (JOBS | added_jobs(plan.methods)).values() for arm in plan.arms(job)]
    return pd.concat([made_scores(name, arms) for name in ROLES], ignore_index=True)


def verdict(scores, claims=CLAIMS, roles=ROLES):
    scored = [(Reading("r01", {}, ("default",), True), runs_of(scores, roles, PUBLISHED))]
    return set(verdicts(readings_table(claims, scored))["verdict"])


def changed(scores, rows, column, change):
    scores, chosen = scores.copy(), scores.query(f"dataset == 'b' & {rows}").index
    before = "" if isinstance(change, str) else scores.loc[chosen, column]
    scores.loc[chosen, column] = before + change
    return scores


def test_true_claims_hold_whatever_an_added_method_scores(world):
    added = "method in ('Mine', 'ConstrainedSpectral')"
    assert verdict(changed(world, added, "NMI", 50)) == {"holds"}
    assert {text for text, *_ in REFUTED} == set(CLAIM)


@pytest.mark.parametrize(("text", "rows", "column", "change"), REFUTED)
def test_one_data_set_or_rival_refutes_a_claim(world, text, rows, column, change):
    assert verdict(changed(world, rows, column, change), [CLAIM[text]]) == {"fails"}


def test_a_noisy_sampling_number_does_not_hide_one_that_fails(world):
    scores = changed(world, "per_track == 9", "NMI", -6)
    scores = changed(scores, "per_track == 3 & run == 0", "NMI", -40)
    assert verdict(scores, [CLAIM["CMVFC is robust to the sampling number"]]) == {"fails"}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("CMVFC is robust to detection errors", "study != 'errors'"),
        ("CMVFC is robust to detection errors", "RealFaces == 100"),
        ("CMVFC is robust to the sampling number", "study != 'sampling'"),
    ],
)
def test_without_its_data_a_claim_is_not_testable(world, text, kept):
    assert verdict(world.query(kept), [CLAIM[text]]) == {"not testable"}


def test_the_published_lead_stands_beside_ours(world):
    table = claims_table([CLAIM["CMVFC beats CS-VFC"]], runs_of(world, ROLES, PUBLISHED))
    assert table.loc[0, "published"] == "+6.02 (tbbt)"  # 82.88 less 76.86, in Table IV
    assert table.loc[0, "ours"] == pytest.approx(10, abs=0.2)


def test_two_claims_meet_the_baselines(world):
    assert CLAIM.keys() - blind_to_baselines(world, ROLES, PUBLISHED) == {
        "CMVFC beats every baseline",
        "CMVFC is robust to the sampling number",
    }
