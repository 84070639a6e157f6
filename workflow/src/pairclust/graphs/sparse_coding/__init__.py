"""Constrained sparse subspace representation: Cao's eq. (5)."""

import warnings
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from pairclust.constraints.links import Constraints
from pairclust.core.settings import check_choice, check_number
from pairclust.core.threads import parallel_map
from pairclust.graphs.sparse_coding.dictionary import Dictionary
from pairclust.graphs.sparse_coding.kernel import Code, Problem, code_items
from pairclust.graphs.sparse_coding.reference import reference_codes

SOLVERS = ("fast", "cvxpy")
RELATIVE_GAP = 1e-7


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
    problem = Problem(dictionary.rows, columns, gram, precision, longest, t, delta, RELATIVE_GAP)

    def code_batch(items: slice) -> list[Code]:
        barred = dictionary.barred(items)
        starts, others = barred.indptr.astype(np.int64), barred.indices.astype(np.int64)
        return code_items(problem, items.start, starts, others)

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
