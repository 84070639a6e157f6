"""Constrained sparse subspace representation, Cao's eq. (5), and its graph, eq. (6)."""

import warnings
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse

from pairclust.constraints.blocks import LinkMatrix
from pairclust.constraints.links import Constraints, known_blocks
from pairclust.core.settings import check_choice, check_number
from pairclust.core.threads import parallel_map, progress, row_blocks
from pairclust.core.types import FloatArray
from pairclust.graphs.sparse_solver import Code, Lasso, code_items

MAX_ITEMS = 40_000
"""The Gram matrix then takes 6.4 GB."""
_DOUBLE_PRECISION_ITEMS = 8_000
_TILE = 500
_ITEMS_AT_ONCE = 128
SOLVERS = ("fast", "cvxpy")
RELATIVE_GAP = 1e-7
_MAX_ADMM_ITEMS = 5_000
_ADMM_STEPS = 150
"""The authors' cap, which ends most runs: the result is near the optimum, not certified."""
_ADMM_TOLERANCE = 2e-4
_NEGLIGIBLE = 1e-8


class Dictionary:
    """The items' inner products, and who may code whom.

    A large Gram matrix is kept in single precision, which the solver allows for.
    """

    def __init__(self, rows: FloatArray, links: Constraints, n_jobs: int | None = None) -> None:
        if len(rows) > MAX_ITEMS:
            raise ValueError(
                f"sparse coding holds an n x n Gram matrix and takes at most {MAX_ITEMS:,} items, "
                f"not {len(rows):,}; use ConstrainedSpectral, whose graph is sparse"
            )
        self.rows = np.require(rows, np.float64, ["C", "W"])
        self.n_jobs = n_jobs
        self.batches = row_blocks(len(rows), _ITEMS_AT_ONCE)
        self._dtype = np.float64 if len(rows) <= _DOUBLE_PRECISION_ITEMS else np.float32
        blocks = known_blocks(links)
        either = blocks.matrix("must").between + blocks.matrix("cannot").between
        self._linked = LinkMatrix(blocks.labels, either)

    def barred(self, items: slice) -> sparse.csr_array:
        """For these items, the others that a link of either kind ties them to (eq. 2)."""
        return self._linked.rows(items)

    def allowed(self, items: slice) -> np.ndarray:
        """For these items, a mask of the others that may code them."""
        mask = self.barred(items).toarray() == 0
        np.fill_diagonal(mask[:, items], False)
        return mask

    @cached_property
    def gram(self) -> FloatArray:
        rows = self.rows
        gram = np.empty((len(rows), len(rows)), self._dtype)

        def fill(tile: tuple[slice, slice]) -> None:
            down, across = tile
            product = rows[down] @ rows[across].T
            gram[down, across], gram[across, down] = product, product.T

        spans = row_blocks(len(rows), _TILE)
        tiles = [(down, across) for i, down in enumerate(spans) for across in spans[i:]]
        parallel_map(fill, tiles, n_jobs=self.n_jobs, description="inner products")
        return gram

    def columns(self, needed: bool) -> FloatArray:
        """The transpose, as precise as the Gram matrix; empty unless it is needed."""
        return np.array(self.rows.T[: None if needed else 0], self._dtype, order="C")

    def coherence(self) -> float:
        """mu_z: the least, over items, of the largest inner product with an allowed item."""
        return self._least_largest(self.gram)

    def mass(self) -> float:
        """mu_e: the least, over items, of the largest l1 norm of an allowed item."""
        norms = np.concatenate([abs(self.rows[items]).sum(axis=1) for items in self.batches])
        return self._least_largest(np.broadcast_to(norms, (len(norms), len(norms))))

    def _least_largest(self, values: FloatArray) -> float:
        """Items that nothing can code are left out, or the weights would be infinite."""
        largest = np.concatenate(
            [(abs(values[items]) * self.allowed(items)).max(axis=1) for items in self.batches]
        )
        real = largest[largest > 1e-9 * largest.max()]
        return float(real.min()) if len(real) else 1.0


