"""Stored descriptors, read as they are needed."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pairclust.core.types import FloatArray, IntArray
from pairclust.faces.views import VIEWS
from pairclust.papers.cao2015.arms import CONCATENATED


class Features:
    """Each file holds the three views and is named for their form, as in ``centred.npz``."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = {Path(file).stem: file for file in files}
        self._views: dict[tuple[str, str], FloatArray] = {}

    def rows(self, form: str, view: str, indices: IntArray) -> FloatArray:
        if view == CONCATENATED:
            return np.hstack([self.rows(form, part, indices) for part in VIEWS])
        if (form, view) not in self._views:
            with np.load(self._files[form]) as stored:
                self._views[form, view] = stored[view]
        return self._views[form, view][indices].astype(np.float64)
