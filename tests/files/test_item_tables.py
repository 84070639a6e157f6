"""Links, tracks and labels files."""

from pathlib import Path

import numpy as np
import pytest

from pairclust.constraints.links import listed_votes
from pairclust.files.labels import read_clusters, read_labels
from pairclust.files.links import read_links
from pairclust.files.tracks import read_tracks

IDS = list("abcdef")
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(lines):
    Path("file.csv").write_text(lines.replace(" | ", "\n"), encoding="utf-8")
    return Path("file.csv")


def pairs(links):
    return tuple(
        " ".join(IDS[a] + IDS[b] for a, b in kind) for kind in (links.must_link, links.cannot_link)
    )


@pytest.mark.parametrize(
    "lines",
    [
        "item1,item2,type | a,b,ML | a,c,CL",
        "i,j,label | a,b,1 | a,c,-1",
        "id_a;id_b;constraint | a;b;Must-Link | a;c;cannot link",
        "Title | ,source,target,answer | 0,a,b,same | 1,a,c,different",
        "relation,b,a | must,b,a | cannot,c,a",
        "a,b,same | a,b,TRUE | a,c,FALSE",
        "left,right,is_different | a,b,0 | a,c,1",
        "face,other,link | a,b,1.0 | a,c,-1.0",
        "a,b,same | a,c,different",
        "a b 1 | a c -1",
    ],
)
def test_links_as_people_write_them(lines):
    assert pairs(read_links(saved(lines), IDS)) == ("ab", "ac")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("a,b,label | a,b,1 | a,c,0", "line 3.*call the column 'same'"),
        ("a,b,same | a,b,1 | a,c,0 | a,d,-1", "line 3: the relation must be"),
        ("a,b,relation | a,b,(1)", "line 2: the relation must be"),
        ("a,b,relation | a,b,not same", "line 2: the relation must be"),
        ("a,b,weight | a,b,1 | a,c,1", "needs a header with the columns a, b, relation"),
        ("a,b,relation,confidence | a,b,must,90", "line 2: the confidence.*0.5 to 1"),
        ("a,b,relation,confidence | a,b,must,0.3", "line 2: the confidence"),
        ("a,b,relation,relation | a,b,must,cannot", "header|two columns"),
    ],
)
def test_links_whose_meaning_is_not_plain(lines, message):
    with pytest.raises(ValueError, match=message):
        read_links(saved(lines), IDS)


def test_row_names_from_r_are_no_ids():
    with pytest.warns(UserWarning, match="first column is taken as row names"):
        links = read_tracks(saved('"id" "track" | "1" 2 1 | "2" 3 1'), list("123"))
    assert links.must_link.tolist() == [[1, 2]]


def test_whole_ids_may_be_saved_as_floats_but_not_rounded():
    links = read_links(saved("a,b,relation | 7.0,1e+05,must"), ["7", "100000"])
    assert links.must_link.tolist() == [[0, 1]]
    with pytest.raises(ValueError, match=r"unknown id '1E\+05'"):
        read_links(saved("a,b,relation | 7,1E+05,must"), ["7", "100000"])


def test_confidences_and_unused_columns():
    lines = "a;b;relation;weight;Confidence | a;b;must;3;0,9 | a;b;cannot;1; | a;c;cannot;1;1"
    with pytest.warns(UserWarning, match="no use is made of the column 'weight'"):
        votes = listed_votes(read_links(saved(lines), IDS))
    assert votes.same.tolist() == [True, False, False]
    np.testing.assert_array_equal(votes.confidence, [0.9, np.nan, 1])


