import numpy as np
import pytest

from pairclust.files.items import read_views
from saved_views import read_one

ROWS = [[1.5, -2.0], [3.25, 4.0], [0.0, 10.0]]


def saved(folder, text, name="view.csv"):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        "id,x,y\na,1.5,-2\nb,3.25,4\nc,0,10\n",
        "\ufeffID;X;Y\r\na;1,5;-2\r\nb;3,25;4\r\nc;0;10\r\n;;\r\n",
        "Survey, 2024\n\nid\tx\ty\na\t1.5\t-2\n\nb\t3.25\t4\nc\t0\t1e1",
        'id,x,y,\n"a","1,5",-2,\n b ,"3,25",4,\nc,0,10,\n',
        "x,id,y\n1.5,a,-2\n3.25,b,4\n0,c,10\n",
        "id,400,410\na,1.5,-2\nb,3.25,4\nc,0,10\n",
        ",0,1\na,1.5,-2\nb,3.25,4\nc,0,10\n",
        '"x" "y"\n"a" 1.5 -2\n"b" 3.25 4\n"c" 0 10\n',
        "Title,,\nname,x,y\na,1.5,-2\nb,3.25,4\nc,0,10\n",
        "a,1.5,-2\nb,3.25,4\nc,0,10\n",
        "Title\r\rid,x,y\ra,1.5,-2\r \rb,3.25,4\rc,0,10\r",
        "Samples,3\nid, x, y\na, 1.5, -2\nb, 3.25, 4\nc, 0, 10\n",
        ",,,\n,name,x,y\n,a,1.5,-2\n,b,3.25,4\n,c,0,10\n",
        "x,y,name\n1.5,-2,a\n3.25,4,b\n0,10,c\n",
    ],
)
def test_a_view_with_ids_as_people_save_it(tmp_path, text):
    view = read_one(saved(tmp_path, text))
    assert (view.own_ids, view.rows.tolist()) == (["a", "b", "c"], ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2\n3.25,4\n0,10\n",
        "x,y\n1.5,-2\n3.25,4\n0,10\n",
        "1,5;-2\n3,25;4\n0;10\n",
        "Data\nx y\n1.5  -2\n3.25 4\n0    10\n",
        "# x y\n1.5 -2\n3.25 4\n0 10\n",
        "Na,Mg\n1.5,\N{MINUS SIGN}2\n3.25,4\n0,10\n",
    ],
)
def test_a_view_without_ids(tmp_path, text):
    view = read_one(saved(tmp_path, text))
    assert (view.own_ids, view.rows.tolist()) == (None, ROWS)


def test_an_item_may_be_called_id(tmp_path):
    view = read_one(saved(tmp_path, "state,x,y\nIA,1.5,-2\nID,3.25,4\nIL,0,10\n"))
    assert (view.own_ids, view.rows.tolist()) == (["IA", "ID", "IL"], ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1,5;1.234\n-2,5;7\n",
        'x,y\n1.5,"1,234"\n-2.5,7\n',
        "x,y\n1.5 kg,1234\n-2.5 kg,7\n",
        "x,y\n1.5,1234\n(2.5),7\n",
        "x,y\n1.5,1234\n2.5-,7\n",
        'x,y\n1.5%,"$1,234.00"\n-2.5%,$7.00\n',
        "x\ty\n1,5\t1\xa0234,0 €\n-2,5\t7,0 €\n",
    ],
)
def test_amounts_as_spreadsheets_show_them(tmp_path, text):
    assert read_one(saved(tmp_path, text)).rows.tolist() == [[1.5, 1234], [-2.5, 7]]


@pytest.mark.parametrize("gap", ["", "NaN", "NA", "-", "?", "#DIV/0!"])
def test_a_gap_gets_the_median(tmp_path, gap):
    view = read_one(saved(tmp_path, f"x,y\n1,2\n{gap},3\n2,4\n9,5\n"))
    assert view.rows.tolist() == [[1, 2], [2, 3], [2, 4], [9, 5]]
    np.save(tmp_path / "view.npy", [1, np.nan, 2, 9])
    assert read_one(tmp_path / "view.npy").rows.tolist() == [[1], [2], [2], [9]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_text_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "view.csv").write_text("id,Größe\nJosé,1\nÑu€,2\n", encoding)
    view = read_one(tmp_path / "view.csv")
    assert (view.ids, view.cells(1)) == (["José", "Ñu€"], {"Größe": "2"})


