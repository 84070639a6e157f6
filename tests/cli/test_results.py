"""What ``cluster`` prints, writes and draws."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pairclust.cli.naming import cluster_names

CLASSES = np.repeat(range(3), 20)
IDS = [f"p{row:02}" for row in range(60)]
RUN = "cluster plants.csv -k 3 -o out.csv"
OWN = """
import numpy as np

class Halves:
    def __init__(self, n_clusters=None, cut=4):
        self.cut = cut

    def fit(self, X):
        self.labels_ = (X[:, 0] > self.cut).astype(int)
        self.k_evidence_, self.k_range_ = "by a cut", (2, 4)
        self.k_scores_ = {1: -9.0, 2: 0.0, 3: -0.1, 4: -0.2}
        self.probabilities_ = np.eye(2)[self.labels_] * 0.8 + 0.1
        self.probabilities_[0] = 0.6, 0.4
        return self
"""


@pytest.fixture(autouse=True)
def plants(command):
    """Three classes, each high in one column. The first item of each is at its centre."""
    noise = np.random.default_rng(0).normal(size=(3, 20, 3))
    noise[:, 1:] -= noise[:, 1:].mean(axis=1, keepdims=True)
    noise[:, 0] = 0
    rows = 9 * np.eye(3)[CLASSES] + noise.reshape(60, 3)
    table = pd.DataFrame(rows, pd.Index(IDS, name="plant"), ["height", "width", "depth"])
    table.to_csv("plants.csv")
    return table


@pytest.fixture
def one_wrong_pair():
    pairs = [(a, b) for a in range(60) for b in (a + 1, a + 27) if b < 60]
    lines = [f"{IDS[a]},{IDS[b]},{'ML' if CLASSES[a] == CLASSES[b] else 'CL'}" for a, b in pairs]
    Path("links.csv").write_text("\n".join(["a,b,relation", *lines, "p03,p45,ML"]))


def column(path, name="cluster"):
    return pd.read_csv(path, dtype=str)[name].tolist()


def words_in(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


def test_what_was_read_and_the_table_of_clusters(command):
    read, _, header, *rows = command(RUN).out.splitlines()
    assert read == "Read plants.csv: 60 rows, 3 features, ids from column plant."
    assert header.split()[:4] == ["cluster", "size", "most", "typical"]
    for row, typical, name in zip(rows, IDS[::20], ("height", "width", "depth"), strict=False):
        assert row.split()[1:3] == ["20", f"{typical},"]
        assert row.split()[5:9] == [f"{name}:", "9.0", "(others", "0.0),"]


def test_labels_name_their_clusters_and_leave_room_for_others(command):
    Path("labels.csv").write_text("plant,label\np01,=fern\np02,=fern\np41,0\n")
    outcome = command(f"{RUN} --labels labels.csv")
    assert column("out.csv") == np.repeat(["'=fern", "1", "0"], 20).tolist()
    assert "Read labels.csv: 3 labelled items, 2 labels (=fern 2, 0 1)." in outcome.out
    assert "fewer than the 2 labels" in command(f"{RUN} --labels labels.csv -k 1").err


def test_like_keeps_the_numbers_even_in_the_file_that_it_replaces(command):
    pd.DataFrame({"id": IDS, "cluster": np.array([7, 0, 3])[CLASSES]})[5:].to_csv("out.csv")
    command(f"{RUN} --like out.csv")
    assert column("out.csv") == np.repeat(["7", "0", "3"], 20).tolist()


@pytest.mark.parametrize(
    ("clusters", "labels", "earlier", "names"),
    [
        # Giving a its largest overlap, cluster 0, would keep three items' names, not four.
        ([0, 0, 0, 0, 0, 1, 1], None, "aaabbaa", {0: "b", 1: "a"}),
        ([0, 0, 1, 2], None, "0001", {0: "0", 1: "2", 2: "1"}),
        ([0, 1, 1], ["x", None, None], "yxx", {0: "x", 1: "0"}),
        ([0, 0, 1], "xxx", None, {0: "x", 1: "x (2)"}),
    ],
)
def test_no_two_clusters_share_a_name(clusters, labels, earlier, names):
    assert cluster_names(clusters, labels, earlier) == names


def test_a_method_of_ones_own_with_details_and_flat_evidence(command):
    Path("halves.py").write_text(OWN)
    Path("links.csv").write_text("a,b,relation\np00,p59,must\n")
    line = "cluster plants.csv --method halves:Halves --links links.csv -o out.csv --details d.csv"
    outcome = command(f"{line} --set cut=99")
    assert "takes no pairs, so it ran without links.csv" in outcome.err
    assert set(column("out.csv")) == {"0"}
    outcome = command(line)
    assert "k was estimated: by a cut.\nTo settle it, pass -k" in outcome.out
    assert "Doubtful items (under 80% sure): 1." in outcome.out
    details = Path("d.csv").read_text().splitlines()
    assert details[:3] == ["id,cluster,probability,runner_up", "p00,1,0.4,0", "p01,1,0.9,0"]


def test_standard_input_to_standard_output(plants):
    line = [sys.executable, "-m", "pairclust", "cluster", "-", "-k", "3", "-o", "-"]
    outcome = subprocess.run(line, input=plants.to_csv(), capture_output=True, text=True)
    assert outcome.stdout.split() == ["id,cluster", *map("{},{}".format, IDS, CLASSES)]
    assert outcome.stderr.startswith("Read standard input: 60 rows")


def test_terminal_codes_in_a_file_are_spelt_out(command):
    Path("odd.csv").write_text("id,\x1b[31mred\n\x1b[1ma,1\nb,\nc,9\n")
    for options in ("", "--fill-missing"):
        _, *printed = command(f"cluster odd.csv -k 2 -o out.csv {options}")
        assert "\x1b" not in "".join(printed)
        assert "\\x1b[31mred" in "".join(printed)


def test_a_sparse_view(command, plants):
    sparse.save_npz("terms.npz", sparse.csr_array(plants.where(plants > 3, 0.0).to_numpy() ** 2))
    outcome = command("cluster terms.npz -k 3 -o out.csv --plot map.png")
    assert "60 rows, 3 features, numbered from 0; sparse." in outcome.out
    assert column("out.csv") == CLASSES.astype(str).tolist()
    assert "cannot use a sparse" in command("cluster terms.npz -k 3 -o out.csv --method csc").err


def test_a_contradiction_is_overruled_or_with_strict_rules_refused(command, one_wrong_pair):
    outcome = command(f"{RUN} --links links.csv")
    assert (outcome.code, outcome.err) == (0, "")
    assert "Broken pairs: 1 of 93.\n  p03 must-link p45" in outcome.out
    outcome = command(f"{RUN} --links links.csv --error-rate 0")
    assert outcome.code == 1
    assert "p03 must-link p45" in outcome.err
    assert "--error-rate auto" in outcome.err


def test_a_wrong_pair_is_found_written_and_drawn(command, one_wrong_pair):
    Path("labels.csv").write_text("id,label\np01,$a_b$ <&>\n")
    files = "--labels labels.csv --suspects s.csv --details d.csv --plot map.svg"
    with mpl.rc_context({"svg.fonttype": "none"}):
        outcome = command(f"{RUN} --links links.csv --error-rate auto {files}")
    assert column("out.csv") == np.repeat(["$a_b$ <&>", "0", "1"], 20).tolist()
    (*pair, chance), *others = pd.read_csv("s.csv").to_numpy().tolist()
    assert (pair, others) == (["p03", "p45", "must"], [])
    assert 0.5 < chance <= 1
    assert "  p03 must-link p45: " in outcome.out
    details = pd.read_csv("d.csv", dtype={"cluster": str, "runner_up": str})
    assert details["cluster"].tolist() == column("out.csv")
    assert details["probability"].between(0.5, 1).all()
    assert (details["runner_up"] != details["cluster"]).all()
    assert {"$a_b$ <&>", "p03", "p45", "suspect pairs (1)"} <= set(words_in("map.svg"))


def test_a_confidence_lets_the_features_overrule_a_pair(command):
    Path("links.csv").write_text("a,b,relation,confidence\np03,p45,must,0.6\n")
    command(f"{RUN} --links links.csv --suspects s.csv")
    assert (column("out.csv"), column("s.csv", "b")) == (CLASSES.astype(str).tolist(), ["p45"])


def test_each_persons_share_of_right_answers(command):
    lines = ["a,b,same,who"]
    for a, b in np.c_[np.triu_indices(60, 1)][::9]:
        same = CLASSES[a] == CLASSES[b]
        lines += [f"{IDS[a]},{IDS[b]},{same},ann", f"{IDS[a]},{IDS[b]},{same != (b % 4 == 0)},bo"]
    Path("links.csv").write_text("\n".join(lines))
    shares = re.search(r"answers: bo (\d+)%, ann (\d+)%", command(f"{RUN} --links links.csv").out)
    assert list(map(int, shares.groups())) == pytest.approx([75, 100], abs=6)


def test_every_links_file_counts(command):
    Path("a.csv").write_text("a,b,relation\np00,p20,must\n")
    Path("b.csv").write_text("a,b,relation\np01,p40,must\n")
    command(f"{RUN} --links a.csv --links b.csv --error-rate 0")
    found = column("out.csv")
    assert (found[0], found[1]) == (found[20], found[40])


@pytest.mark.parametrize("option", ["labels", "links"])
@pytest.mark.parametrize("first", [0, 1])
def test_rows_counted_from_one_are_noticed(command, plants, option, first):
    order = np.random.default_rng(0).permutation(60)
    plants.iloc[order].to_csv("plants.csv", index=False)
    rows, classes = np.arange(5, 50, 3), CLASSES[order]
    a, b = rows[np.c_[np.triu_indices(len(rows), 1)][::3].T]
    tables = {
        "labels": {"id": rows + first, "label": classes[rows]},
        "links": {"a": a + first, "b": b + first, "same": classes[a] == classes[b]},
    }
    pd.DataFrame(tables[option]).to_csv("known.csv", index=False)
    assert ("count the rows from 1" in command(f"{RUN} --{option} known.csv").err) == first


def test_categories_are_told_by_their_share(command, plants):
    plants.assign(soil=np.where(CLASSES == 1, "clay", "sand")).to_csv("plants.csv")
    assert "soil=clay 100%" in command(RUN).out.splitlines()[4]
