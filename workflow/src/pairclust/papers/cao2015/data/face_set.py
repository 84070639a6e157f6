"""The faces of one data set, as every loader returns them."""

from dataclasses import dataclass, field

from pairclust.core.types import FloatArray, IntArray, Pixels

NOT_A_FACE = -1
OTHER_PERSON = -2


@dataclass(frozen=True)
class FaceSet:
    """One entry a face, in every array."""

    images: Pixels
    """Crops of one size: grey (n, height, width) or RGB (n, height, width, 3)."""
    labels: IntArray
    """An index into ``people``, or ``NOT_A_FACE``, or ``OTHER_PERSON`` outside the main cast."""
    people: tuple[str, ...]
    tracks: IntArray
    frames: IntArray | None = None
    intensity_shape: tuple[int, int] = (50, 50)
    """Height and width of the intensity descriptor."""
    recut: tuple[int, int] | None = None
    """For still photographs: (tracks a person, faces a track), cut anew in each repetition."""
    views: dict[str, FloatArray] = field(default_factory=dict)
    """Descriptors that came with the data, by the names in ``VIEWS``; else they are computed."""