def test_a_pair_given_both_ways_is_two_votes_or_an_error():
    path = saved("a,b,relation | a,b,must | b,a,cannot")
    assert listed_votes(read_links(path, IDS)).same.tolist() == [True, False]
    with pytest.raises(ValueError, match="both ways: a must-link b, a cannot-link b"):
        read_links(saved("a,b,relation,confidence | a,b,must,1 | b,a,cannot,1"), IDS)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("ID;Track;Frame | c;t2;7 | a;t1;7 | b;T1;8 | d;;8", ("ab", "ac bc")),
        ("id,track | a,1 | b,1 | c,NA | d,NA | e,-1 | f,-1.0", ("ab", "")),
        ("id,video,track,frame | a,e1,1,1 | b,e1,1,2 | c,e1,2,2 | e,e2,3,1", ("ab", "ac bc")),
        ("id,track,frame_id | a,1,1 | b,1,2 | e,3,1", ("ab", "ae be")),
        (",Face ID,trackId,Frame Number | 0,a,1,1 | 1,b,1,2 | 2,e,3,1", ("ab", "ae be")),
        ("id,track,frame | a,1,-1 | b,2,-1", ("", "")),
    ],
)
def test_tracks(lines, expected):
    assert pairs(read_tracks(saved(lines), IDS)) == expected


@pytest.mark.parametrize(
    ("lines", "must", "message"),
    [
        ("id,clip,track | a,x,1 | b,x,1 | c,y,1", "ab", "line 4: track 1 is in two videos"),
        ("id,track,time | a,1,0 | b,1,4", "ab", "no use is made of 'time'"),
        ("id,track,frame | a,0,5 | b,0,5", "ab", "track 0 is in frame 5 twice"),
        ("id,track | a,1 | b,lost | c,lost", "bc", "'lost' is taken as the name of a track"),
    ],
)
def test_doubtful_tracks_are_named(lines, must, message):
    with pytest.warns(UserWarning, match=message):
        assert pairs(read_tracks(saved(lines), IDS))[0] == must


def test_accents_match_however_they_are_composed():
    links = read_tracks(saved("id,track | c,1 | e\u0301,1"), ["c", "\xe9"])
    assert links.must_link.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "lines",
    [
        "id,label | a,7 | c,2 | d,7",
        "Class;Name | 7;a | 2;c | 7;d | NA;e | 7;a",
        ",0 | a,7.0 | b, | c,2.0 | d,7.0",
        ",wine,label | 0,a,7 | 1,c,2 | 2,d,7",
        ",id,species | 0,a,7 | 1,c,2 | 2,d,7",
        "id,label | a,7 | b,#REF! | c,2 | d,7",
        "sample,species | a,7 | c,2 | d,7",
        "a\t7 | c\t2 | d\t7",
    ],
)
def test_labels(lines):
    assert read_labels(saved(lines), IDS) == ["7", None, "2", "7", None, None]


@pytest.mark.parametrize(
    ("lines", "labels", "message"),
    [
        ("id,label | a,0 | b,-1 | c,1", ["0", None, "1"], "'-1' is taken as no label"),
        ("id,label | a,1 | b,-1 | c,1", ["1", "-1", "1"], "'-1' is taken as a class"),
        ("id,label | a,Cat | b,cat", ["Cat", "Cat", None], "'cat' is taken as 'Cat'"),
        ("z,cat | b,dog", [None, "dog", None], "line 1 is taken as the header"),
    ],
)
def test_doubtful_labels_are_named(lines, labels, message):
    with pytest.warns(UserWarning, match=message):
        assert read_labels(saved(lines), IDS[:3]) == labels


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("id,label | a,cat | a,dog", "line 3: the id 'a' is on line 2 too"),
        ("id,label | z,cat", "line 2: unknown id 'z'"),
        ('id,label | a,"cat | b,dog', "line 2: a quote is opened"),
        ("label | cat | dog", "needs a header with the columns id, label"),
    ],
)
def test_bad_labels(lines, message):
    with pytest.raises(ValueError, match=message):
        read_labels(saved(lines), IDS)


def test_unknown_ids_are_not_passed_over_as_titles():
    with pytest.warns(match="line 1 is taken as"), pytest.raises(ValueError, match="id 'y'"):
        read_labels(saved("plant,kind | y,cat | z,cat | a,dog"), IDS)


def test_an_earlier_result_may_hold_other_items():
    assert read_clusters(saved("id,cluster | z,0 | b,1"), IDS[:2]) == [None, "1"]
    with pytest.raises(ValueError, match="names none of the items"):
        read_clusters(saved("id,cluster | z,0"), IDS)
