"""A correction does what its button says, and the server answers only its own page."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from painted import ANN, BOB, CY, groups, names, write_painted
from pairclust.cast import edits
from pairclust.cast.review import opened_review

server = pytest.importorskip("pairclust.cast.server")
SPLIT_ANN = [[0, 2, 7], BOB, [4, 6], CY]


@pytest.fixture
def review(done):
    with opened_review(Path("out")) as review:
        yield review


def press(review, edit, *arguments):
    message = review.correct(edit(review.cast, *arguments))
    review.finish()
    return message


def test_same_person_joins_whole_people_and_an_earlier_k_forces_no_other_split(command, done):
    command("video film.mp4 -o out -k 4")
    assert groups() == SPLIT_ANN
    with opened_review(Path("out")) as review:
        assert [[p.tracks for p in pair] for pair in review.cast.questions] == [[[0, 2, 7], [4, 6]]]
        assert "Moved tracks 4 and 6 to Person 1." in press(review, edits.same_person, [0, 4])
        assert groups() == [ANN, BOB, CY]
    assert "They make 3 of -k 4" in command("video film.mp4 -o out -k 4").out
    assert groups() == [ANN, BOB, CY]


def test_people_who_look_unlike_are_joined_and_undo_parts_them(review):
    press(review, edits.same_person, [5, 3])
    assert groups() == [ANN, sorted(BOB + CY)]
    review.undo()
    review.finish()
    assert (groups(), Path("out/links.csv").read_text()) == ([ANN, BOB, CY], "a,b,relation\n")


def test_not_this_person_keeps_the_faces_together_and_earlier_marks_in_force(review):
    press(review, edits.named, [0], "Ann")
    press(review, edits.same_person, [0, 2])
    press(review, edits.same_person, [4, 6])
    marks = review.cast.corrections.runs
    press(review, edits.not_this_person, [0, 2, 7])
    assert groups() == SPLIT_ANN
    assert review.cast.corrections.runs[:2] == marks
    assert (review.cast.person_of[4].name, review.cast.person_of[0].name) == ("Ann", "")


def test_faces_taken_out_one_by_one_can_find_each_other(review):
    press(review, edits.not_this_person, [4])
    press(review, edits.not_this_person, [6])
    assert groups() == SPLIT_ANN


def test_a_face_can_leave_a_joined_person(review):
    press(review, edits.same_person, [5, 3])
    press(review, edits.not_this_person, [5])
    assert groups() == [ANN, [*BOB, 9], [5]]


def test_one_name_joins_two_people_and_can_be_changed(review):
    press(review, edits.named, [1], "Bob")
    press(review, edits.named, [5], " bob")
    assert (groups(), review.cast.person_of[9].name) == ([ANN, sorted(BOB + CY)], "Bob")
    press(review, edits.named, [9], "Robert")
    assert set(review.cast.corrections.names.values()) == {"Robert"}
    press(review, edits.named, [9], "")
    assert Path("out/names.csv").read_text() == "track,name\n"


def test_each_refusal_gives_its_reason(review):
    press(review, edits.different_people, [3, 5])
    press(review, edits.same_person, [4, 6])
    press(review, edits.named, [0], "Ann")
    press(review, edits.named, [5], "Cy")
    for edit, arguments, reason in [
        (edits.same_person, [[2, 3]], "tracks 0 and 1 are seen together in frame 1"),
        (edits.named, [[1], "Ann"], "tracks 0 and 1 are seen together"),
        (edits.same_person, [[8, 9]], "you marked tracks 3 and 5 as different"),
        (edits.different_people, [[4, 6]], "tracks 4 and 6 as one person"),
        (edits.different_people, [[0, 2, 7]], "exactly two"),
        (edits.not_this_person, [CY], "every face of Cy"),
    ]:
        with pytest.raises(ValueError, match=reason):
            edit(review.cast, *arguments)
    assert "0 and 1 share frame 1" in press(review, edits.same_person, [0, 1])  # A mirror.
    assert groups() == [sorted(ANN + BOB), CY]


def test_people_who_look_unlike_are_not_asked_about(review):
    assert review.cast.questions == []


def test_removing_a_join_by_name_parts_the_two(review):
    press(review, edits.named, BOB, "Bob")
    press(review, edits.named, CY, "Bob")
    press(review, edits.named, CY, "Robert")
    (run,) = review.cast.corrections.runs
    press(review, edits.without_run, [run.track, *run.others])
    assert (groups(), names()) == ([ANN, BOB, CY], {"Robert": BOB})


def test_two_names_can_be_swapped(review):
    for tracks, name in [(BOB, "Cy"), (CY, "Bob"), (BOB, "Bob"), (CY, "Cy")]:
        press(review, edits.named, tracks, name)
    assert names() == {"Bob": BOB, "Cy": CY}


def test_a_face_that_was_taken_out_of_a_named_person_can_return(review):
    press(review, edits.named, ANN, "Ann")
    press(review, edits.not_this_person, [2])
    assert names() == {"Ann": [0, 4, 6, 7]}
    press(review, edits.without_run, [2, 0, 4, 6, 7])
    assert names() == {"Ann": ANN}


@pytest.mark.parametrize("change", ["correction", "film"])
def test_a_name_stays_on_the_faces_that_were_seen_with_it(command, painting, change):
    """Track 2 alone holds 0 and 1 away from 3 and 4. Without it, or with more faces between
    them, they would be one."""
    write_painted("film.mp4", [[(0, 0)], [(0.04, 0)], [(0.1, 0), (0.4, 0)], [(0.44, 0)]])
    write_painted("more.mp4", [[(0.42, 0)]])
    command("video film.mp4 -o out")
    with opened_review(Path("out")) as review:
        press(review, edits.named, [3, 4], "Thom")
        if change == "correction":
            press(review, edits.not_this_person, [2])
    if change == "film":
        Path("out/ignored.csv").write_text("track\n2\n")
        command("video more.mp4 -o out")
    assert names() == {"Thom": [3, 4, 5] if change == "film" else [3, 4]}


def test_files_outrank_a_name_from_the_page(command, done):
    with opened_review(Path("out")) as review:
        press(review, edits.named, ANN, "Ann")
    Path("links.csv").write_text("4,0,cannot\n")
    command("video film.mp4 -o out --links links.csv")
    assert names() == {"Ann": [0, 2, 6, 7]}
    Path("names.csv").write_text("track,name\n0,Anna\n")
    command("video film.mp4 -o out --names names.csv")
    assert names() == {"Anna": [0, 2, 7]}


def test_any_run_of_corrections_does_what_each_says(review, monkeypatch):
    monkeypatch.setattr(review, "_write_results", lambda cast: None)
    rng, first, accepted = random.Random(0), review.cast.people, 0
    kinds = [edits.same_person, edits.different_people, edits.not_this_person, edits.moved_to, None]
    for step in range(300):
        if step % 15 == 14:
            with suppress(ValueError):
                while review.undo():
                    pass
            assert review.cast.people == first
        before, chosen = review.cast, rng.sample(range(10), 2)
        edit, name = rng.choice(kinds), rng.choice(["Ann", "Bob", "Cy"])
        try:
            corrections = edit(before, chosen) if edit else edits.named(before, chosen[:1], name)
        except ValueError:
            continue
        review.correct(corrections)
        accepted += 1
        a, b = (review.cast.person_of[track] for track in chosen)
        old_a, old_b = (set(before.person_of[track].tracks) for track in chosen)
        if edit is edits.same_person:
            assert set(a.tracks) >= (set(chosen) if old_a == old_b else old_a | old_b)
        elif edit is edits.different_people:
            assert a is not b
        elif edit is edits.not_this_person:
            assert set(a.tracks) & old_a <= set(chosen)
        elif edit is edits.moved_to:
            assert set(a.tracks) >= {*old_a, *chosen}
        else:
            assert a.name == name
            assert set(a.tracks) >= old_a
        for track in before.corrections.names.keys() - old_a - old_b if edit else []:
            assert review.cast.person_of[track].name == before.person_of[track].name
    assert accepted > 150


@pytest.fixture
def client(review):
    local = server.review_server(review, 0)
    with local.http:
        client = local.app.test_client()
        client.at = {"base_url": local.origin, "query_string": {"token": local.token}}
        yield client


def post(client, **order):
    order = {"version": 0, "action": "different", "tracks": [5, 9]} | order
    return client.post("/correct", json=order, **client.at)


@pytest.mark.parametrize(
    "path", ["run.json", "../film.mp4", "faces/../../film.mp4", "faces/10.jpg"]
)
def test_no_file_is_served(client, path):
    assert client.get(f"/{path}", **client.at).status_code == 404


def test_bad_and_stale_orders_change_nothing(client):
    for order in ({"tracks": [5, 70]}, {"tracks": [[5]]}, {"action": "x"}, {"action": "name"}):
        assert post(client, **order).status_code == 400
    assert "had changed" in post(client, version=3).json["message"]
    assert groups() == [ANN, BOB, CY]


def test_a_file_edited_during_the_review_is_taken_up(client):
    Path("out/links.csv").write_text("a,b,relation\n0,2,must\n")
    assert post(client).status_code == 409
    assert post(client, version=1).status_code == 200
    assert Path("out/links.csv").read_text() == "a,b,relation\n0,2,must\n5,9,cannot\n"
    Path("out/links.csv").write_text("a,b,relation\n0,2,maybe\n")
    assert "line 2" in post(client, version=2).json["message"]


def test_a_folder_without_a_cast_is_refused(command):
    assert "holds no finished cast" in command("review absent").err
    assert not Path("absent").exists()
