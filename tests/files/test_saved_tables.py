"""One table, saved as pandas, R and spreadsheets save it, gives the same numbers."""

import csv
import gzip
import io
import os
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse

from pairclust.files.columns import Choices
from pairclust.files.items import read_views
from saved_views import read_one

X = np.random.default_rng(0).normal(6, 2, (30, 2)).round(2)
TABLE = pd.DataFrame(X, columns=["length", "width"])
NAMES = [f"s{row:02}" for row in range(30)]
FROM_0, FROM_1 = [str(row) for row in range(30)], [str(row) for row in range(1, 31)]
SHUFFLED = (1000 + 7 * np.random.default_rng(0).permutation(30)).tolist()
CODES = ["NA", "None", "NO", "null", *NAMES[4:]]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def led_by(name, cells, table=TABLE):
    return pd.concat([pd.Series(list(cells), name=name), table], axis=1)


def headed(*names):
    return TABLE.set_axis(names, axis=1)


def read(text, **choices):
    """The view, and its warnings as one text."""
    Path("view.csv").write_text(text)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        view = read_one(Path("view.csv"), **choices)
    return view, " ".join(str(warning.message) for warning in caught)


def plain(table, **options):
    return table.to_csv(index=False, **options)


def from_r(table, **options):
    return table.set_axis(FROM_1).to_csv(sep=" ", index_label=False, **options)


SAVED = {
    "index": (TABLE.to_csv(), FROM_0),
    "index and id": (led_by("id", NAMES).to_csv(), NAMES),
    "index and name": (led_by("name", NAMES).to_csv(), NAMES),
    "index and any text": (led_by("wine", NAMES).to_csv(), NAMES),
    "index saved twice": (pd.read_csv(io.StringIO(TABLE.to_csv())).to_csv(), FROM_0),
    "index reset": (plain(TABLE.reset_index()), FROM_0),
    "named index, numbered columns": (headed(0, 1).rename_axis("row").to_csv(), FROM_0),
    "years": (headed(2019, 2020).set_axis(NAMES).to_csv(), NAMES),
    "sample_id": (plain(led_by("sample_id", FROM_1)), FROM_1),
    "PassengerId": (plain(led_by("PassengerId", SHUFFLED)), list(map(str, SHUFFLED))),
    "Patient No.": (plain(led_by("Patient No.", SHUFFLED)), list(map(str, SHUFFLED))),
    "id last": (plain(TABLE.assign(sample_id=FROM_1)), FROM_1),
    "two ids": (plain(led_by("name", NAMES).assign(batch_id=7)), NAMES),
    "ids like missing values": (plain(led_by("country", CODES)), CODES),
    "R": (from_r(TABLE, quoting=csv.QUOTE_NONNUMERIC), FROM_1),
    "R with ids": (from_r(led_by("id", NAMES)), NAMES),
    "R with decimal commas": (from_r(TABLE, decimal=","), FROM_1),
    "European": (TABLE.to_csv(sep=";", decimal=","), FROM_0),
    "R with numbered columns": (from_r(headed(1, 2)), FROM_1),
    "index that repeats": (led_by("key_id", NAMES).set_axis([0, 1] * 15).to_csv(), NAMES),
    "index reset before ids": (plain(led_by("gene", NAMES).reset_index()), NAMES),
    "printed": (TABLE.to_string(), FROM_0),
}


@pytest.mark.parametrize(("text", "ids"), SAVED.values(), ids=SAVED)
def test_the_clean_numbers_come_out(text, ids):
    view, said = read(text)
    assert (view.own_ids, view.rows.tolist(), said) == (ids, X.tolist(), "")


GUESSED = {
    "columns from 1": (plain(headed(1, 2)), None, "line 1 counts the columns"),
    "wavelengths": (plain(led_by("leaf", NAMES, headed(400, 450))), NAMES, "line 1 counts"),
    "counter": (plain(led_by("Probe", FROM_1)), FROM_1, "Probe counts the rows"),
    "counter named like a measure": (plain(led_by("county", FROM_1)), FROM_1, "counts the rows"),
    "index, no header": (TABLE.to_csv(header=False), FROM_0, "--id none"),
    "R with commas": (TABLE.to_csv(index_label=False), FROM_0, "row names"),
}


@pytest.mark.parametrize(("text", "ids", "message"), GUESSED.values(), ids=GUESSED)
def test_a_guess_is_announced(text, ids, message):
    view, said = read(text)
    assert (view.own_ids, view.rows.tolist()) == (ids, X.tolist())
    assert message in said


@pytest.mark.parametrize(
    ("name", "cells", "message"),
    [
        ("year", range(1990, 2020), ""),
        ("x", range(30), ""),
        ("lipid", X[:, 0] + 1, ""),
        ("index", X[:, 0] + 1, ""),
        ("income", SHUFFLED, ""),
        ("barcode", SHUFFLED, "pass --id barcode or --ignore barcode"),
        ("target", [0, 1, 2] * 10, "may hold the classes"),
    ],
)
def test_a_feature_that_resembles_ids_stays(name, cells, message):
    view, said = read(plain(led_by(name, cells)))
    assert (view.own_ids, view.rows.tolist()) == (None, np.c_[list(cells), X].tolist())
    assert message in said if message else not said


