import cv2
import numpy as np
import pytest

from miniatures import miniature, write_manifest
from pairclust.faces.descriptors import grey_faces
from pairclust.papers.cao2015.data.face_set import NOT_A_FACE, OTHER_PERSON
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.papers.cao2015.data.manifest import read_manifest

HEADER = "image,track,frame,label\n"


@pytest.fixture
def read(tmp_path):
    """Read a manifest with this text, beside a red image a.png."""
    cv2.imwrite(str(tmp_path / "a.png"), np.full((9, 7, 3), (0, 0, 255), np.uint8))

    def read(text):
        (tmp_path / "manifest.csv").write_text(text)
        return read_manifest(tmp_path / "manifest.csv")

    return read


def test_a_manifest_gives_back_the_faces_that_were_written(tmp_path):
    faces, written = load_faces("mine", "unused", 0, write_manifest(tmp_path)), miniature()
    assert faces.people == written.people
    for field in ("labels", "tracks", "frames"):
        assert np.array_equal(getattr(faces, field), getattr(written, field))
    difference = grey_faces(faces.images, (90, 72)).astype(int) - written.images
    assert abs(difference).mean() < 2


def test_a_spreadsheets_manifest_reads_as_a_clean_one(tmp_path):
    write_manifest(tmp_path)
    path = tmp_path / "manifest.csv"
    clean, rows = read_manifest(path), path.read_text().partition("\n")[2]
    rows = rows.replace(",", ";").replace("/", "\\").replace("Alma_Powell", "alma powell", 3)
    path.write_text(f"My faces\n\nImage;Track;Frame;Label\n;;;\n{rows}", "utf-8-sig")
    saved = read_manifest(path)
    for field in ("images", "labels", "tracks", "frames"):
        assert np.array_equal(getattr(saved, field), getattr(clean, field))


def test_counts_unlike_the_papers_give_a_warning(tmp_path):
    write_manifest(tmp_path / "tbbt")
    with pytest.warns(UserWarning, match="3 people, not 9; 12 tracks, not 385; 48 faces, not 17,1"):
        load_faces("tbbt", tmp_path, 0)


def test_labels_are_needed_only_for_scoring(tmp_path):
    spec = write_manifest(tmp_path, columns=("image", "track"))
    faces = read_manifest(tmp_path / "manifest.csv")
    assert (len(faces.images), faces.people, faces.frames) == (48, (), None)
    with pytest.raises(ValueError, match=r"manifest\.csv names no person.*label column"):
        load_faces("mine", "unused", 0, spec)


def test_named_tracks_special_labels_and_one_label_a_track(read):
    rows = "a.png,x,1,\na.png,X,2,Ann\na.png,y,1,Not a face\na.png,z,1,other\na.png,zz,1,other\n"
    faces = read(HEADER + rows)
    assert faces.labels.tolist() == [0, 0, NOT_A_FACE, OTHER_PERSON, OTHER_PERSON]
    assert faces.tracks.tolist() == [0, 0, 1, 2, 3]
    assert faces.images[0, 0, 0].tolist() == [255, 0, 0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b.png,1,2,Ann", r"the image .*b\.png does not exist"),
        ("manifest.csv,1,2,Ann", "damaged or not an image"),
        (",1,2,Ann", "the image is empty"),
        ("a.png,,2,Ann", "the track is empty"),
        ("a.png,1,,Ann", "frame must be a whole number"),
        ("a.png,2,2,", "track 2 has no label"),
        ("a.png,1,2,Bob", "track 1 has two labels.* line 2"),
        ("a.png,1,1,Ann", "track 1 is in frame 1 twice.* line 2"),
        ("a.png,2,1,Ann", r"tracks 2 and 1 \(line 2\) have one label but share frame 1"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises((ValueError, OSError), match=rf"manifest\.csv, line 4: .*{message}"):
        read(f"{HEADER}a.png,1,1,Ann\n\n{row}\n")


def test_a_header_alone_is_refused(read):
    with pytest.raises(ValueError, match="no rows"):
        read(HEADER)
