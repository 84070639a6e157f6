"""A correction does what its button says, and the server answers only its own page."""

import random
from contextlib import suppress
from pathlib import Path

import pytest

from painted import ANN, BOB, CY, groups
from pairclust.cast import edits
from pairclust.cast.doubts import most_doubtful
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
        assert [person.tracks for person in most_doubtful(review.cast, [])] == [[0, 2, 7], [4, 6]]
        assert (
            press(review, edits.same_person, [0, 4]) == "Saved. Moved tracks 4 and 6 to Person 1."
        )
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
    press(review, edits.named, 0, "Ann")
    press(review, edits.same_person, [0, 2])
    press(review, edits.same_person, [4, 6])
    marks = review.cast.corrections.marks
    press(review, edits.not_this_person, [0, 2, 7])
    assert groups() == SPLIT_ANN
    assert review.cast.corrections.marks[:2] == marks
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
    press(review, edits.named, 1, "Bob")
    press(review, edits.named, 5, " bob")
    assert (groups(), review.cast.person_of[9].name) == ([ANN, sorted(BOB + CY)], "Bob")
    press(review, edits.named, 9, "Robert")
    assert set(review.cast.corrections.names.values()) == {"Robert"}
    press(review, edits.named, 9, "")
    assert Path("out/names.csv").read_text() == "track,name\n"


def test_each_refusal_gives_its_reason(review):
    press(review, edits.different_people, [3, 5])
    press(review, edits.same_person, [4, 6])
    press(review, edits.named, 0, "Ann")
    press(review, edits.named, 5, "Cy")
    for edit, arguments, reason in [
        (edits.same_person, [[2, 3]], "tracks 0 and 1 are seen together in frame 1"),
        (edits.named, [1, "Ann"], "tracks 0 and 1 are seen together"),
        (edits.same_person, [[8, 9]], "you marked tracks 3 and 5 as different"),
        (edits.same_person, [[0, 9]], "Ann and Cy have different names"),
        (edits.different_people, [[4, 6]], "tracks 4 and 6 as one person"),
        (edits.different_people, [[0, 2, 7]], "exactly two"),
        (edits.not_this_person, [CY], "every face of Cy"),
    ]:
        with pytest.raises(ValueError, match=reason):
            edit(review.cast, *arguments)
    assert "0 and 1 are both in frame 1" in press(review, edits.same_person, [0, 1])  # A mirror.
    assert groups() == [sorted(ANN + BOB), CY]


def test_questions_end(review):
    assert [person.tracks for person in most_doubtful(review.cast, [])] == [ANN, CY]
    press(review, edits.different_people, [0, 5])
    assert [person.tracks for person in most_doubtful(review.cast, [])] == [BOB, CY]
    assert most_doubtful(review.cast, [(1, 9)]) is None


def test_any_run_of_corrections_does_what_each_says(review, monkeypatch):
    monkeypatch.setattr(review, "_write_results", lambda cast: None)
    rng, first, accepted = random.Random(0), review.cast.people, 0
    for step in range(120):
        if step % 15 == 14:
            with suppress(ValueError):
                while review.undo():
                    pass
            assert review.cast.people == first
        before, chosen = review.cast, rng.sample(range(10), 2)
        edit = rng.choice([edits.same_person, edits.different_people, edits.not_this_person, None])
        name = rng.choice(["Ann", "Bob", "Cy"])
        try:
            corrections = edit(before, chosen) if edit else edits.named(before, chosen[0], name)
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
        else:
            assert a.name == name
    assert accepted > 50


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
