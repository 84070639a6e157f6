import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairclust import Constraints, sparse_code
from pairclust.papers.cao2015.data.orl import load_orl

RNG = np.random.default_rng(0)
FACES = load_orl()[0][:24, ::8, ::8].reshape(24, -1) / 2000
CASES = {
    "faces": FACES,
    "duplicates": np.repeat(FACES[:8], 3, axis=0)[RNG.permutation(24)],
    "more items than dimensions": RNG.normal(size=(24, 4)),
    "a zero row and ties": np.r_[np.zeros((1, 6)), RNG.integers(-1, 2, size=(23, 6))],
    "gross errors": FACES + 0.8 * (RNG.random(FACES.shape) < 0.03),
}
# The first track meets every other in some frame, so nothing may code its faces.
TRACKS = np.r_[np.zeros(6, int), 1 + np.arange(18) // 3]
LINKS = Constraints.from_tracks(TRACKS, np.r_[np.arange(6), np.arange(18) // 3])
SPARSE_LINKS = Constraints(24, [(0, 1), (2, 3)], [(0, 5)])


def objective(X, codes, lambda_z, lambda_e):
    residual = abs(X - codes.T @ X)
    noise = residual if lambda_e is None else np.minimum(residual, lambda_e / (2 * lambda_z))
    return (
        abs(codes).sum() + lambda_z * (noise**2).sum() + (lambda_e or 0) * (residual - noise).sum()
    )


def barred(links):
    items = range(links.n_items)
    return np.array([[a == b or links.relation(a, b) != 0 for a in items] for b in items])


def least_objective(X, links, lambda_z, lambda_e):
    """Eq. (5) as printed, with E as a variable."""
    A, E = cp.Variable((len(X), len(X))), cp.Variable(X.T.shape)
    cost = cp.sum(cp.abs(A)) + lambda_z * cp.sum_squares(X.T - X.T @ A - E)
    rules = [A[barred(links)] == 0, *([E == 0] if lambda_e is None else [])]
    cost += (lambda_e or 0) * cp.sum(cp.abs(E))
    return cp.Problem(cp.Minimize(cost), rules).solve("CLARABEL")


@pytest.mark.parametrize("lambda_e", [None, 0.5])
@pytest.mark.parametrize("links", [LINKS, SPARSE_LINKS])
@pytest.mark.parametrize("name", CASES)
def test_the_objective_is_cvxpys(name, links, lambda_e):
    codes = sparse_code(CASES[name], links, lambda_z=10.0, lambda_e=lambda_e).toarray()
    assert not codes[barred(links)].any()
    best = least_objective(CASES[name], links, 10.0, lambda_e)
    assert objective(CASES[name], codes, 10.0, lambda_e) == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("lambda_e", [None, 0.5])
def test_the_reference_back_end_agrees(lambda_e):
    fast, reference = (
        sparse_code(FACES, LINKS, lambda_e=lambda_e, solver=solver).toarray()
        for solver in ("fast", "cvxpy")
    )
    assert not reference[:, :6].any()
    expected = objective(FACES, reference, 10.0, lambda_e)
    assert objective(FACES, fast, 10.0, lambda_e) == pytest.approx(expected, rel=1e-6)


@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(2, 60), st.integers(1, 30)),
    lambda_z=st.sampled_from([0.1, 3.0, 200.0]),
    lambda_e=st.sampled_from([None, 0.05, 1.0, 30.0]),
)
def test_a_dual_point_certifies_the_optimum(seed, shape, lambda_z, lambda_e):
    X = np.random.default_rng(seed).normal(size=shape).round(1)
    codes = sparse_code(X, lambda_z=lambda_z, lambda_e=lambda_e).toarray()
    bound = np.inf if lambda_e is None else lambda_e
    duals = np.clip(2 * lambda_z * (X - codes.T @ X), -bound, bound)
    pulls = abs(duals @ X.T) * (1 - np.eye(len(X)))
    duals /= np.maximum(1, pulls.max(axis=1, keepdims=True))
    lower = (duals * X).sum() - (duals**2).sum() / (4 * lambda_z)
    assert objective(X, codes, lambda_z, lambda_e) == pytest.approx(lower, rel=1e-6, abs=1e-9)


def test_threads_change_no_bit():
    X = RNG.normal(size=(300, 40))
    one, four = (sparse_code(X, lambda_z=1.0, lambda_e=1.0, n_jobs=n) for n in (1, 4))
    assert (one != four).nnz == 0


def test_too_many_items_are_refused():
    with pytest.raises(ValueError, match="at most 40,000 items"):
        sparse_code(np.zeros((40_001, 1)))
