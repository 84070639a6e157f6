"""From a view to the similarity graph of Cao's eq. (6)."""

import numpy as np
from scipy import sparse

from pairclust.constraints.links import Constraints
from pairclust.core.types import FloatArray
from pairclust.graphs.sparse_coding import code_dictionary
from pairclust.graphs.sparse_coding.dictionary import Dictionary
from pairclust.graphs.sparse_coding.outliers import outlier_codes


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
