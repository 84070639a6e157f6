"""What each cluster is like: its typical items, and the columns and words that set it apart."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from pairclust.constraints.pairs import membership
from pairclust.core.types import FloatArray, IntArray
from pairclust.files.items import Items, category_codes
from pairclust.files.views import Block

_SAMPLE = 2000
_NOTABLE = 0.5
"""The least gap between a cluster's mean and the other items', in standard deviations."""
_MOST_TOLD = 3
_MOST_WORDS = 5


def comparable(view: Any, clusters: IntArray) -> Any:
    """The rows as they are or with columns of one scale, whichever shows the clusters better.

    ``clusters`` may cover only the first rows, which then set the scale.
    """
    if sparse.issparse(view):
        return normalize(view)
    sample = np.random.default_rng(0).permutation(len(clusters))[:_SAMPLE]
    centred = view - view[sample].mean(axis=0)
    centred /= np.abs(centred[sample]).max() or 1
    is_indicator = np.isin(view[sample], (0, 1)).all(axis=0)  # A rare category is no outlier.
    spread = np.where(is_indicator, np.ptp(centred, axis=0), centred[sample].std(axis=0))
    scales = np.where(spread > 1e-12, spread, 1), np.ones(len(spread))
    centred /= max(scales, key=lambda scale: _agreement(centred[sample] / scale, clusters[sample]))
    centred /= np.sqrt(centred[sample].var(axis=0).sum()) or 1
    return centred


def typical_items(spaces: Sequence[Any], members: IntArray, doubtful: IntArray) -> IntArray:
    """The members nearest to their mean, but for those in doubt."""
    distances = np.zeros(len(members))
    for space in spaces:
        rows = space[members]
        distances += (rows * rows).sum(axis=1) - 2 * rows @ rows.mean(axis=0)
    return members[np.lexsort((distances.round(12), doubtful[members]))[:_MOST_TOLD]]


def telling_features(items: Items, groups: Sequence[IntArray]) -> list[list[str]]:
    """For each group of items, phrases such as "price 12.5 (others 3.1)", the strongest first."""
    found: list[list[tuple[float, str]]] = [[] for _ in groups]
    for file, blocks in zip(items.files, items.blocks, strict=True):
        where = f" of {Path(file.path).name}" * (len(items.files) > 1)
        for block in blocks:
            for group, gap, phrase in _phrases(block, groups, where):
                found[group].append((-round(gap, 9), phrase))
    return [[phrase for _, phrase in sorted(each)[:_MOST_TOLD]] for each in found]


def _phrases(block: Block, groups: Sequence[IntArray], where: str) -> Iterator[Any]:
    if block.kind == "numbers":
        for group, (gaps, inside, outside) in enumerate(_contrasts(block.values, groups)):
            for j in np.argsort(-abs(gaps))[: min(_MOST_TOLD, np.sum(abs(gaps) >= _NOTABLE))]:
                name = block.names[j] if block.names else str(j)
                name = f"column {name}{where}" if name.isdecimal() else name
                places = max(0, 1 - int(np.floor(np.log10(abs(inside[j] - outside[j])))))
                means = f"{inside[j]:z.{places}f} (others {outside[j]:z.{places}f})"
                yield group, abs(gaps[j]), f"{name}: {means}"
    elif block.kind == "categories":
        for name, cells in zip(block.names, block.values.T, strict=True):
            codes, values = category_codes(cells)
            contrasts = _contrasts(membership(codes, len(values)), groups)
            for group, (gaps, inside, _) in enumerate(contrasts):
                if gaps[j := inside.argmax()] >= _NOTABLE and inside[j] >= 0.5:
                    yield group, gaps[j], f"{name}={values[j]} {inside[j]:.0%}"
    elif block.kind == "text":
        counter = CountVectorizer(binary=True, stop_words="english")
        # The added word keeps the vocabulary from being empty; every text has it, so it tells none.
        counts = counter.fit_transform(" ".join([*row, "_" * 2]) for row in block.values)
        words = counter.get_feature_names_out()
        for group, (gaps, inside, _) in enumerate(_contrasts(sparse.csr_array(counts), groups)):
            best = np.argsort(-gaps * np.sqrt(inside), kind="stable")[:_MOST_WORDS]
            if telling := " ".join(words[best[gaps[best] > 0]]):
                yield group, np.inf, f"words: {telling}"


def _contrasts(rows: Any, groups: Sequence[IntArray]) -> Iterator[tuple[FloatArray, ...]]:
    """Each group's gap from the others in standard deviations, its means, and theirs."""
    total, n = _sums(rows)
    centre = total / n.clip(1)
    variance = _sums(rows**2)[0] / n - centre**2 if sparse.issparse(rows) else np.nanvar(rows, 0)
    spread = np.sqrt(np.where(variance > (1e-12 * centre) ** 2, variance, np.inf))
    for part, m in (_sums(rows[group]) for group in groups):
        inside, outside = part / m.clip(1), (total - part) / (n - m).clip(1)
        yield (inside - outside) / spread * ((m > 0) & (m < n)), inside, outside


def _sums(rows: Any) -> tuple[FloatArray, IntArray]:
    """Each column's sum, and the number of values that it has."""
    if sparse.issparse(rows):
        return np.nan_to_num(rows.sum(axis=0)), np.array(rows.shape[0])
    return np.nansum(rows, axis=0), np.isfinite(rows).sum(axis=0)


def _agreement(rows: FloatArray, clusters: IntArray) -> float:
    """The share of the rows that are nearest to their own cluster's mean."""
    _, numbers, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    means = membership(numbers, len(sizes)).T @ rows / sizes[:, None]
    return float(np.mean(((means**2).sum(axis=1) - 2 * rows @ means.T).argmin(axis=1) == numbers))
