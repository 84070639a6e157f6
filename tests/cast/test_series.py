"""Several films, names, and who appears when."""

import shutil
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

from painted import ANN, BOB, CY, SHOTS, groups, names, write_painted
from pairclust.cast import scan

RUN = "video film.mp4 -o out"


def give_names(command, rows, options=""):
    Path("names.csv").write_text(f"track,name\n{rows}\n", encoding="utf-8")
    return command(f"{RUN} --names names.csv {options}")


def test_a_film_cut_in_two_gives_the_cast_of_the_whole(command, done):
    write_painted("a.mp4", SHOTS[:4])
    write_painted("b.mp4", SHOTS[4:])
    assert "3 people in 10 tracks of 2 films" in command("video a.mp4 b.mp4 -o two").out
    assert groups("two") == groups() == [ANN, BOB, CY]
    assert Path("two/screen-time.csv").read_text() == Path("out/screen-time.csv").read_text()
    one, two = pd.read_csv("out/faces.csv"), pd.read_csv("two/faces.csv")
    assert list(one) == ["track", "frame", "x", "y", "width", "height", "person"]
    assert list(two) == [*one, "film"]
    assert two.groupby("film")["frame"].min().to_dict() == {"a.mp4": 0, "b.mp4": 0}
    assert Path("two/manifest.csv").read_text().count("\n") == 21
    frames = [pd.read_csv(f"{folder}/manifest.csv")["frame"] for folder in ("out", "two")]
    assert frames[0].equals(frames[1])
    assert Path("two/appearances.csv").read_text().splitlines()[:6] == [
        "film,person,name,start,end",
        "a.mp4,1,,0.0,1.0",
        "a.mp4,2,,0.0,0.5",
        "a.mp4,2,,1.0,1.5",
        "a.mp4,1,,1.5,2.0",
        "b.mp4,3,,0.0,0.5",
    ]


def test_adding_a_film_scans_it_alone_and_keeps_what_was_said(command, done, monkeypatch):
    Path("links.csv").write_text("5,9,cannot\n")
    give_names(command, "2,Ann", "--links links.csv")
    write_painted("more.mp4", SHOTS[:2])  # The same people in the same frames.
    scanned, moments = [], scan.moments
    monkeypatch.setattr(
        scan, "moments", lambda film: scanned.append(film.path.name) or moments(film)
    )
    assert command("video more.mp4 film.mp4 -o out").code == 0
    assert scanned == ["more.mp4"]
    assert groups() == [[*ANN, 10, 12], [*BOB, 11], [5], [9]]
    assert names() == {"Ann": [*ANN, 10, 12]}
    assert Path("out/more.vtt").read_text() == (
        "WEBVTT\n\n00:00:00.000 --> 00:00:00.500\nAnn\nPerson 2\n\n"
        "00:00:00.500 --> 00:00:01.000\nAnn\n"
    )


def test_a_name_from_a_file_keeps_its_faces_when_a_film_is_added(command, done):
    give_names(command, "4,Eve", "-k 4")
    write_painted("more.mp4", SHOTS[2:3])
    command("video more.mp4 -o out")
    assert names() == {"Eve": [4, 6]}


def test_a_film_counts_once_and_under_one_name(command, done):
    shutil.copy("film.mp4", "pilot.mp4")
    outcome = command("video pilot.mp4 film.mp4 -o out")
    assert ("counts once" in outcome.err, "in 10 tracks." in outcome.out) == (True, True)
    assert [path.name for path in Path("out").glob("*.vtt")] == ["pilot.vtt"]
    write_painted("Pilot.mkv", SHOTS[:1])
    assert "two different films of one name" in command("video Pilot.mkv -o out").err


def test_a_lost_store_is_named_and_can_be_made_again(command, done):
    Path("out/tracks.sqlite").unlink()
    assert "run pairclust video on film.mp4 again" in command("review out").err
    assert (command(RUN).code, groups()) == (0, [ANN, BOB, CY])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("4,Ann\n9,Cy", {"Ann": ANN, "Cy": CY}),
        ("4,Ann Lee\n9,ann  LEE", {"Ann Lee": sorted(ANN + CY)}),
        ("0,Ann\n4,Eve", {"Ann": [0, 2, 7], "Eve": [4, 6]}),
        ("0,Ann\n5,Ann\n4,Eve", {"Ann": [0, 2, 5, 7, 9], "Eve": [4, 6]}),
    ],
)
def test_a_name_goes_to_the_whole_person(command, done, rows, expected):
    assert give_names(command, rows).code == 0
    assert names() == expected
    command(RUN)
    assert names() == expected


def test_an_empty_name_takes_one_back(command, done):
    give_names(command, "4,Ann\n9,Cy")
    assert "takes back 'Ann' for track 4" in give_names(command, "4,\n1,Bob").err
    assert Path("out/names.old-1.csv").read_text() == "track,name\n4,Ann\n9,Cy\n"
    assert names() == {"Bob": BOB, "Cy": CY}


