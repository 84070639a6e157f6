import numpy as np
import pytest

from pairclust.papers.voiron2015.genre_choice import (
    CODES,
    TRUTH,
    choose_genres,
    genre_files,
    genres_notice,
)
from pairclust.papers.voiron2015.genres import load_genres

STANDARDISED = np.array([[-1, 0], [1, 0], [-1, 0], [1, 0]])
BARE = "video,x,y\na,1,5\nb,3,5\nc,1,5\nd,3,5\n"
OFFICIAL = {
    TRUTH: "1002 0 d 1\n1001 0 a 1\n1002 0 a 0\n1002\t0\tb\t1\n1001 0 c 1\n1001 0 other 1\n",
    CODES: "1001 health\n1002 art\n",
}


def supply(folder, name, files):
    (folder / name).mkdir()
    for file, text in files.items():
        (folder / name / file).write_text(text)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("blip10000", {"features.csv": BARE} | OFFICIAL),
        (
            "blip10000",
            {
                "features.csv": "Audio\n\nVideo;X;Genre;Y\n"
                "a;0,5;Health;5\nb;1,5;art;5\n\nc;0,5;health;5\nd;1,5;ART;5\n"
            },
        ),
        (
            "blip10000-42",
            {
                "complete_video_features.csv": "video,shot_number,category,x,y\n"
                "a,9,health,1,5\nb,8,art,3,5\nc,7,health,1,5\nd,1,art,3,5\n"
            },
        ),
    ],
)
def test_every_layout_gives_the_same_set(tmp_path, name, files):
    supply(tmp_path, name, files)
    features, labels, genres = load_genres(name, tmp_path)
    assert np.array_equal(features, STANDARDISED)
    assert [genres[label] for label in labels] == ["health", "art", "health", "art"]
    assert {path.name for path in genre_files(name, tmp_path)} == set(files)


def test_videos_without_a_genre_are_left_out_with_a_warning(tmp_path):
    supply(tmp_path, "blip10000", {"features.csv": BARE + "e,100,100\n"} | OFFICIAL)
    with pytest.warns(UserWarning, match="gives no genre: 1"):
        assert np.array_equal(load_genres("blip10000", tmp_path).features, STANDARDISED)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no genre column"),
        ({"features.csv": "video,genre\na,art\n"}, "one column of numbers"),
        ({"features.csv": "video,genre,x,X\na,art,1,2\n"}, "two columns are called 'x'"),
        ({"features.csv": "video,genre,x\na,art,1\nb,,2\n"}, "line 3: the genre is empty"),
        ({"features.csv": "video,genre,x\na,art,n/a\n"}, "line 2, column x"),
        (OFFICIAL | {TRUTH: "1001 0 a.flv 1\n"}, "lists no video"),
        (OFFICIAL | {TRUTH: "7 0 a 1\n"}, "code 7 is not in"),
        (OFFICIAL | {TRUTH: "1001 0 a 1\n1002 0 a 1\n"}, "line 2: a has a second genre"),
        (OFFICIAL | {TRUTH: "1001,0,a,1\n"}, "line 1: expected 'code 0 video 1'"),
    ],
)
def test_bad_files_are_named(tmp_path, files, message):
    supply(tmp_path, "blip10000", {"features.csv": BARE} | files)
    with pytest.raises(ValueError, match=message):
        load_genres("blip10000", tmp_path)


def test_the_best_set_that_is_present_is_chosen(tmp_path):
    assert choose_genres(tmp_path) == "digits"
    assert "snakemake fetch" in genres_notice("digits", tmp_path)
    supply(tmp_path, "blip10000-42", {"complete_video_features.csv": ""})
    assert choose_genres(tmp_path) == "blip10000-42"
    supply(tmp_path, "blip10000", {"features.csv": ""})
    assert (choose_genres(tmp_path), choose_genres(tmp_path, "digits")) == ("blip10000", "digits")


def test_the_public_file(mirror):
    features, labels, genres = load_genres("blip10000-42", mirror)
    assert (features.shape, len(genres)) == ((4603, 42), 26)
    assert (labels == genres.index("health")).sum() == 87
