"""Running the chosen method, and saying what it cannot use."""

import argparse
import warnings
from typing import Any

import numpy as np
from scipy import sparse

from pairclust.cli.supervision import Supervision
from pairclust.constraints.errors import DoubtfulPairs, InconsistentConstraints
from pairclust.constraints.links import listed_votes, rules_and_votes
from pairclust.core.types import IntArray
from pairclust.files.items import Items
from pairclust.files.links import in_own_ids
from pairclust.methods.catalogue import BUILT_IN, Method

_DEFAULT = next(iter(BUILT_IN))


def build_model(method: Method, args: argparse.Namespace) -> Any:
    settings = dict(args.set)
    if args.k is None and not method.finds_k:
        finders = " and ".join(name for name, other in BUILT_IN.items() if other.finds_k)
        raise ValueError(f"{method.name} needs -k; {finders} can estimate it")
    if args.seed < 0:
        raise ValueError(f"--seed must be 0 or more, not {args.seed}")
    if args.views[1:] and not method.several_views:
        several = " or ".join(name for name, other in BUILT_IN.items() if other.several_views)
        raise ValueError(f"{method.name} takes one view; for several, use {several}")
    if method.takes("error_rate") and args.error_rate is not None:
        settings["error_rate"] = args.error_rate
    elif args.error_rate:
        raise ValueError(
            f"{method.name} cannot use --error-rate, as it takes every pair as true; {_DEFAULT} can"
        )
    if args.k and not method.takes("n_clusters"):
        warnings.warn(f"{method.name} takes no n_clusters, so -k is not used", stacklevel=2)
    return method.build(args.k, args.seed, settings)


def fit_model(method: Method, model: Any, items: Items, known: Supervision) -> IntArray:
    views, votes = items.views, listed_votes(known.pairs)
    if not method.own and any(map(sparse.issparse, views)):
        from sklearn.utils import get_tags

        if not get_tags(model).input_tags.sparse:
            raise ValueError(f"{method.name} cannot use a sparse matrix; {_DEFAULT} can")
    if views[1:] and not method.several_views:  # The columns and embeddings of one file.
        views = [np.hstack(views)]
    if known.source and not method.uses_pairs:
        warnings.warn(
            f"{method.name} takes no pairs, so it ran without {known.source}", stacklevel=2
        )
    elif method.own and not method.takes("error_rate") and votes.uncertain.any():
        warnings.warn(
            f"{method.name} takes no error_rate, and may ignore the confidences", stacklevel=2
        )
    rate = getattr(model, "error_rate", 0)
    try:
        if method.own or not method.takes("error_rate"):
            rules_and_votes(known.links, rate)[0].propagate()  # Only to find a contradiction.
        with warnings.catch_warnings(action="ignore", category=DoubtfulPairs):  # See the report.
            return method.fit(model, views if views[1:] else views[0], known.links)
    except InconsistentConstraints as error:
        if not error.chain:
            raise
        advice = not rate and bool(votes.unrated.any())
        raise in_own_ids(error, items.ids, known.source, advice) from None