def test_a_second_name_for_one_person_is_pointed_out(command, done):
    give_names(command, "0,Ann")
    assert "Ann and Anna look like one person" in give_names(command, "4,Anna").out


def test_one_name_does_not_join_people_who_are_seen_together(command, done):
    assert "tracks 0 and 1 share a frame" in give_names(command, "2,Ann\n3,Ann").out
    assert not any({0, 1} <= set(tracks) for tracks in groups())
    assert {2, 3} <= set(names()["Ann"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0,Ann\n0,Bob", "line 3: track 0 is called 'Ann' and 'Bob'"),
        ("70,Ann", "unknown id '70'"),
        ("5,Cy\n9,Cy", "track 9 is called 'Cy'"),
    ],
)
def test_impossible_names_are_refused(command, done, rows, message):
    Path("out/links.csv").write_text("5,9,cannot\n")
    assert message in give_names(command, rows).err


def test_names_stay_text(command, done):
    give_names(command, '0,"=1+<b>Zoë</b> & -->\n\n\x1bx"')
    name = "=1+<b>Zoë</b> & --> x"
    assert list(names()) == [f"'{name}"]
    assert "<b>Zo" not in Path("out/index.html").read_text(encoding="utf-8")
    with av.open("out/film.vtt") as subtitles:
        cues = [bytes(packet).decode() for packet in subtitles.demux() if packet.size]
    assert cues[1] == "=1+&lt;b&gt;Zoë&lt;/b&gt; &amp; --&gt; x"
    assert f": {name}\n" in command(RUN).out


def test_a_forgotten_film_leaves_the_others_their_numbers_and_names(command, done):
    give_names(command, "2,Ann\n5,Cy")
    write_painted("more.mp4", SHOTS[:2])
    command("video more.mp4 -o out")
    Path("film.mp4").rename("elsewhere.mp4")
    assert "has no film third; it has film.mp4 and" in command("video --forget third -o out").err
    assert "2 people in 3 tracks." in command("video --forget film.mp4 -o out").out
    assert (groups(), names()) == ([[10, 12], [11]], {"Ann": [10, 12]})
    assert not any(Path("out", name).exists() for name in ("film.vtt", "tracks.sqlite"))
    assert len(list(Path("out/crops").iterdir())) == 3
    assert "leave no film" in command("video --forget more -o out").err
    assert command("video elsewhere.mp4 -o out").err == ""
    assert names() == {"Ann": [10, 12, *(13 + track for track in ANN)]}


def test_two_people_are_not_merged_because_their_means_are_near(command, painting):
    """The means lie 0.56 apart, and the faces 0.63 in the mean square."""
    write_painted("film.mp4", [[[(x, 0), (x, 0.4)]] for x in (0, 0.56, 0, 0.56)])
    command(RUN)
    assert groups() == [[0, 2], [1, 3]]


def test_a_profile_takes_its_person_from_its_track_and_founds_nobody(command, painting):
    profile = (0, 0, 1)
    write_painted("film.mp4", [[(0, 0)], [[profile, (0, 0), profile]], [profile], [profile]])
    assert "1 person in 2 tracks, 2 more not recognised" in command(RUN).out
    people = pd.read_csv("out/faces.csv").groupby("track")["person"].first()
    assert people.tolist() == [1, 1, 0, 0]
    assert pd.read_csv("out/screen-time.csv")["seconds"].tolist() == [2]
    assert set(pd.read_csv("out/manifest.csv")["track"]) == {0, 1}
    assert "-k 3 is too large" in command(f"{RUN} -k 3").err
    Path("links.csv").write_text("2,0,must\n")
    command(f"{RUN} --links links.csv")
    assert groups() == [[0, 1, 2]]


def test_a_film_of_profiles_has_no_people(command, painting):
    write_painted("film.mp4", [[(0, 0, 1)]])
    assert "0 people in 0 tracks, 1 more not recognised" in command(RUN).out


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "ts"])
def test_times_are_those_that_a_player_shows(command, done, suffix):
    """The sound starts 2 s before the picture."""
    with av.open("film.mp4") as source, av.open(f"late.{suffix}", "w") as target:
        picture = target.add_stream_from_template(source.streams.video[0])
        sound = target.add_stream("mp2", 48_000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 300_000), np.int16), layout="mono")
        silence.sample_rate, silence.pts = 48_000, 0
        target.mux([*sound.encode(silence), *sound.encode()])
        for packet in (packet for packet in source.demux(video=0) if packet.size):
            packet.pts = packet.dts = packet.pts + round(2 / packet.time_base)
            packet.stream = picture
            target.mux(packet)
    command(f"video late.{suffix} -o late")
    early, late = (pd.read_csv(f"{folder}/appearances.csv") for folder in ("out", "late"))
    assert late["start"].tolist() == pytest.approx((early["start"] + 2).tolist(), abs=0.02)
    assert Path("late/late.vtt").read_text().startswith("WEBVTT\n\n00:00:02.0")
