"""A view's table as pandas parses it, before any column is given a role."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
import pandas as pd

from pairclust.core.names import find_name
from pairclust.files.number_cells import is_word
from pairclust.files.source import Source
from pairclust.files.tables import as_text

# Before pandas 3.1 the default parser may be off in the last digit.
_IS_OLD = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT = {"float_precision": "round_trip"} if _IS_OLD else {}


@dataclass
class Sheet:
    source: Source
    names: list[str]
    values: pd.DataFrame
    """Indexed by line, with columns numbered from 0. A column of clean numbers is numeric."""
    read_text: Callable[[list[int]], pd.DataFrame]
    passed_over: list[str] = field(default_factory=list)

    def cells(self, columns: Sequence[int]) -> pd.DataFrame:
        """Those columns as they are spelt in the file."""
        table = as_text(self.read_text(list(columns)).loc[self.values.index, list(columns)])
        table.attrs = self.values.attrs
        return table

    def label(self, column: int) -> str:
        return self.names[column] or f"Unnamed: {column}"  # As pandas calls it.

    def find(self, name: str) -> list[int]:
        labels = [self.label(column) for column in self.values]
        found = find_name(name, labels)
        return [column for column, label in zip(self.values, labels, strict=True) if label == found]

    def is_numeric(self, column: int) -> bool:
        return column in self._numeric

    @cached_property
    def _numeric(self) -> set[int]:
        return {column for column, dtype in self.values.dtypes.items() if dtype.kind in "biuf"}

    def is_text(self, column: int, share: float = 0.5) -> bool:
        """Largely words, as opposed to numbers with gaps or typing errors."""
        if self.is_numeric(column):
            return False
        cells = [str(cell).strip() for cell in self.values[column].dropna().iloc[:1000]]
        return sum(map(is_word, cells)) > share * len(cells)


def parquet_sheet(source: Source) -> Sheet:
    """A column of equally long lists, such as embeddings, becomes one column an entry."""
    names, columns = [], []
    for name, column in source.frame().items():
        if column.dtype == object and any(isinstance(cell, np.ndarray) for cell in column):
            if len({np.shape(cell) for cell in column}) > 1:
                raise ValueError(f"{source}: the lists in column {name} differ in length")
            columns.append(pd.DataFrame(np.stack(column.tolist())))
        else:
            columns.append(column.to_frame())
        names += [str(name)] * columns[-1].shape[1]
    values = pd.concat(columns or [pd.DataFrame()], axis=1, ignore_index=True)
    values.index = pd.RangeIndex(1, len(values) + 1)
    return Sheet(source, names, values, lambda columns: values[columns])


def text_sheet(
    source: Source, separator: str, decimal: str, names: list[str], lines_above: int, titles: int
) -> Sheet:
    values = source.table(separator, lines_above, len(names), decimal=decimal, **_EXACT)
    used = values.notna().any()
    values = values[[column for column, name in enumerate(names) if name or used[column]]]
    values.attrs = {"separator": separator, "decimal": decimal}
    empty = values.index[-1] - values.index[0] + 1 - len(values) if len(values) else 0
    counts = {"title line": titles, "empty row": empty}
    passed_over = [f"{n:,} {what}{'s' * int(n > 1)}" for what, n in counts.items() if n]
    read_text = partial(source.columns, separator, lines_above, len(names), dtype=object)
    return Sheet(source, names, values, read_text, passed_over)
