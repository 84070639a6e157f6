import pytest

from pairclust.core.names import find_name, name_key, suggestion


@pytest.mark.parametrize(
    ("a", "b"),
    [("Anna Scott", " anna_scott "), ("Zoe\u0308", "ZO\u00cb"), ("a\u00a0b", "A - B"), ("ß", "SS")],
)
def test_spellings_of_one_name_share_a_key(a, b):
    assert name_key(a) == name_key(b)


@pytest.mark.parametrize(
    ("a", "b"), [("1-12", "11-2"), ("B-", "B"), ("-1", "1"), ("Ann A", "Anna")]
)
def test_different_names_stay_apart(a, b):
    assert name_key(a) != name_key(b)


def test_gaps_may_be_left_out_only_where_one_name_fits():
    assert find_name("mustlink", ["must-link", "cannot-link"]) == "must-link"
    assert find_name("ANNA", ["Ann A", "Anna"]) == "Anna"
    assert find_name("112", ["1-12", "11-2"]) is None
    assert find_name("id", ["ID", "id"]) == "id"


def test_a_near_name_is_suggested_as_it_is_spelt():
    assert suggestion("cmvf", ["CMVFC", "SSC"]) == " (did you mean CMVFC?)"
    assert suggestion("kmeans", ["CMVFC", "SSC"]) == ""
