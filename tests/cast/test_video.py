import bz2
import json
import wave
from pathlib import Path

import pandas as pd
import pytest

from films import FACE, PLACES, SHOT_FRAMES, SHOTS, write_film
from pairclust.cast import scan
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.video.models import MODELS

PEOPLE = [person for shot in SHOTS for person, _ in shot]
RERUN = "video film.mp4 -o out --links links.csv"


def people():
    return pd.read_csv("out/faces.csv").groupby("track")["person"].first().tolist()


def pattern(labels):
    return [labels.index(label) for label in labels]


def assert_the_cast_is_right():
    assert pattern(people()) == pattern(PEOPLE)
    assert_the_tracks_are_right()


def assert_the_tracks_are_right():
    faces = pd.read_csv("out/faces.csv")
    places = [(n, left) for n, shot in enumerate(SHOTS) for left in PLACES[: len(shot)]]
    for (shot, left), (_, track) in zip(places, faces.groupby("track"), strict=True):
        assert (track["frame"] // SHOT_FRAMES == shot).all()
        assert (track["x"] + track["width"] / 2).between(left + 30, left + FACE[0] - 20).all()
        assert (track["y"] + track["height"] / 2).between(130, 230).all()


def test_the_cast_its_screen_time_and_its_manifest(command, done):
    assert_the_cast_is_right()
    assert pd.read_csv("out/screen-time.csv")["seconds"].tolist() == pytest.approx([3, 2, 2], 0.05)
    record = json.loads(Path("out/run.json").read_text())
    assert (record["format_version"], record["complete"]) == (1, True)
    faces = load_faces("mine", "unused", 0, {"layout": "manifest", "path": "out/manifest.csv"})
    assert (len(faces.people), len(set(faces.tracks))) == (3, 7)


@pytest.mark.parametrize("storage", [{"aspect": 2}, {"turns": 1}])
def test_boxes_are_in_display_pixels(command, models, storage):
    write_film("film.mp4", **storage)
    assert command(f"video film.mp4 -o out --models {models}").code == 0
    assert_the_cast_is_right()


def test_screen_time_follows_a_variable_frame_rate(command, models):
    write_film("film.mp4", [[(0, 0)], [(4, 0)]], slow_from=SHOT_FRAMES)
    command(f"video film.mp4 -o out --models {models}")
    assert pd.read_csv("out/screen-time.csv")["seconds"].tolist() == pytest.approx([2, 1], 0.1)


def test_corrections_hold_without_models_and_can_be_taken_back(command, done):
    before = people()
    Path("links.csv").write_text("a,b,relation\n0,1,must\n2,6,cannot\n")  # 0 and 1 share frames.
    assert command(RERUN).code == 0
    assert (people()[0] == people()[1], people()[2] == people()[6]) == (True, False)
    Path("links.csv").write_text("a,b,relation\n")
    command(RERUN)
    assert people() == before


def test_one_face_twice_in_a_frame_is_two_people(command, models):
    write_film("film.mp4", [[(0, 0), (0, 0)]])
    command(f"video film.mp4 -o out --models {models}")
    assert people() == [1, 2]


@pytest.mark.parametrize(
    ("links", "options", "message"),
    [
        ("", "-k 1", "-k 1 is too small: frame"),
        ("", "-k 9", "-k 9 is too large"),
        ("0,70,must", "", "unknown id '70'"),
        ("0,2,must\n2,3,must\n0,3,cannot", "", "0 must-link 2, 2 must-link 3"),
        ("", "--preset paper", "needs -k"),
    ],
)
def test_a_refused_rerun_keeps_the_results(command, done, links, options, message):
    Path("links.csv").write_text(f"a,b,relation\n{links}\n")
    assert message in command(f"{RERUN} {options}").err
    assert_the_cast_is_right()


def test_another_videos_folder_is_not_overwritten(command, done):
    write_film("other.mp4", SHOTS[:1])
    assert "made from another video (film.mp4)" in command("video other.mp4 -o out").err
    assert_the_cast_is_right()


@pytest.mark.parametrize(
    ("shots", "said"), [([[]], "No faces"), ([[(0, 0)], [(0, 2)]], "1 person")]
)
def test_nobody_or_one_person(command, models, shots, said):
    write_film("film.mp4", shots)
    assert said in command(f"video film.mp4 -o out --models {models}").out
    assert said in Path("out/index.html").read_text(encoding="utf-8")


def test_files_without_a_picture_get_one_line(command):
    Path("text.mp4").write_text("no film")
    with wave.open("sound.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    for name in ("text.mp4", "sound.wav", "absent.mp4"):
        code, _, error = command(f"video {name} -o out")
        assert (code, error.count("\n"), name in error, Path("out").exists()) == (1, 1, True, False)


def test_a_truncated_film_gives_its_start(command, models):
    whole = write_film(Path("whole.mkv")).read_bytes()
    Path("film.mkv").write_bytes(whole[: len(whole) * 6 // 10])
    outcome = command(f"video film.mkv -o out --models {models}")
    assert "warning: film.mkv" in outcome.err
    assert pattern(people()[:3]) == [0, 1, 2]


def test_an_interrupted_run_resumes(command, models, monkeypatch):
    write_film("film.mp4")
    keep, kept = scan._keep, []

    def interrupting(store, frame, search):
        kept.append(frame)
        if len(kept) == 6:
            raise KeyboardInterrupt
        keep(store, frame, search)

    monkeypatch.setattr(scan, "_keep", interrupting)
    monkeypatch.setattr(scan, "_COMMIT_SECONDS", 0)
    line = f"video film.mp4 -o out --models {models}"
    assert command(line).code == 130
    assert not Path("out/faces.csv").exists()
    assert not json.loads(Path("out/run.json").read_text())["complete"]
    assert command(line).code == 0
    assert kept[6] == kept[5]
    assert_the_cast_is_right()


def test_without_models_both_ways_out_are_named(command, models):
    write_film("film.mp4", SHOTS[:1])
    error = command("video film.mp4 -o out").err
    assert "--models DIR" in error
    assert "--preset paper" in error
    Path("packed").mkdir()
    for model in MODELS:
        packed = bz2.compress((models / model.name).read_bytes(), 1)
        Path("packed", model.packed_name).write_bytes(packed)
    assert "2 people" in command("video film.mp4 -o out --models packed").out


def test_the_paper_preset_needs_no_models(command):
    write_film("film.mp4")
    outcome = command("video film.mp4 -o out --preset paper -k 3")
    assert_the_tracks_are_right()
    broken = [[a, a + 1] for a in (0, 3, 5) if people()[a] == people()[a + 1]]
    assert pd.read_csv("out/broken-links.csv")[["a", "b"]].to_numpy().tolist() == broken
    assert f"{len(broken)} cannot-link" in outcome.out
    truth = "0,4,must\n4,5,must\n1,3,must\n2,6,must\n0,1,cannot\n1,2,cannot\n0,2,cannot\n"
    Path("links.csv").write_text(truth)
    command(f"{RERUN} --preset paper -k 3")
    assert_the_cast_is_right()
