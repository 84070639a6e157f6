"""Joint alignment without landmarks: congealing and funnelling (Huang et al. 2007).

A face is a square of ``SIDE`` pixels with the detector's box in its central ``INNER``. Its pose
(x, y, angle, log scale) says where in that square each point of the aligned face lies.
"""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
from sklearn.cluster import KMeans

from pairclust.core.jit import compiled
from pairclust.core.seeds import draw_seed
from pairclust.core.threads import parallel_map, serial_libraries
from pairclust.core.types import FloatArray, Pixels
from pairclust.faces.descriptors import grey_faces

SIDE, INNER = 150, 100

_CENTRE = (SIDE - 1) / 2
_POINTS = 6000
_TEXTURES = 12
_ORIENTATIONS = 8
_CELL = 4
_KMEANS_SAMPLE = 20_000
_STEPS = np.array([1.0, 1.0, np.radians(1.0), 0.02])
_MOST_ROUNDS = 100
_LEAST_GAIN = 0.5


class Funnel:
    """The distribution fields that some faces passed through while they were congealed."""

    def __init__(self, faces: Sequence[Pixels], rng: np.random.Generator) -> None:
        chosen = np.sort(rng.choice(INNER * INNER, _POINTS, replace=False))
        self._points = np.column_stack([chosen % INNER, chosen // INNER]) - (INNER - 1) / 2
        self._learn_textures(faces, rng)
        maps = parallel_map(self._memberships, faces)
        poses = np.zeros((len(faces), 4))
        self._fields = [self._field(maps, poses)]
        self._steps = _STEPS * rng.uniform(0.5, 1.5, (_MOST_ROUNDS + 1, 4))
        for steps in self._steps[:-1]:
            self._improve_all(maps, poses, steps)
            poses[:, 3] -= poses[:, 3].mean()  # Or every face would zoom onto a flat patch.
            self._fields.append(self._field(maps, poses))
            if _entropy(self._fields[-2]) - _entropy(self._fields[-1]) <= _LEAST_GAIN:
                break

    def pose(self, face: Pixels) -> FloatArray:
        memberships, pose = self._memberships(face), np.zeros(4)
        for field, steps in zip(self._fields, self._steps, strict=False):
            _improve(self._points, field, steps, memberships, pose)
        return pose

    def align(self, face: Pixels) -> Pixels:
        """The aligned central part, of ``INNER`` pixels a side."""
        x, y, angle, log_scale = self.pose(face)
        cos, sin = np.exp(log_scale) * np.cos(angle), np.exp(log_scale) * np.sin(angle)
        turn = np.array([[cos, -sin], [sin, cos]])
        shift = _CENTRE + np.array([x, y]) - turn.sum(axis=1) * (INNER - 1) / 2
        aligned = cv2.warpAffine(
            face,
            np.column_stack([turn, shift]),
            (INNER, INNER),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(aligned, np.uint8)

    def _improve_all(self, maps: Sequence[Pixels], poses: FloatArray, steps: FloatArray) -> None:
        def improve(face: int) -> None:
            _improve(self._points, self._fields[-1], steps, maps[face], poses[face])

        parallel_map(improve, range(len(maps)))

    def _learn_textures(self, faces: Sequence[Pixels], rng: np.random.Generator) -> None:
        each = min(_KMEANS_SAMPLE // len(faces), _POINTS)
        x, y = (self._points + _CENTRE).astype(int).T
        sample = np.concatenate(
            [_gradients(face)[rng.choice(y * SIDE + x, each, replace=False)] for face in faces]
        )
        with serial_libraries():
            model = KMeans(_TEXTURES, n_init=1, random_state=draw_seed(rng)).fit(sample)
        self._centres = model.cluster_centers_
        distances = ((sample - self._centres[model.labels_]) ** 2).sum(axis=1)
        sums = np.bincount(model.labels_, distances, _TEXTURES)
        counts = np.maximum(np.bincount(model.labels_, minlength=_TEXTURES), 1)
        self._spreads = np.maximum(sums / counts, 1e-3).astype(np.float32)

    def _memberships(self, face: Pixels) -> Pixels:
        """How much each pixel belongs to each texture, in 255ths."""
        pixels = _gradients(face)
        distances = (self._centres**2).sum(axis=1)[:, None] - 2 * self._centres @ pixels.T
        distances += np.einsum("ij,ij->i", pixels, pixels)
        logs = -(distances / self._spreads[:, None] + np.log(self._spreads)[:, None]) / 2
        weights = np.exp(np.maximum(logs - logs.max(axis=0), -20))
        shares = np.rint(255 * weights / weights.sum(axis=0))
        return np.ascontiguousarray(shares.T, dtype=np.uint8)

    def _field(self, maps: Sequence[Pixels], poses: FloatArray) -> FloatArray:
        total = np.zeros((_POINTS, _TEXTURES), np.int32)
        for memberships, pose in zip(maps, poses, strict=True):
            total += memberships.take(_pixels_at(self._points, pose), axis=0)
        return ((0.1 + total / 255) / (len(maps) + 0.1 * _TEXTURES)).astype(np.float32)


def _entropy(field: FloatArray) -> float:
    return float(-(field * np.log2(field)).sum(dtype=np.float64))


def _gradients(face: Pixels) -> FloatArray:
    """One row a pixel, like SIFT: orientation histograms of the 2 x 2 cells around it."""
    grey = grey_faces([face], (SIDE, SIDE))[0].astype(np.float32)
    down, across = np.gradient(grey)
    strength, angle = cv2.cartToPolar(across, down)
    place = angle.ravel() * np.float32(_ORIENTATIONS / (2 * np.pi))
    lower, pixel = place.astype(np.int32), np.arange(SIDE * SIDE)
    votes = np.zeros((SIDE * SIDE, _ORIENTATIONS), np.float32)
    votes[pixel, lower % _ORIENTATIONS] = strength.ravel() * (1 + lower - place)
    votes[pixel, (lower + 1) % _ORIENTATIONS] = strength.ravel() * (place - lower)
    cells = cv2.blur(votes.reshape(SIDE, SIDE, -1), (_CELL, _CELL))
    cells = np.pad(cells, ((_CELL // 2,) * 2, (_CELL // 2,) * 2, (0, 0)), mode="edge")
    corners = [cells[y : y + SIDE, x : x + SIDE] for y in (0, _CELL) for x in (0, _CELL)]
    rows = np.concatenate(corners, axis=2).reshape(SIDE * SIDE, -1)
    return _unit(np.minimum(_unit(rows), 0.2))


def _unit(rows: FloatArray) -> FloatArray:
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-3)[:, None]


@compiled
def _pixels_at(points: FloatArray, pose: FloatArray) -> np.ndarray:
    cos, sin = np.exp(pose[3]) * np.cos(pose[2]), np.exp(pose[3]) * np.sin(pose[2])
    pixels = np.empty(len(points), np.int64)
    for index in range(len(points)):
        u, v = points[index, 0], points[index, 1]
        x = int(_CENTRE + pose[0] + cos * u - sin * v + 0.5)
        y = int(_CENTRE + pose[1] + sin * u + cos * v + 0.5)
        pixels[index] = min(max(y, 0), SIDE - 1) * SIDE + min(max(x, 0), SIDE - 1)
    return pixels


@partial(compiled, fastmath=True, forceinline=True)  # Rounds alike, cached or not.
def _log_likelihood(
    points: FloatArray, field: FloatArray, memberships: Pixels, pose: FloatArray
) -> float:
    total, product = 0.0, 1.0
    for index, pixel in enumerate(_pixels_at(points, pose)):
        chance = np.float32(0)
        for texture in range(_TEXTURES):
            chance += np.float32(memberships[pixel, texture]) * field[index, texture]
        product *= float(chance)
        if index % 50 == 49:  # One logarithm serves many points.
            total, product = total + np.log(product), 1.0
    return total + np.log(product)


@compiled
def _improve(
    points: FloatArray, field: FloatArray, steps: FloatArray, memberships: Pixels, pose: FloatArray
) -> None:
    """Move each part of ``pose`` a step up or down, in place, if that makes the face likelier."""
    best = _log_likelihood(points, field, memberships, pose)
    for part in range(4):
        kept = pose[part]
        for sign in (1.0, -1.0):
            pose[part] = kept + sign * steps[part]
            score = _log_likelihood(points, field, memberships, pose)
            if score > best:
                best, kept = score, pose[part]
                break
        pose[part] = kept