def test_a_first_row_that_may_be_a_header_stays_with_a_warning():
    view, said = read("1,2\n1.5,1.8\n5,8\n8,8\n")
    assert len(view.rows) == 4
    assert "if it is a header, pass --header" in said
    view, said = read("1,2\n1.5,1.8\n5,8\n8,8\n", header=True)
    assert (len(view.rows), said) == (3, "")
    view, said = read(plain(headed(1, 2)), header=False)
    assert (view.rows.tolist(), said) == ([[1, 2], *X.tolist()], "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (plain(led_by("gene", NAMES, headed(7.5, 4.5))), "line 1 is taken as an item"),
        ("id;price\na;1.200\nb;980\n", "points are taken as decimal marks"),
        ("id,x\na,1,25\nb,2,5\n", "if the commas are decimal marks"),
        ("Data\n17\t2.5\n12\t1.5\n", "line 1 is taken as a title"),
    ],
)
def test_what_cannot_be_settled_is_named(text, message):
    assert message in read(text)[1]


def test_a_row_of_sums_without_a_name_is_refused():
    with pytest.raises(ValueError, match="line 32: a row of totals"):
        read(plain(pd.concat([TABLE, TABLE.sum().to_frame().T])))


def test_one_column_with_decimal_commas():
    view, said = read(plain(TABLE[["length"]], sep=";", decimal=","))
    assert view.rows.tolist() == X[:, :1].tolist()
    assert "one column" in said
    assert read("x,y\n8,33\n4,65\n")[0].rows.tolist() == [[8, 33], [4, 65]]


@pytest.mark.parametrize("words", [("True", "False"), ("TRUE", "FALSE"), ("yes", "No")])
def test_truth_values(words):
    view, _ = read(plain(led_by("large", words * 15)))
    assert view.rows.tolist() == np.c_[[1, 0] * 15, X].tolist()


def test_yes_and_no_with_a_third_answer():
    assert read(plain(led_by("loan", ["yes"] * 20 + ["no"] * 9 + ["unknown"])))[0].rows[-1, 0] == 1
    rows = read(plain(led_by("loan", ["yes"] * 20 + ["no"] * 9 + ["maybe"])))[0].rows
    assert rows[:, 2:].sum(axis=0).tolist() == [1, 9, 20]


def test_the_options_settle_each_column():
    text = "n,key,size,colour,note\n1,07,1,red,a\n2,08,,Red,b\n\n3,09,9,NA,c\n4,10,2,,d\n"
    options = {"id": "KEY", "ignore": ["note", "n"], "categorical": ["colour"]}
    view, _ = read(text, **options)
    assert view.own_ids == ["07", "08", "09", "10"]
    assert view.rows.tolist() == [[1, 0, 0, 1], [2, 0, 0, 1], [9, 0, 1, 0], [2, 1, 0, 0]]
    assert view.files[0].summary() == (
        "Read view.csv: 4 rows, 2 features, ids from column key; numbers: size; categories: "
        "colour; left out n, note (ignored); filled 1 missing value; skipped 1 empty row."
    )
    assert read(plain(led_by("Probe", FROM_1)), id="none")[0].rows.shape == (30, 3)


def test_a_mixed_table_needs_no_option():
    table = led_by("colour", ["red", "blue", "Red"] * 10).assign(
        day=["3 May 2021", "2021-05-04 10:00", "05/05/2021"] * 10,
        note=[f"seen by {name} at the gate" for name in NAMES],
        ticket=[f"A/{row}" if row % 3 else str(row) for row in range(30)],
        site="north",
        store_id=[7, 8] * 15,
        blank="",
    )
    view, said = read(plain(table))
    assert (view.rows.tolist(), said) == (np.c_[X, [[0, 1], [1, 0], [0, 1]] * 10].tolist(), "")
    assert view.files[0].summary() == (
        "Read view.csv: 30 rows, 3 features, numbered from 0; numbers: length, width; categories: "
        "colour; left out day (dates); left out note (free text); left out ticket (text of many "
        "values); left out site (one value); left out store_id (names the rows); left out blank "
        "(empty)."
    )


def test_text_that_never_repeats_is_no_category():
    with pytest.raises(ValueError, match=r"30 values.*pass --text body"):
        read(plain(led_by("body", NAMES)), categorical=["body"])


def test_many_categories_take_memory_by_the_row():
    codes = np.random.default_rng(0).integers(500, size=(2500, 20))
    table = pd.DataFrame(codes).add_prefix("c")
    rows = read(plain(table), categorical=list(table))[0].rows
    assert (rows.nnz, rows.shape[1]) == (codes.size, table.nunique().sum())


