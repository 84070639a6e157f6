"""Array aliases."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

# NumPy's stubs lose the precision in most arithmetic, so these two tell the reader, not mypy.
FloatArray = NDArray[Any]
IntArray = NDArray[Any]
BoolArray = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Kind = Literal["must", "cannot"]
Seed = int | np.random.Generator | np.random.RandomState | None