def sparse_code(
    X: ArrayLike,
    constraints: Constraints | None = None,
    *,
    lambda_z: float = 10.0,
    lambda_e: float | None = None,
    solver: str = "fast",
    n_jobs: int | None = None,
) -> sparse.csc_array:
    """Write each row of ``X``, as given, as a sparse combination of the others.

    Minimises ``|A|_1 + lambda_e |E|_1 + lambda_z |Z|_F^2`` with ``X' = X'A + E + Z``, where A is
    zero on the diagonal and on every linked pair. Column i of A codes item i. ``lambda_e=None``
    drops E. The fast solver proves each column within 1e-7 of its optimum, relatively, by a
    duality gap, and warns if it cannot; ``solver="cvxpy"`` is the slow reference.
    """
    from sklearn.utils import check_array

    rows = check_array(X, dtype=np.float64, input_name="X")
    links = Constraints(len(rows)) if constraints is None else constraints
    if links.n_items != len(rows):
        raise ValueError(f"the constraints are on {links.n_items} items, but X has {len(rows)}")
    return code_dictionary(Dictionary(rows, links, n_jobs), lambda_z, lambda_e, solver)


def code_dictionary(
    dictionary: Dictionary, lambda_z: float, lambda_e: float | None, solver: str = "fast"
) -> sparse.csc_array:
    check_choice("solver", solver, SOLVERS)
    check_number("lambda_z", lambda_z, positive=True)
    if lambda_e is not None:
        check_number("lambda_e", lambda_e, positive=True)
    if solver == "cvxpy":
        return reference_codes(dictionary, lambda_z, lambda_e)
    t = 1 / (2 * float(lambda_z))
    delta = np.inf if lambda_e is None else float(lambda_e) * t
    gram, columns = dictionary.gram, dictionary.columns(needed=lambda_e is not None)
    precision, longest = float(np.finfo(gram.dtype).eps), float(np.sqrt(gram.diagonal().max()))
    lasso = Lasso(dictionary.rows, columns, gram, precision, longest, t, delta, RELATIVE_GAP)

    def code_batch(items: slice) -> list[Code]:
        barred = dictionary.barred(items)
        starts, others = barred.indptr.astype(np.int64), barred.indices.astype(np.int64)
        return code_items(lasso, items.start, starts, others)

    parts = parallel_map(
        code_batch, dictionary.batches, n_jobs=dictionary.n_jobs, description="sparse coding"
    )
    supports, values, gaps = zip(*chain(*parts), strict=True)
    if not np.max(gaps) <= RELATIVE_GAP:
        from sklearn.exceptions import ConvergenceWarning

        warnings.warn(
            f"sparse coding left a relative duality gap of up to {np.max(gaps):.1e}; "
            "scale the rows to unit length or lower lambda_z",
            ConvergenceWarning,
            stacklevel=3,
        )
    entries = np.concatenate(values), np.concatenate(supports), np.cumsum([0, *map(len, values)])
    codes = sparse.csc_array(entries, shape=gram.shape)
    codes.sort_indices()
    return codes


def subspace_graph(
    view: FloatArray,
    links: Constraints,
    *,
    alpha_z: float | None = 5.0,
    alpha_e: float | None = 20.0,
    centre: bool = True,
    rescale: bool = True,
    solver: str = "fast",
    n_jobs: int | None = None,
) -> sparse.csr_array:
    """Code the rows, centred and scaled to length 1, with weights set from the data.

    ``alpha_e=None`` drops E. ``alpha_z=None`` drops Z. That, or ``rescale=False``, leaves the
    rows' lengths as they are.
    """
    rows = view - view.mean(axis=0) if centre else view.copy()
    if alpha_z is None:
        if alpha_e is None:
            raise ValueError("alpha_z and alpha_e cannot both be None")
        return code_affinity(outlier_codes(Dictionary(rows, links, n_jobs), alpha_e))
    if rescale:
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        rows /= np.where(lengths > 1e-12 * lengths.max(), lengths, np.inf)
    dictionary = Dictionary(rows, links, n_jobs)
    lambda_z = alpha_z / (2 * dictionary.coherence())
    lambda_e = None if alpha_e is None else alpha_e / dictionary.mass()
    return code_affinity(code_dictionary(dictionary, lambda_z, lambda_e, solver))


def code_affinity(codes: sparse.csc_array) -> sparse.csr_array:
    """|A| + |A|', after dividing each column by its largest magnitude."""
    weights = abs(codes)
    peaks = weights.max(axis=0).toarray().ravel()
    weights.data /= np.repeat(peaks, np.diff(weights.indptr))
    return sparse.csr_array(weights + weights.T)


