from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

NAMES = np.repeat(["oak", "=ash", "7"], 40)
RUN = "assign new.csv --from old.csv --clusters groups.csv -o out.csv"


@pytest.fixture(autouse=True)
def trees(command):
    rows = np.repeat([[0, 0], [9, 0], [0, 9]], 40, 0) + np.random.default_rng(0).normal(
        size=(120, 2)
    )
    table = pd.DataFrame(rows * [1, 1000], columns=["girth", "mass"])
    table.assign(soil=["clay", "sand"] * 60).to_csv("old.csv", index_label="id")
    pd.DataFrame({"cluster": NAMES}).iloc[::-1].to_csv("groups.csv", index_label="id")


def assigned(path="out.csv"):
    return pd.read_csv(path, dtype=str, keep_default_na=False).to_numpy().tolist()


def test_new_rows_get_the_names_whatever_the_order_of_the_columns(command):
    lines = ["Soil;mass;note;girth;id", "sand;9000;x;0;a", "sand;0;y;9;b", "clay;;z;0;c"]
    Path("new.csv").write_text("\n".join([*lines, "sand;90000;z;50;d"]))
    assert "Items like no cluster: 1 of 4" in command(RUN).out
    assert [row[:2] for row in assigned()] == [["a", "7"], ["b", "'=ash"], ["c", "oak"], ["d", ""]]
    assert all(float(row[2]) > 0.5 for row in assigned()[:3])
    assert assigned()[3][2] == ""


def test_no_earlier_item_moves(command):
    command(RUN.replace("new.csv", "old.csv"))
    assert [row[1].lstrip("'") for row in assigned()] == NAMES.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,girth,soil\na,1,clay\n", "new.csv lacks the column 'mass' of old.csv"),
        ("id,girth,mass,soil\na,1,heavy,clay\n", "line 2, column mass: 'heavy'"),
    ],
)
def test_a_new_table_that_does_not_fit(command, text, message):
    Path("new.csv").write_text(text)
    assert message in command(RUN).err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("unseen", ["", "Gentoo"])
def test_penguins(command, mirror, unseen):
    table = pd.read_csv(mirror / "penguins/penguins.csv").sample(frac=1, random_state=0)
    old, new = table[120:].query("species != @unseen"), table[:120]
    old.to_csv("old.csv")
    new.drop(columns="species").to_csv("new.csv")
    old["species"].to_csv("groups.csv", header=["cluster"])
    command(f"{RUN} --ignore species")
    found = np.array([row[1] for row in assigned()])
    assert adjusted_rand_score(new["species"], found) > 0.9
    assert np.mean((found == "") == (new["species"] == unseen)) > 0.9
