"""Array aliases."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating[Any]]
IntArray = NDArray[np.integer[Any]]
BoolArray = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Kind = Literal["must", "cannot"]
Seed = int | np.random.Generator | np.random.RandomState | None
