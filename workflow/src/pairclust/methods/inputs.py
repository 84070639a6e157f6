"""Checks on an estimator's data."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags
from sklearn.utils.validation import check_array, validate_data


def is_view_list(X: Any) -> bool:
    """Only a list of 2-D arrays means several views; a list of rows is one view."""
    return isinstance(X, list | tuple) and len(X) > 0 and all(np.ndim(part) == 2 for part in X)


def checked_views(
    estimator: BaseEstimator, X: Any, *, multi_view: bool, precomputed: bool, reset: bool = True
) -> list[Any]:
    """``X`` as a list of finite float64 views of equal length, or of affinities."""
    takes_sparse = get_tags(estimator).input_tags.sparse
    options = {"dtype": np.float64, "accept_sparse": "csr" if takes_sparse else False}
    if not is_view_list(X):
        views = [validate_data(estimator, X, reset=reset, **options)]
    elif not multi_view:
        raise ValueError(
            f"{type(estimator).__name__} takes one view, a 2-D array, but got a list of {len(X)}; "
            "use CMVFC or ConstrainedSpectral for several views"
        )
    else:
        views = [check_array(v, input_name=f"view {i}", **options) for i, v in enumerate(X)]
        lengths = [view.shape[0] for view in views]
        if len(set(lengths)) > 1:
            raise ValueError(f"every view needs one row an item, but they have {lengths} rows")
        if reset:
            estimator.n_features_in_ = sum(view.shape[1] for view in views)
    _check_column_names(estimator, X if is_view_list(X) else [X], reset)
    return [_checked_affinity(view) for view in views] if precomputed else views


def _check_column_names(estimator: BaseEstimator, views: Any, reset: bool) -> None:
    """scikit-learn checks this for one view only, and only for names that are all text."""
    names = [list(view.columns) if hasattr(view, "columns") else None for view in views]
    if reset:
        estimator._column_names = names
    for view, (now, fitted) in enumerate(zip(names, estimator._column_names, strict=False)):
        if now and fitted and now != fitted:
            raise ValueError(f"view {view} needs the columns that it had in fit, in that order")


def _checked_affinity(affinity: Any) -> Any:
    if affinity.shape[0] != affinity.shape[1]:
        raise ValueError(f"a precomputed affinity must be square, not {affinity.shape}")
    if affinity.min() < 0:
        raise ValueError("a precomputed affinity must have no negative entry")
    if abs(affinity - affinity.T).max() > 1e-6 * affinity.max():
        raise ValueError("a precomputed affinity must be symmetric; pass W + W.T")
    return sparse.csr_array(affinity) if sparse.issparse(affinity) else affinity
