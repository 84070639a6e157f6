"""A data set's views, worked out from its faces."""

from functools import cache

from pairclust.core.types import FloatArray
from pairclust.faces.descriptors import of_unit_length, raw_descriptors, reduced
from pairclust.papers.cao2015.arms import View
from pairclust.papers.cao2015.data.face_set import FaceSet


class Describer:
    """Call it with a view for all faces' rows. Views that differ in length alone share a PCA."""

    def __init__(self, faces: FaceSet) -> None:
        self._faces = faces
        self._raw, self._reduced = cache(self._measure), cache(self._reduce)

    def __call__(self, view: View) -> FloatArray:
        if view.form is None:
            return self._raw(view.gabor_response or "magnitude")[view.name]
        rows = self._reduced(view._replace(form=view.form._replace(unit_length=False)))
        return of_unit_length(rows) if view.form.unit_length else rows

    def _measure(self, response: str) -> dict[str, FloatArray]:
        faces = self._faces
        return faces.views or raw_descriptors(faces.images, faces.intensity_shape, response)

    def _reduce(self, view: View) -> FloatArray:
        assert view.form is not None
        return reduced(view.name, self(view._replace(form=None)), **view.form._asdict())
