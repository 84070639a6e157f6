"""Reruns lose nothing: no file of the user's, no correction, no earlier result."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from painted import ANN, BOB, CY, SHOTS, groups, names, write_painted
from pairclust.cast import results, scan
from pairclust.cast.review import opened_review

RUN = "video film.mp4 -o out"
CY_SPLIT = [ANN, BOB, [5], [9]]


def contents():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def edit(name, old, new):
    path = Path("out", name)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return path.read_text()


@pytest.mark.parametrize("name", ["manifest.csv", "faces.csv", "film.vtt", "index.html"])
def test_a_changed_file_stays_and_the_new_one_goes_beside_it(command, done, name):
    mine, beside = edit(name, "1", "7"), Path("out", name.replace(".", ".new."))
    Path("links.csv").write_text("5,9,cannot\n")
    for options in ("", "--links links.csv"):
        assert f"{name} was changed by you" in command(f"{RUN} {options}").err
        assert Path("out", name).read_text() == mine
    fresh = beside.read_text()
    Path("out", name).unlink()
    assert command(RUN).err == ""
    assert (Path("out", name).read_text(), beside.exists()) == (fresh, False)


def test_changed_crops_and_a_changed_stand_in_stay_too(command, done):
    crop = next(Path("out/crops").rglob("*.jpg"))
    crop.write_bytes(b"mine")
    edit("manifest.csv", "person-1", "Ann")
    command(RUN)
    mine = edit("manifest.new.csv", "person-2", "Bob")
    command(RUN)
    assert (crop.read_bytes(), Path("out/manifest.new.csv").read_text()) == (b"mine", mine)


def test_corrections_stay_in_force_until_they_are_taken_back(command, done):
    Path("links.csv").write_text("a,b,relation\n5,9,cannot\n")
    command(f"{RUN} --links links.csv")
    assert "In force: 1 link" in command(RUN).out
    assert groups() == CY_SPLIT
    with Path("out/links.csv").open("a") as file:
        file.write("0,1,must\n")  # They share frames.
    Path("links.csv").write_text("a,b,relation\n")
    assert "takes back 5 cannot-link 9" in command(f"{RUN} --links links.csv").err
    assert Path("out/links.csv").read_text() == "a,b,relation\n0,1,must\n"
    assert "5,9,cannot" in Path("out/links.old-1.csv").read_text()
    assert CY in groups()
    assert any({0, 1} <= set(tracks) for tracks in groups())
    Path("out/links.csv").unlink()
    command(RUN)
    assert groups() == [ANN, BOB, CY]


def test_notes_in_the_folders_links_file_are_kept(command, done):
    mine = "a;b;relation;why\n5;9;different;twins\n"
    Path("out/links.csv").write_text(mine)
    command(RUN)
    assert Path("out/links.csv").read_text() == mine
    Path("links.csv").write_text("0,2,must\n")
    assert "links.old-1.csv" in command(f"{RUN} --links links.csv").err
    assert (Path("out/links.old-1.csv").read_text(), groups()) == (mine, CY_SPLIT)


@pytest.mark.parametrize(
    ("links", "options", "message"),
    [
        ("", "-k 1", "-k 1 is too small: frame"),
        ("0,5,cannot\n1,5,cannot", "-k 2", "-k 2 is too small: tracks"),
        ("", "-k 11", "-k 11 is too large"),
        ("0,70,must", "", "unknown id '70'"),
        ("0,2,must\n2,3,must\n0,3,cannot", "", "0 must-link 2, 2 must-link 3"),
        ("", "--preset paper", "needs -k"),
        ("", "--preset paper -k 3", "found with --preset default"),
        ("", "--min-face 50", "found with --preset default"),
    ],
)
def test_a_refused_rerun_changes_nothing(command, done, links, options, message):
    before = contents()
    Path("links.csv").write_text(f"a,b,relation\n{links}\n")
    assert message in command(f"{RUN} --links links.csv {options}").err
    assert contents() == before


def test_a_rerun_that_fails_changes_nothing(command, done, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    before = contents()
    monkeypatch.setattr(results, "write_page", full_disk)
    Path("links.csv").write_text("5,9,cannot\n")
    assert command(f"{RUN} --links links.csv").code == 1
    assert contents() == before


def test_a_run_that_dies_among_its_last_moves_is_finished_by_the_next(command, done, monkeypatch):
    move = Path.replace

    def dying(source, target):
        if target == Path("out/manifest.csv"):
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        assert command(f"{RUN} -k 4").code == 130
    assert not json.loads(Path("out/run.json").read_text())["complete"]
    assert (command(RUN).err, groups()) == ("", [ANN, BOB, CY])


@pytest.mark.parametrize("film", ["film.mp4", "more.mp4"])
def test_an_interrupted_search_resumes(command, done, monkeypatch, film):
    write_painted("more.mp4", SHOTS[:4])
    if film == "film.mp4":
        shutil.rmtree("out")
    keep, kept, before = scan._keep, [], contents()

    def interrupting(store, frame, search):
        kept.append(frame)
        if len(kept) == 3:
            raise KeyboardInterrupt
        keep(store, frame, search)

    monkeypatch.setattr(scan, "_keep", interrupting)
    monkeypatch.setattr(scan, "_COMMIT_SECONDS", 0)
    assert command(f"video {film} -o out").code == 130
    assert before.items() <= contents().items()
    assert json.loads(Path("out/run.json").read_text())["complete"] == bool(before)
    assert command(f"video {film} -o out").code == 0
    assert kept[3] == kept[2]
    assert [[track for track in own if track < 10] for own in groups()] == [ANN, BOB, CY]


def test_a_folder_under_review_is_locked(command, done):
    with opened_review(Path("out")):
        assert "pairclust review, is working in out" in command(RUN).err


def test_an_emptied_folder_starts_afresh(command, done):
    shutil.rmtree("out/crops")
    for path in Path("out").glob("[!.]*"):
        path.unlink()
    write_painted("more.mp4", SHOTS[:1])
    assert (command("video more.mp4 -o out").err, groups()) == ("", [[0], [1]])


def test_a_strangers_files_are_left_alone(command, done):
    Path("out/run.json").write_text("{}")
    Path("out/.run.json").unlink()
    before = contents()
    assert "is in the way" in command(RUN).err
    assert contents() == before


@pytest.mark.parametrize("left", [0, 20, 700])
def test_a_cut_record_is_made_whole(command, done, left):
    command(f"{RUN} -k 4")
    before = contents()
    Path("out/run.json").write_bytes(before[Path("out/run.json")][:left])
    assert "run.json is damaged" in command(f"{RUN} -k 4").err
    assert contents() == before


@pytest.mark.parametrize("lost", [None, "", "a,b,relation\n"])
def test_the_loss_of_every_correction_is_pointed_out(command, done, lost):
    Path("out/links.csv").write_text("5,9,cannot\n")
    Path("out/names.csv").write_text("track,name\n0,Ann\n")
    command(RUN)
    Path("out/names.csv").write_text("")
    Path("out/links.csv").unlink() if lost is None else Path("out/links.csv").write_text(lost)
    error = command(RUN).err
    assert all(f"{name}.csv had 1 correction and now" in error for name in ("links", "names"))
    assert command(RUN).err == ""


class TestFormat2:
    """format-2.zip is what commit 5d46e3a made of two painted films with ``-k 4``, and its review
    of the names Eve and Bob and of tracks 5 and 9 as different people."""

    PEOPLE = ([0, 2, 7, 10], [*BOB, 11], [4, 6], [5], [9])
    NAMES = (("Bob", [*BOB, 11]), ("Eve", [4, 6]))

    @pytest.fixture(autouse=True)
    def released(self, command, painting):
        shutil.unpack_archive(Path(__file__).with_name("format-2.zip"))

    def assert_whole(self):
        assert (groups(), names()) == (list(self.PEOPLE), dict(self.NAMES))
        assert not list(Path("out").glob("*.new.*"))

    def test_it_opens_whole(self, command):
        before = contents()
        assert command(f"{RUN} -k 4").err == ""
        changed = {path.name for path, old in before.items() if path.read_bytes() != old}
        assert changed == {"index.html", "run.json", "screen-time.csv", "names.csv"}
        self.assert_whole()

    def test_a_film_can_be_added_and_the_names_stay_on_their_faces(self, command, painting):
        write_painted("more.mp4", SHOTS[2:4])
        assert command("video more.mp4 -o out").err == ""
        assert names() == {"Bob": [*BOB, 11, 12], "Eve": [4, 6, 13]}

    def test_a_record_without_its_level_is_reviewed(self):
        record = json.loads(Path("out/run.json").read_text())
        del record["level"]
        Path("out/run.json").write_text(json.dumps(record))
        with opened_review(Path("out")) as review:
            assert len(review.cast.people) == 4

    def test_a_cut_record_is_rebuilt_from_the_films(self, command):
        Path("out/run.json").write_text(Path("out/run.json").read_text()[:100])
        assert "pairclust video on its films" in command("review out").err
        assert "give pairclust video all of" in command(RUN).err
        assert command("video second.mp4 film.mp4 -o out -k 5").err == ""
        self.assert_whole()


class TestFormat1:
    """format-1.zip is what commit bd6e0f7 made of the painted film, with ``-k 5`` and the links
    5,9,cannot and 0,7,must."""

    FIVE = ([0, 2, 7], BOB, [4, 6], [5], [9])

    @pytest.fixture(autouse=True)
    def released(self, command, painting):
        shutil.unpack_archive(Path(__file__).with_name("format-1.zip"))

    def test_it_opens_whole(self, command):
        before = contents()
        assert command(f"{RUN} -k 5").err == ""
        changed = {path.name for path, old in before.items() if path.read_bytes() != old}
        assert changed == {"index.html", "run.json", "screen-time.csv"}
        assert Path("out/index.old-1.html").read_bytes() == before[Path("out/index.html")]
        assert Path("out/links.csv").read_text() == "a,b,relation\n5,9,cannot\n0,7,must\n"

    def test_a_corrected_manifest_stays_and_untouched_tables_are_renewed(self, command):
        mine = edit("manifest.csv", "person-1", "Ann")
        command(RUN)
        assert (Path("out/manifest.csv").read_text(), groups()) == (mine, CY_SPLIT)
        assert [path.name for path in Path("out").glob("*.new.*")] == ["manifest.new.csv"]

    def test_it_can_be_reviewed_without_its_film(self):
        Path("film.mp4").unlink()
        with opened_review(Path("out")) as review:
            assert sorted(person.tracks for person in review.cast.people) == list(self.FIVE)

    def test_a_film_can_be_added(self, command, painting):
        write_painted("more.mp4", SHOTS[:1])
        assert command("video more.mp4 -o out").err == ""
        assert groups() == [[*ANN, 10], [*BOB, 11], [5], [9]]
        assert set(pd.read_csv("out/faces.csv")["film"]) == {"film.mp4", "more.mp4"}

    def test_removing_a_line_still_takes_it_back(self, command):
        Path("links.csv").write_text("a,b,relation\n0,7,must\n")
        command(f"{RUN} --links links.csv")
        assert groups() == [ANN, BOB, CY]

    def test_a_refused_run_leaves_it_in_format_1(self, command):
        before = contents()
        assert command(f"{RUN} -k 1").code == 1
        assert before.items() <= contents().items()
