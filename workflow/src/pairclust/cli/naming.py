"""What the clusters are called: by their labels, as in an earlier result, or by number."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

import pandas as pd
from scipy.optimize import linear_sum_assignment

Names = Sequence[str | None]
NOISE = -1


def cluster_names(
    clusters: Sequence[int], labels: Names | None = None, earlier: Names | None = None
) -> dict[int, int | str]:
    """A different name for each cluster. All three arguments have one entry an item."""
    numbers = sorted({int(cluster) for cluster in clusters})
    if labels is None and earlier is None:
        return {cluster: cluster for cluster in numbers}
    names = {NOISE: str(NOISE)} if NOISE in numbers else {}
    held = _overlaps(clusters, labels or (), names, set())
    names |= _matched(held)
    taken = {*(labels or ()), *names.values()}
    for (cluster, label), _ in held.most_common():  # Only if a label's items were split.
        if cluster not in names:
            names[cluster] = next(n for i in count(2) if (n := f"{label} ({i})") not in taken)
            taken.add(names[cluster])
    names |= _matched(_overlaps(clusters, earlier or (), names, taken))
    taken |= set(earlier or ())
    unused = (str(number) for number in count() if str(number) not in taken)
    return {cluster: names.get(cluster) or next(unused) for cluster in numbers}


def _overlaps(
    clusters: Sequence[int], given: Names, named: dict[int, str], taken: set[str | None]
) -> Counter[tuple[int, str]]:
    return Counter(
        (int(cluster), name)
        for cluster, name in zip(clusters, given, strict=False)
        if name is not None and cluster not in named and name not in taken
    )


def _matched(overlaps: Counter[tuple[int, str]]) -> dict[int, str]:
    """The one-to-one naming under which most items keep their name."""
    if not overlaps:
        return {}
    shared = pd.Series(overlaps).unstack(fill_value=0).sort_index().sort_index(axis=1)
    chosen = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    return {int(shared.index[i]): shared.columns[j] for i, j in chosen if shared.iat[i, j]}
