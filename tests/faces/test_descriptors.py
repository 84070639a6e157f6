import cv2
import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from miniatures import miniature
from pairclust.faces.crops import cut_box
from pairclust.faces.descriptors import describe, raw_descriptors, reduced


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8)


def test_the_papers_sizes():
    raw = raw_descriptors(noise(2, 150, 120, 3), (50, 40))
    sizes = {"intensity": 2000, "lbp": 8 * 8 * 59, "gabor": 5 * 25 * 30}
    assert {view: rows.shape[1] for view, rows in raw.items()} == sizes


def test_lbp_against_a_loop_over_pixels():
    face = noise(80, 72) // 32  # with many ties
    ring = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    patterns = [f"{code:08b}" for code in range(256)]
    uniform = [p for p in patterns if sum(p[i] != p[i - 1] for i in range(8)) <= 2]
    expected = np.zeros((8, 8, 59))
    for y, x in np.ndindex(face.shape):
        around = [face[min(max(y + dy, 0), 79), min(max(x + dx, 0), 71)] for dy, dx in ring]
        pattern = "".join(str(int(value >= face[y, x])) for value in reversed(around))
        expected[y // 10, x // 9, uniform.index(pattern) if pattern in uniform else 58] += 1
    assert np.array_equal(raw_descriptors(face[None], (5, 5))["lbp"][0], expected.ravel())


def test_gabor_against_opencvs_kernels():
    face = noise(30, 25)

    def response(degrees, phase):
        kernel = cv2.getGaborKernel((15, 15), 0.56 * 4, np.radians(degrees), 4, 1, phase)
        return cv2.filter2D(face.astype(float), -1, kernel, borderType=cv2.BORDER_REFLECT)

    maps = [np.hypot(response(angle, 0), response(angle, np.pi / 2)) for angle in (0, 45, 90, 135)]
    found = raw_descriptors(face[None], (5, 5))["gabor"][0]
    np.testing.assert_allclose(found, np.ravel([face, *maps]), rtol=1e-5)


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_reduction_against_scikit_learns_pca(shape):
    raw = noise(*shape).astype(float)
    expected = normalize(PCA(7, svd_solver="full").fit_transform(normalize(raw)))
    np.testing.assert_allclose(pdist(reduced("lbp", raw, 7, centre=True)), pdist(expected))


def test_intensity_is_centred_and_scaled_but_gets_no_pca():
    raw = noise(9, 30).astype(float)
    np.testing.assert_allclose(reduced("intensity", raw, 3, True), normalize(raw - raw.mean(0)))
    np.testing.assert_allclose(reduced("intensity", raw, 3, False), normalize(raw))


def test_pca_is_capped_at_the_rank():
    views = describe(miniature().images, (50, 50))
    assert [view.shape for view in views.values()] == [(48, 2500), (48, 47), (48, 47)]
    for view in views.values():
        np.testing.assert_allclose(np.linalg.norm(view, axis=1), 1)


def test_a_box_past_the_frame_repeats_its_edge():
    frame = np.arange(9, dtype=np.uint8).reshape(3, 3)
    assert cut_box(frame, -1, 2, 3, 2, (2, 3)).tolist() == [[6, 6, 7], [6, 6, 7]]
