import numpy as np
import pandas as pd
import pytest

from pairclust.core.sources import workflow_root
from pairclust.papers.cao2015.arms import Draw, Repetitions
from pairclust.papers.cao2015.data import public_sets
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.locations import locate
from pairclust.papers.cao2015.protocol import draw_samples


def mirror_symmetry(images):
    """Upright faces look more like their mirror image than like their upside-down one."""
    mean = images.mean(axis=0)
    return [np.corrcoef(mean.ravel(), np.flip(mean, axis).ravel())[0, 1] for axis in (1, 0)]


@pytest.mark.parametrize(
    ("name", "shape", "people", "tracks"),
    [("notting-hill-1494", (1493, 60, 60), 5, 21), ("yale-b-8", (512, 32, 32), 8, 48)],
)
def test_the_mat_sets_hold_upright_faces_in_pure_tracks(mirror, name, shape, people, tracks):
    faces = load_faces(name, mirror, 0)
    assert (faces.images.shape, len(faces.people)) == (shape, people)
    assert (
        len(set(faces.tracks)) == len(set(zip(faces.tracks, faces.labels, strict=True))) == tracks
    )
    left_right, upside_down = mirror_symmetry(faces.images)
    assert left_right > upside_down


def test_youtube_40_has_four_videos_a_person_and_a_fresh_cast_each_repetition(mirror):
    faces = load_faces("youtube-40", mirror, 0)
    assert (len(faces.labels), len(faces.people), faces.people[0]) == (584, 40, "Agbani_Darego")
    assert (pd.Series(faces.tracks).groupby(faces.labels).nunique() == 4).all()
    left_right, upside_down = mirror_symmetry(faces.images)
    assert left_right > 0.9 > upside_down
    few, many = draw_samples(faces, [Draw(2), Draw(10)], Repetitions("a", 0, 5)).values()
    assert {(sample.n_people, len(set(sample.tracks))) for sample in many} == {(8, 32)}
    assert len({frozenset(sample.labels) for sample in many}) == 5
    assert [set(sample.labels) for sample in few] == [set(sample.labels) for sample in many]


def test_the_films_first_boxes_hold_a_steady_face(mirror, tmp_path):
    files = locate("tears-of-steel", mirror)
    table = pd.read_csv(workflow_root() / "data/tears-of-steel-faces.csv")
    table[table["track"] == 0].head(5).to_csv(tmp_path / "first.csv", index=False)
    opening = files._replace(data=files.data[:2], table=tmp_path / "first.csv")
    faces = public_sets.load(opening, 0)
    assert (faces.images.shape, faces.people) == ((5, 96, 96, 3), ("cast-1",))
    red, _, blue = faces.images[:, 32:64, 32:64].mean(axis=(0, 1, 2))
    assert red > blue
    assert np.corrcoef(faces.images.reshape(5, -1)).min() > 0.5
    with pytest.raises(ValueError, match="end before frame 187"):
        public_sets.load(opening._replace(data=files.data[:1]), 0)