def outlier_codes(
    dictionary: Dictionary, alpha: float, iterations: int = _ADMM_STEPS
) -> sparse.csc_array:
    """ADMM for ``|A|_1 + lambda_e |E|_1`` with ``X' = X'A + E`` and lambda_e = alpha / mu_e.

    This is what Elhamifar and Vidal (2013) use for faces. E counts as coefficients on the scaled
    identity. Its block of the linear system is diagonal and is eliminated, which leaves one n x n
    inverse. Row i of each matrix here belongs to item i.
    """
    n_items = len(dictionary.rows)
    if n_items > _MAX_ADMM_ITEMS:
        raise ValueError(
            f"coding without Z holds n x n matrices and takes at most {_MAX_ADMM_ITEMS:,} items, "
            f"not {n_items:,}; give alpha_z, or use ConstrainedSpectral"
        )
    allowed = dictionary.allowed(slice(0, n_items))
    unit = dictionary.mass() / alpha
    peaks = np.maximum(
        (abs(dictionary.gram) * allowed).max(axis=1), unit * abs(dictionary.rows).max(axis=1)
    )
    # Dividing by the root of the smallest peak makes both of ADMM's penalties equal to alpha.
    scale = np.sqrt(peaks[peaks > 0].min()) if peaks.any() else 1.0
    rows, unit = (dictionary.rows / scale).astype(np.float32), float(unit / scale)
    share = 1 / (1 + unit**2)
    system = np.eye(n_items) + share / scale**2 * dictionary.gram
    inverse = linalg.inv(system).astype(np.float32)
    codes, code_duals = np.zeros((2, n_items, n_items), np.float32)
    errors, error_duals, fit_duals = np.zeros((3, *rows.shape), np.float32)
    for _ in progress(range(iterations), "sparse coding"):
        free_errors = errors - error_duals
        target = rows + fit_duals - unit * free_errors
        free_codes = (share * (target @ rows.T) + codes - code_duals) @ inverse
        left = share * (target - free_codes @ rows)
        free_errors += unit * left
        misfit, fit_duals = left - fit_duals, left
        codes, code_duals = _shrunk(free_codes + code_duals, 1 / alpha, allowed)
        errors, error_duals = _shrunk(free_errors + error_duals, 1 / alpha)
        if abs(free_codes - codes).max() < _ADMM_TOLERANCE > abs(misfit).max():
            break
    return sparse.csc_array(codes.T, dtype=np.float64)


def _shrunk(
    values: FloatArray, threshold: float, allowed: np.ndarray | None = None
) -> tuple[FloatArray, FloatArray]:
    """The soft-thresholded values, and what was taken off them."""
    taken = np.clip(values, -threshold, threshold)
    if allowed is not None:
        taken = np.where(allowed, taken, values)
    return values - taken, taken


def reference_codes(
    dictionary: Dictionary, lambda_z: float, lambda_e: float | None
) -> sparse.csc_array:
    """Eq. (5) handed to cvxpy as it is printed."""
    import cvxpy as cp  # A second of start-up that the fast solver does without.

    rows = dictionary.rows
    codes = np.zeros((len(rows), len(rows)))
    for item in progress(range(len(rows)), "sparse coding (cvxpy)"):
        others = np.flatnonzero(dictionary.allowed(slice(item, item + 1)))
        if len(others) == 0:
            continue
        a, e, z = (cp.Variable(size) for size in (len(others), rows.shape[1], rows.shape[1]))
        cost, fit = cp.norm1(a) + lambda_z * cp.sum_squares(z), rows[others].T @ a + z
        if lambda_e is not None:
            cost, fit = cost + lambda_e * cp.norm1(e), fit + e
        problem = cp.Problem(cp.Minimize(cost), [fit == rows[item]])
        problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-10, tol_gap_rel=1e-10, max_threads=1)
        if a.value is None:
            raise ValueError(f"cvxpy could not code item {item}: {problem.status}")
        codes[others, item] = a.value
    # An interior-point method leaves dust where the optimum is zero.
    return sparse.csc_array(np.where(abs(codes) > _NEGLIGIBLE, codes, 0.0))
