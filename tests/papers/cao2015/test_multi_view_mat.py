import h5py
import numpy as np
import pytest
from scipy import sparse

from miniatures import MAT_VARIABLES, mat_views, miniature, save_mat, write_mat
from pairclust.faces.descriptors import grey_faces
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.multi_view_mat import read_mat

LABELS = miniature().labels[:, None] + 1.0


def load(spec):
    return load_faces("mine", "unused", 0, spec)


def assert_is_the_miniature(faces):
    for found, written in zip(faces.views.values(), mat_views(), strict=True):
        assert np.array_equal(found, written)
    for field in ("labels", "tracks", "frames"):
        assert np.array_equal(getattr(faces, field), getattr(miniature(), field))
    upright = grey_faces(miniature().images, (50, 40))
    assert np.corrcoef(faces.images.ravel(), upright.ravel())[0, 1] > 0.999


@pytest.mark.parametrize("v73", [False, True])
@pytest.mark.parametrize("variable", MAT_VARIABLES)
def test_every_layout_gives_the_same_faces(tmp_path, variable, v73):
    assert_is_the_miniature(load(write_mat(tmp_path, variable, v73)))


def test_the_papers_views_are_known_by_their_sizes(tmp_path):
    spec = write_mat(tmp_path)
    views = [sparse.csc_array(view.astype(float)) for view in mat_views()[::-1]]
    save_mat(tmp_path / "faces.mat", {"X": views, "gt": LABELS.T})
    assert_is_the_miniature(load(spec))


def test_a_sparse_matrix_in_version_7_3(tmp_path):
    with h5py.File(tmp_path / "a.mat", "w") as file:
        file["X1/data"], file["X1/ir"] = [5.0, 7.0], np.uint64([2, 0])
        file["X1/jc"] = np.uint64([0, 1, 2])
        file["X1"].attrs["MATLAB_sparse"] = np.uint64(3)
    assert read_mat(tmp_path / "a.mat", ["X1"])["X1"].tolist() == [[0, 7], [0, 0], [5, 0]]


def test_a_sparse_matrix_of_zeros_in_version_7_3(tmp_path):
    with h5py.File(tmp_path / "a.mat", "w") as file:
        file["X1/jc"] = np.uint64([0, 0, 0])
        file["X1"].attrs["MATLAB_sparse"] = np.uint64(3)
        file["gt"] = np.uint64([0, 0])
        file["gt"].attrs["MATLAB_empty"] = np.uint8(1)
    stored = read_mat(tmp_path / "a.mat", ["X1", "gt"])
    assert stored["X1"].tolist() == [[0, 0]] * 3
    assert stored["gt"].size == 0


@pytest.mark.parametrize("first_id", [0, 1])
def test_ids_put_the_tracks_in_order(tmp_path, first_id):
    spec, faces = write_mat(tmp_path), miniature()
    rows = [f"{faces.frames[i]};{i + first_id};{faces.tracks[i]}" for i in reversed(range(48))]
    (tmp_path / "tracks.csv").write_text("\n".join(["Frame;ID;Track", *rows]))
    assert_is_the_miniature(load(spec))


def test_dropped_files_are_found_and_counted(tmp_path):
    write_mat(tmp_path / "notting-hill")
    with pytest.warns(UserWarning, match="48 faces, not 4,660"):
        assert_is_the_miniature(load_faces("notting-hill", tmp_path, 0))
    (tmp_path / "notting-hill/tracks.csv").unlink()
    with pytest.raises(FileNotFoundError, match=r"faces\.mat holds no tracks: put tracks\.csv"):
        load_faces("notting-hill", tmp_path, 0)


GOOD = np.eye(6, 48)
GAP = np.where(np.arange(48) == 4, np.nan, GOOD)


@pytest.mark.parametrize("v73", [False, True])
@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": [GOOD] * 3}, "no labels"),
        ({"X": [GOOD] * 2, "gt": LABELS}, "holds 2 views"),
        ({"X": GOOD, "gt": LABELS}, "holds 0 views"),
        ({"X": [GOOD, GOOD[:, 1:], GOOD], "gt": LABELS}, r"X\{2\} has the shape \(6, 47\), for 48"),
        ({"X": [GOOD, GOOD, GAP], "gt": LABELS}, r"X\{3\} is not finite in row 1, column 5"),
        ({"X": [GOOD, 0 * GOOD, GOOD], "gt": LABELS}, r"every value of X\{2\} is 0"),
        ({"X": [GOOD[None]] * 3, "gt": LABELS}, "2-D matrix"),
        ({"X": [GOOD] * 3, "gt": GOOD}, "one label a face"),
    ],
)
def test_a_wrong_mat_is_named(tmp_path, variables, message, v73):
    spec = write_mat(tmp_path)
    save_mat(tmp_path / "faces.mat", variables, v73)
    with pytest.raises(ValueError, match=rf"faces\.mat.*{message}"):
        load(spec)


@pytest.mark.parametrize("v73", [False, True])
@pytest.mark.parametrize("kept", [0, 50, 5000])
def test_a_truncated_mat_is_named(tmp_path, kept, v73):
    spec, path = write_mat(tmp_path, v73=v73), tmp_path / "faces.mat"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(ValueError, match=r"faces\.mat is damaged"):
        load(spec)


@pytest.mark.parametrize(
    ("last_row", "message"),
    [
        ("", "has 47 rows, but .* has 48 faces"),
        ("46,11,15", "line 49: the id 46 is repeated"),
        ("48,11,15", "line 49: the id 48 .* names none"),
        ("47,0,15", "line 49: track 0 has two labels"),
    ],
)
def test_wrong_tracks_are_named(tmp_path, last_row, message):
    spec, path = write_mat(tmp_path), tmp_path / "tracks.csv"
    path.write_text(path.read_text().replace("47,11,15", last_row))
    with pytest.raises(ValueError, match=rf"tracks\.csv,? {message}"):
        load(spec)
