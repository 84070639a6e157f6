from pathlib import Path

import pytest

from miniatures import write_manifest
from pairclust.papers.cao2015.data.catalogue import DATA_SETS, ROLES, notice, tier
from pairclust.papers.cao2015.data.locations import chosen_sets, locate

MINE = {"mine": {"role": "web"}}


def choose(role, folder):
    (name,) = chosen_sets(dict.fromkeys(ROLES, False) | {role: None}, {}, folder)
    return name


def test_a_role_takes_the_best_tier_that_is_present(tmp_path):
    assert choose("film", tmp_path) == "orl-film"
    assert "notting-hill-1494" in notice("orl-film", "film", tmp_path)
    (public,) = locate("notting-hill-1494", tmp_path).data
    public.parent.mkdir()
    public.touch()
    assert choose("film", tmp_path) == "notting-hill-1494"
    write_manifest(tmp_path / "notting-hill/unpacked")
    assert tier(choose("film", tmp_path)) == "original"
    assert locate("notting-hill", tmp_path).paths == [
        tmp_path / "notting-hill/unpacked/manifest.csv"
    ]


def test_a_role_that_is_left_out_keeps_only_the_users_sets(tmp_path):
    roles = {"film": False, "series": None, "web": False}
    assert chosen_sets(roles, {}, tmp_path) == {"orl-series": "series"}
    assert chosen_sets(roles, MINE, tmp_path) == {"orl-series": "series", "mine": "web"}


@pytest.mark.parametrize(
    ("roles", "own", "message"),
    [
        ({}, {}, "leaves no data set"),
        ({"flim": None}, {}, r"faces\.roles\.flim is not a setting \(did you mean film"),
        ({"film": "mine"}, MINE, r"faces\.roles\.film must be one of"),
        ({}, {"mine": {"role": "tv"}}, r"faces\.datasets\.mine\.role must be one of"),
        ({}, {"tbbt": {"role": "series"}}, "the name of a known data set"),
    ],
)
def test_wrong_roles_are_refused(tmp_path, roles, own, message):
    with pytest.raises(ValueError, match=message):
        chosen_sets(dict.fromkeys(ROLES, False) | roles, own, tmp_path)


def test_the_data_page_has_each_set_in_its_roles_row():
    lines = (Path(__file__).parents[3] / "data/README.md").read_text().splitlines()
    for name, record in DATA_SETS.items():
        assert any(line.startswith(f"| `{record.role}`") and f"`{name}`" in line for line in lines)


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
