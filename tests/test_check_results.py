"""The check of the quick run, against wrong copies of the committed reference."""

import csv
import random
from copy import deepcopy

import pytest

import check_results
from check_results import REFERENCE, differences, main, read_reference


@pytest.fixture(scope="module")
def reference():
    return read_reference(REFERENCE)


@pytest.fixture
def check(tmp_path):
    def run(tables, *flags):
        for name, table in tables.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(table or [["a picture or a page"]])
        return main([str(tmp_path), *flags])

    return run


def edited(table, column, change, **where):
    header, *rows = deepcopy(table)
    place = header.index(column)
    for row in rows:
        if all(row[header.index(name)] == value for name, value in where.items()):
            row[place] = row[place] and change(row[place])
    return [header, *rows]


def swap(one, other):
    return lambda cell: {one: other, other: one}.get(cell, cell)


def scores_swapped(table):
    """The names stay in place."""
    header, *rows = edited(table, "method", swap("CMVFC", "CS-VFC"))
    mean = header.index("mean")
    scores = {tuple(row[:mean]): row[mean:] for row in rows}
    return [header, *(row[:mean] + scores[tuple(row[:mean])] for row in table[1:])]


def first_verdict_flipped(table):
    flipped = edited(table, "verdict", lambda word: "fails" if word == "holds" else "holds")
    return flipped[:2] + table[2:]


def plus(amount):
    return lambda cell: str(float(cell) + amount)


@pytest.mark.parametrize(
    ("file", "mutation"),
    [
        ("propagation/figure10", lambda t: edited(t, "mean", lambda _: "0", measure="COSC")),
        ("propagation/figure10", lambda t: edited(t, "mean", plus(0.01), measure="COSC")),
        ("propagation/figure8", lambda t: edited(t, "questions", lambda n: str(int(n) + 1))),
        ("faces/table3", lambda t: edited(t, "method", swap("CMVFC", "CS-VFC"))),
        ("faces/table3", scores_swapped),
        ("faces/table3", lambda t: edited(t, "mean", plus(1), condition="No-link", method="SSC")),
        ("faces/table1", lambda t: edited(t, "std", plus(1), condition="NoPC")),
        ("faces/table1", lambda t: edited(t, "mean", lambda _: "")),
        ("faces/table1", lambda t: edited(t, "mean", lambda _: "nan")),
        ("faces/table2", lambda t: t[:-1]),
        ("faces/table2", lambda t: [*t, t[-1]]),
        ("faces/table2", lambda t: [row[:-1] for row in t]),
        ("faces/readings", lambda t: edited(t, "effect", lambda cell: str(-float(cell)))),
        ("propagation/readings", first_verdict_flipped),
        ("verdicts", first_verdict_flipped),
    ],
)
def test_a_wrong_result_is_caught(check, reference, file, mutation):
    name = f"{file}.csv"
    _, *problems = check(reference | {name: mutation(reference[name])}).splitlines()
    assert {problem.split(":")[0] for problem in problems} == {name}


def test_no_column_and_no_row_is_skipped(reference):
    for name, (header, *rows) in ((name, table) for name, table in reference.items() if table):
        for place, column in enumerate(header):
            wrong = [[*row[:place], "-12345.6", *row[place + 1 :]] for row in rows[:200]]
            found = differences([header, *rows[:200]], [header, *wrong])
            assert len(list(found)) == len(wrong), (name, column)


def test_files_that_come_and_go_are_named(check, reference):
    tables = {name.replace("figure9.png", "figure11.png"): t for name, t in reference.items()}
    assert check(tables).splitlines()[1:] == [
        "propagation/figure9.png is missing",
        "propagation/figure11.png is new",
    ]


def test_another_processors_rounding_passes(check, reference):
    rng = random.Random(0)

    def shaken(cell):
        is_number = "." in cell and cell.lstrip("-").replace(".", "", 1).isdigit()
        return str(float(cell) * (1 + rng.uniform(-1e-3, 1e-3))) if is_number else cell

    tables = {name: [list(map(shaken, row)) for row in t] for name, t in reference.items()}
    assert tables != reference
    assert check(tables | {"logs/all.log": [], "provenance.csv": [["any"]]}) is None


def test_only_a_finished_run_is_accepted(check, monkeypatch, tmp_path_factory):
    monkeypatch.setattr(check_results, "REFERENCE", tmp_path_factory.mktemp("ci") / "new.csv")
    rows = [["name", "mean"], ["a, b", "0.123456789"], ["a, b", "1e-17"], ["", "123456"]]
    assert "summary.html is missing" in check({"t.csv": rows}, "--accept")
    assert check({"summary.html": []}, "--accept") is None
    stored = read_reference(check_results.REFERENCE)["t.csv"]
    assert stored == [rows[0], ["a, b", "0.1235"], *rows[2:]]
