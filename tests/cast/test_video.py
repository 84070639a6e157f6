"""From photographed faces to people, with the real detectors and models."""

import bz2
import json
import shutil
import wave
from pathlib import Path

import pandas as pd
import pytest

from films import FACE, PLACES, SHOT_FRAMES, SHOTS, write_film, write_interlaced
from pairclust.cast import edits
from pairclust.cast.review import opened_review
from pairclust.papers.cao2015.data.loading import load_faces
from pairclust.video.models import DLIB_MODELS, YUNET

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


def test_the_cast_its_screen_time_and_its_manifest(command, models):
    write_film("film.mp4")
    command(f"video film.mp4 -o out --models {models}")
    assert_the_cast_is_right()
    assert pd.read_csv("out/screen-time.csv")["seconds"].tolist() == pytest.approx([3, 2, 2], 0.05)
    record = json.loads(Path("out/run.json").read_text())
    assert (record["format_version"], record["complete"]) == (3, True)
    faces = load_faces("mine", "unused", 0, {"layout": "manifest", "path": "out/manifest.csv"})
    assert (len(faces.people), len(set(faces.tracks))) == (3, 7)


@pytest.mark.parametrize("storage", [{"aspect": 2}, {"turns": 1, "mirrored": True}])
def test_boxes_are_in_display_pixels(command, models, storage):
    write_film("film.mp4", **storage)
    assert command(f"video film.mp4 -o out --models {models}").code == 0
    assert_the_cast_is_right()


def test_faces_are_found_after_a_change_to_portrait(command, models):
    parts = write_film(Path("a.ts"), [[(0, 0)]]), write_film(Path("b.ts"), [[(0, 2)]], tall=True)
    Path("film.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    command(f"video film.ts -o out --models {models}")
    assert people() == [1, 1]
    late = pd.read_csv("out/faces.csv").query("track == 1")
    assert (late["y"] + late["height"] / 2).between(410, 510).all()
    assert (late["width"] / late["height"]).between(0.9, 1.1).all()


def test_screen_time_follows_a_variable_frame_rate(command, models):
    write_film("film.mp4", [[(0, 0)], [(4, 0)]], slow_from=SHOT_FRAMES)
    command(f"video film.mp4 -o out --models {models}")
    assert pd.read_csv("out/screen-time.csv")["seconds"].tolist() == pytest.approx([2, 1], 0.1)


@pytest.mark.parametrize("flagged", [True, False])
def test_interlaced_film_gives_what_progressive_film_gives(command, models, flagged):
    write_interlaced("film.mp4", flagged)
    command(f"video film.mp4 -o out --models {models}")
    assert pattern(people()) == [0, 1, 1, 0]
    assert pd.read_csv("out/screen-time.csv")["seconds"].tolist() == pytest.approx([2, 2], 0.05)


def test_one_face_twice_in_a_frame_is_two_people(command, models):
    write_film("film.mp4", [[(0, 0), (0, 0)]])
    command(f"video film.mp4 -o out --models {models}")
    assert people() == [1, 2]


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


def test_without_models_both_ways_out_are_named(command, models):
    write_film("film.mp4", SHOTS[:1])
    error = command("video film.mp4 -o out").err
    assert "--models DIR" in error
    assert "--preset paper" in error
    Path("source").mkdir()
    for model in DLIB_MODELS:
        packed = bz2.compress((models / model.name).read_bytes(), 1)
        Path("source", model.download_name).write_bytes(packed)
    assert f"{YUNET.name} cannot be had" in command("video film.mp4 -o out --models source").err
    shutil.copyfile(models / YUNET.name, Path("source", YUNET.name))
    assert "2 people" in command("video film.mp4 -o out --models source").out


def test_the_detector_is_downloaded_and_checked(command, models, downloads):
    write_film("film.mp4", SHOTS[:1])
    shutil.copytree(models, "c/models", ignore=lambda *_: [YUNET.name])
    source = downloads / YUNET.name
    source.write_text("another file")
    assert "wrong checksum" in command("video film.mp4 -o out").err
    shutil.copyfile(models / YUNET.name, source)
    assert "2 people" in command("video film.mp4 -o out").out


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
    write_film("more.mp4", SHOTS[1:2])
    outcome = command("video more.mp4 -o out --preset paper -k 3")
    assert "3 people in 8 tracks of 2 films" in outcome.out
    assert pattern(people()[:7]) == pattern(PEOPLE)
    with opened_review(Path("out")) as review:
        review.correct(edits.different_people(review.cast, [0, 7]))
        for track in (1, 2):
            review.correct(edits.different_people(review.cast, [track, 7]))
        assert review.cast.person_of[7].tracks == [7]
        review.correct(edits.named(review.cast, [7], "Ann"))
    assert "1 track: Ann" in command("video --forget film -o out --preset paper -k 1").out
