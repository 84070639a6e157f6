import numpy as np
import pytest
from scipy.spatial.distance import cdist

from miniatures import miniature, write_youtube
from pairclust.faces.descriptors import grey_faces
from pairclust.papers.cao2015.data.loading import load_faces


@pytest.mark.parametrize("aligned", [True, False])
def test_both_layouts_give_the_face_boxes_in_playing_order(tmp_path, aligned):
    faces, written = load_faces("mine", "unused", 0, write_youtube(tmp_path, aligned)), miniature()
    assert (faces.people, faces.frames) == (written.people, None)
    assert np.array_equal(faces.labels, written.labels)
    assert np.array_equal(faces.tracks, written.tracks)
    found = grey_faces(faces.images, (90, 72)).reshape(48, -1)
    distances = cdist(found, written.images.reshape(48, -1), "cityblock") / found.shape[1]
    assert distances.argmin(axis=1).tolist() == list(range(48))
    assert distances.diagonal().mean() < 3  # grey levels lost to JPEG and resizing


def test_youtube_6_takes_only_its_own_people(tmp_path):
    write_youtube(tmp_path / "youtube-6")
    database = tmp_path / "youtube-6/aligned_images_DB"
    (database / "Alma_Powell").rename(database / "Somebody_Else")
    with pytest.warns(UserWarning, match="2 people, not 8; 8 tracks, not 48"):
        assert load_faces("youtube-6", tmp_path, 0).people == ("Alison_Lohman", "Andrew_Bernard")


@pytest.mark.parametrize(
    ("replacement", "message"),
    [
        ("0.97.jpg,0,104,48,80", r"the image .*0\.97\.jpg does not exist"),
        ("0.99.jpg,0,104,48,0", "a box of 0 x 80"),
        ("0.99.jpg,0,904,48,80", "is no face in a frame of 160 x 120"),
        ("0.99.jpg,0,left,48,80", "'left' is not a finite number"),
    ],
)
def test_a_bad_row_is_named(tmp_path, replacement, message):
    spec = write_youtube(tmp_path, aligned=False)
    listing = tmp_path / "frame_images_DB/Alma_Powell.labeled_faces.txt"
    listing.write_text(listing.read_text().replace("0.99.jpg,0,104,48,80", replacement))
    with pytest.raises((ValueError, OSError), match=rf"labeled_faces\.txt, line 2.*{message}"):
        load_faces("mine", "unused", 0, spec)


def test_a_missing_listing_is_named(tmp_path):
    spec = write_youtube(tmp_path, aligned=False)
    (tmp_path / "frame_images_DB/Alma_Powell.labeled_faces.txt").unlink()
    with pytest.raises(FileNotFoundError, match=r"Alma_Powell\.labeled_faces\.txt does not exist"):
        load_faces("mine", "unused", 0, spec)
