import pytest

from miniatures import write_manifest
from pairclust.papers.cao2015.data.catalogue import better_tier, choose, tier
from pairclust.papers.cao2015.data.locations import input_files, locate


def test_a_role_takes_the_best_tier_that_is_present(tmp_path):
    assert choose("film", tmp_path) == "orl-film"
    assert "notting-hill-1494" in better_tier("orl-film", tmp_path)
    (public,) = locate("notting-hill-1494", tmp_path).data
    public.parent.mkdir()
    public.touch()
    assert choose("film", tmp_path) == "notting-hill-1494"
    write_manifest(tmp_path / "notting-hill/unpacked")
    assert tier(choose("film", tmp_path)) == "original"
    assert input_files("notting-hill", tmp_path) == [
        tmp_path / "notting-hill/unpacked/manifest.csv"
    ]


def test_a_half_fetched_film_is_not_present(tmp_path):
    (tmp_path / "tears-of-steel").mkdir()
    for chunk in locate("tears-of-steel", tmp_path).data[:-1]:
        chunk.touch()
    assert choose("series", tmp_path) == "orl-series"


@pytest.mark.parametrize(
    ("layout", "path", "message"),
    [
        ("folder", ".", "the layout of mine must be one of"),
        ("manifest", "absent.csv", r"absent\.csv, named by the data set mine, does not exist"),
        ("youtube", ".", "holds nothing in the youtube layout"),
        ("manifest", ".", r"holds a\.csv and b\.csv; keep one"),
    ],
)
def test_a_users_set_that_cannot_be_found_is_explained(tmp_path, layout, path, message):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).touch()
    with pytest.raises((ValueError, OSError), match=message):
        locate("mine", "unused", {"layout": layout, "path": tmp_path / path})