@pytest.mark.parametrize("spelling", ['"[{}, {}]"', "[{} {}]", '"({},{})"', '"{{{},{}}}"'])
def test_a_column_of_lists_is_a_view_of_its_own(tmp_path, spelling):
    lines = [f"{spelling.format(*row)},{size}" for size, row in enumerate(ROWS)]
    sizes, embedding = read_one(saved(tmp_path, "\n".join(["e,size", *lines]))).views
    assert (sizes.tolist(), embedding.tolist()) == ([[0], [1], [2]], ROWS)


def test_a_header_that_counts_the_columns_is_named(tmp_path):
    with pytest.warns(UserWarning, match="line 1 counts the columns"):
        assert read_one(saved(tmp_path, "0,1,2\n5,6,7\n")).rows.tolist() == [[5, 6, 7]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,x,y\na,1,2\nb,3,tall\n", "line 3, column y: 'tall'"),
        ("1,oops\n3,4\n5,6\n", "line 1, column 2: 'oops'"),
        ("id,x\na,1\na,2\n", "line 3: the id 'a' is on line 2 too"),
        ("id,x\na,1\nb,2,3\nc,4\n", "line 3: 3 cells"),
        ('id,x\n"a,1\nb,2\n', "line 2: a quote is opened"),
        ("id,x\na,inf\nb,2\n", "line 2, column x: 'inf' is not a finite"),
        ("x;y\n1,5;1\n2.5;7\n3,5;2\n", "line 3, column x: '2.5' could mark decimals"),
        ("x\ty\n1,234\t1\n2,500\t7\n", "could mark decimals or thousands"),
        ('id,e\na,"[1, 2]"\nb,"[3]"\n', "line 3, column e: the lists differ in length"),
        ("id,x\n", "holds no numbers"),
        ("id\na\nb\n", "holds no numbers"),
        ("", "holds no numbers"),
    ],
)
def test_a_bad_view_names_the_place(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read_one(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([[1.0, np.inf]]), "row 0, column 1"),
        (np.array(["a"]), "must hold numbers"),
        (np.zeros((2, 2, 2)), "one row an item"),
        (np.array([{}]), "cannot be read as npy"),
    ],
)
def test_a_bad_array(tmp_path, array, message):
    np.save(tmp_path / "view.npy", array)
    with pytest.raises(ValueError, match=message):
        read_one(tmp_path / "view.npy")


def test_views_are_matched_by_id(tmp_path):
    first = saved(tmp_path, "id,x\n2,20\n0,0\n1,10\n", "a.csv")
    second = saved(tmp_path, "id,y\n1,11\n2,21\n0,1\n", "b.csv")
    np.save(tmp_path / "c.npy", [2, 12, 22])
    items = read_views([first, second, tmp_path / "c.npy"])
    assert items.ids == ["2", "0", "1"]
    assert np.hstack(items.views).tolist() == [[20, 21, 22], [0, 1, 2], [10, 11, 12]]


@pytest.mark.parametrize(
    ("others", "message"),
    [
        (["id,y\na,1\n"], "lacks the id 'b'"),
        (["id,y\na,1\nb,2\nc,3\n"], "lacks the id 'c'"),
        (["1\n2\n3\n"], "has 2 and .* has 3"),
        (["id,y\nb,1\na,2\n", "1\n2\n"], "give it an id column"),
    ],
)
def test_views_that_do_not_match(tmp_path, others, message):
    texts = ["id,x\na,1\nb,2\n", *others]
    with pytest.raises(ValueError, match=message):
        read_views([saved(tmp_path, text, f"{n}.csv") for n, text in enumerate(texts)])


def test_a_row_of_totals_is_refused_but_an_item_may_be_called_total(tmp_path):
    with pytest.raises(ValueError, match="line 4: a row of totals"):
        read_one(saved(tmp_path, "id,x,y\na,1,2\nb,3,4\nTotal,4,6\n"))
    with pytest.raises(ValueError, match="line 4: a row of totals"):
        read_one(saved(tmp_path, "id,x,y\na,1,yes\nb,3,no\nTotal,4,\n"))
    assert read_one(saved(tmp_path, "id,x,y\nBP,1,2\nEni,3,4\nTotal,2,2\n")).ids[2] == "Total"