def test_a_stray_cell_does_not_stretch_a_workbook():
    TABLE.to_excel("view.xlsx", index=False)
    book = openpyxl.load_workbook("view.xlsx")
    book.active["XFD1048576"] = " "
    book.save("view.xlsx")
    assert read_one(Path("view.xlsx")).rows.tolist() == X.tolist()


def test_an_old_workbook():
    view = read_one(Path(__file__).with_name("two-rows.xls"))
    assert (view.ids, view.rows.tolist()) == (["7", "8"], [[1.5, 2], [3, 4]])


def test_what_is_no_table_is_named():
    Image.new("RGB", (9, 9)).save("dog.png")
    with pytest.raises(ValueError, match=r"image/png.*name its folder"):
        read_one(Path("dog.png"))
    Path("view.gz").write_bytes(gzip.compress(b"0,0\n" * 13_000_000, 1))
    with pytest.raises(ValueError, match="unpacks to over 50 MB and 100 times its size"):
        read_one(Path("view.gz"))


@pytest.mark.parametrize(
    ("name", "features"),
    [("penguins/penguins.csv", 8), ("penguins/penguins_raw.csv", 11), ("titanic/titanic.csv", 15)],
)
@pytest.mark.filterwarnings("ignore:.*may hold the classes")
def test_public_tables_as_downloaded(mirror, name, features):
    view, table = read_one(mirror / name), pd.read_csv(mirror / name)
    assert f"{len(table)} rows, {features} features" in view.files[0].summary()
    assert all(column in view.files[0].summary() for column in table)
    assert np.isfinite(view.rows).all()


def test_a_table_of_categories_alone():
    view, _ = read("cap,gill\nflat,wide\nbell,wide\n", categorical=["cap", "gill"])
    assert view.rows.tolist() == [[0, 1, 1], [1, 0, 1]]


def test_options_apply_to_the_views_that_have_the_column():
    Path("a.csv").write_text("id,x\np,1\nq,2\n")
    Path("b.csv").write_text("id,title,zip\nq,Two,007\np,One,010\n")
    items = read_views([Path("a.csv"), Path("b.csv")], Choices(show=["title", "zip"]))
    assert items.shown == {"title": ["One", "Two"], "zip": ["010", "007"]}
    assert items.views[1].tolist() == [[10], [7]]
    with pytest.raises(ValueError, match=r"no view has a column 'titel' \(did you mean title"):
        read_views([Path("b.csv")], Choices(ignore=["titel"]))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("view.csv.gz", lambda path: TABLE.set_axis(NAMES).to_csv(path)),
        ("view.xlsx", lambda path: led_by("name", NAMES).to_excel(path, startrow=2, startcol=1)),
        ("view.parquet", lambda path: headed("1", "2").set_axis(NAMES).to_parquet(path)),
        ("lists.parquet", lambda path: pd.DataFrame({"id": NAMES, "x": list(X)}).to_parquet(path)),
    ],
)
def test_other_formats_from_a_file_and_from_a_pipe(name, save):
    save(name)
    outlet, inlet = os.pipe()
    os.write(inlet, Path(name).read_bytes())
    os.close(inlet)
    for view in read_one(Path(name)), read_one(Path(f"/dev/fd/{outlet}")):
        assert (view.own_ids, view.rows.tolist()) == (NAMES, X.tolist())
    os.close(outlet)
    Path(name).write_bytes(Path(name).read_bytes()[:90])
    with pytest.raises(ValueError, match=r"damaged|cannot be read"):
        read_one(Path(name))


def test_nested_cells_that_are_no_embedding_are_not_refused():
    table = TABLE.assign(tags=[[name] for name in NAMES], more=[{"a": row} for row in range(30)])
    table.to_parquet("view.parquet")
    assert read_one(Path("view.parquet")).rows.tolist() == X.tolist()


def test_a_missing_extra_is_named(monkeypatch):
    TABLE.to_parquet("view.parquet")
    monkeypatch.setattr("pairclust.files.source.find_spec", lambda name: None)
    with pytest.raises(ValueError, match="need pyarrow; install pairclust with its extra 'tables'"):
        read_one(Path("view.parquet"))


def test_a_sparse_matrix_stays_sparse():
    matrix = sparse.coo_matrix(([3, 4], ([0, 2], [5, 10**6 - 1])), shape=(10**5, 10**6))
    sparse.save_npz("view.npz", matrix)
    rows = read_one(Path("view.npz")).rows
    assert (rows.format, rows.shape, (rows != matrix).nnz) == ("csr", matrix.shape, 0)
    np.savez("both.npz", X=X, y=X[:, 0])
    with pytest.raises(ValueError, match=r"holds several \(X, y\)"):
        read_one(Path("both.npz"))


def test_numbers_are_read_to_the_last_digit_from_lines_of_any_length():
    wide = np.random.default_rng(0).normal(size=(2, 7000))
    assert read(pd.DataFrame(wide).to_csv())[0].rows.tolist() == wide.tolist()
