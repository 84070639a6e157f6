import csv
import gzip
import re
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris
from sklearn.metrics import adjusted_rand_score

from pairclust.files.answers import AnswerFile
from pairclust.files.links import read_links

pytestmark = pytest.mark.filterwarnings("ignore:answers.csv. no use is made")

CLASSES = np.arange(18) % 3
IDS = [f"i{item}" for item in range(18)]
ASK = "ask items.csv --links answers.csv"
QUESTION = re.compile(r"i(\d+) and i(\d+)\?")


@pytest.fixture(autouse=True)
def items(command):
    write_items(IDS)


def write_items(ids):
    values = 10 * CLASSES + np.random.default_rng(0).normal(size=18)
    with Path("items.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "x"), *zip(ids, values, strict=True)])


def saved(ids=IDS):
    return read_links("answers.csv", ids)


def truthful(prompt, classes=CLASSES):
    a, b = map(int, QUESTION.search(prompt).groups())
    return "same" if classes[a] == classes[b] else "Different"


def answer_about(load, monkeypatch, count):
    """Save one of scikit-learn's tables, and have ``count`` true replies ready."""
    table, classes = load(return_X_y=True, as_frame=True)
    table.rename(index="i{}".format).to_csv("items.csv", index_label="id")
    left = iter(range(count, -1, -1))
    monkeypatch.setattr("builtins.input", lambda p: truthful(p, classes) if next(left) else "q")
    return classes


def clusters():
    return [line.split(",")[1] for line in Path("out.csv").read_text().split()[1:]]


@pytest.mark.parametrize("k", [None, 3])
def test_true_answers_settle_everything_and_nothing_implied_is_asked(command, monkeypatch, k):
    def reply(prompt):
        assert saved().propagate(k).relation(*map(int, QUESTION.search(prompt).groups())) == 0
        return truthful(prompt)

    monkeypatch.setattr("builtins.input", reply)
    assert "Every pair is known" in command(ASK + " --error-rate 0" + (f" -k {k}" if k else "")).out
    assert saved().propagate(k).n_known == 18 * 17 // 2
    assert saved().n_known <= 24
    assert saved().violations(CLASSES) == []


def test_undo_skip_and_a_slip_of_the_finger(command):
    out = command(ASK, "u\nd\nu\nwhat\ns\nk\nq\n").out
    asked = QUESTION.findall(out)
    assert "Nothing to undo" in out
    assert asked[0] == asked[1] == asked[3] == asked[4] != asked[5] != asked[6]
    assert Path("answers.csv").read_text() == "a,b,relation\ni{},i{},must\n".format(*asked[0])


def test_a_users_own_layout_is_kept(command):
    before = "My pairs\r\nRelation;A;B;note\r\nmust;i0;i3;sure"
    Path("answers.csv").write_bytes(before.encode())
    a, b = QUESTION.search(command(ASK, "d\n").out).groups()
    assert Path("answers.csv").read_bytes().decode() == f"{before}\ncannot;i{a};i{b};\n"
    assert saved().n_known == 2


def test_a_second_run_is_refused_a_kill_loses_nothing_and_a_rerun_resumes(command):
    line = [sys.executable, "-m", "pairclust", *ASK.split()]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ask:
        ask.stdin.write("d\nd\n")
        ask.stdin.flush()
        shown = ""
        while shown.count("?") < 3 and (character := ask.stdout.read(1)):
            shown += character
        Path("alias.csv").symlink_to("answers.csv")
        second = command("ask items.csv --links alias.csv", "d\n")
        ask.kill()
    assert second.code == 1
    assert "another pairclust ask" in second.err
    assert saved().n_known == 2
    again = QUESTION.search(command(ASK, "d\n").out).groups()
    assert set(again) not in map(set, QUESTION.findall(shown)[:2])
    assert saved().n_known == 3


# As `ask` of the first release wrote it.
RELEASED = '''a,b,relation
i14,i10,cannot
two words,i10,cannot
two words,i14,cannot
'=1+1,i10,must
i16,i10,must
"a,b",i14,must
007,"a,b",must
i11,007,must
'-x,i10,must
i17,i11,must
é,i16,must
i0,'-x,must
i13,'=1+1,must
"say ""x""",i0,must
'''
ODD_IDS = ["i0", "=1+1", "a,b", 'say "x"', "é", "007", "-x", "two words", *IDS[8:]]


@pytest.mark.parametrize("option", ["", " --error-rate auto"])
def test_a_file_of_the_first_release_is_added_to(command, option):
    write_items(ODD_IDS)
    Path("answers.csv").write_bytes(RELEASED.encode())
    assert command(ASK + option, "d\ns\n").code == 0
    assert Path("answers.csv").read_bytes().startswith(RELEASED.encode())
    links = saved(ODD_IDS)
    assert (links.n_known, links.relation(1, 10), links.relation(3, 0)) == (16, 1, 1)


@pytest.mark.parametrize(
    "before",
    [
        "a,b,relation,confidence\ni0,i3,must,0.9\n",
        "confidence\ta\tb\trelation\n\ti0\ti3\tML\n",
        "id1|id2|link\ni0|i3|1\n",
        "id1,id2,same\ni0,i3,yes\n",
        "a b relation note\ni0 i3 same sure\n",
        "\ufeffi0,i3,must-link\r",
        ",a,b,relation\n0,i0,i3,must\n",
    ],
)
def test_other_layouts_take_answers_and_give_them_back(command, before):
    Path("answers.csv").write_bytes(before.encode())
    out = command(ASK, "d\ns\nd\nu\n").out
    first, second = ([int(item) for item in pair] for pair in QUESTION.findall(out)[:2])
    links = saved()
    assert [links.relation(*pair) for pair in ((0, 3), first, second)] == [1, -1, 1]
    assert links.n_known == 3


@pytest.mark.parametrize(
    "before",
    [gzip.compress(b"a,b,relation\ni0,i3,must\n", mtime=0), b"note a b relation\nx i0 i3 must\n"],
    ids=["packed", "spaces and a note first"],
)
def test_a_file_that_cannot_be_added_to_is_left_alone(command, before):
    Path("answers.csv").write_bytes(before)
    outcome = command(ASK, "d\n")
    assert (outcome.code, Path("answers.csv").read_bytes()) == (1, before)
    assert "CSV UTF-8" in outcome.err


def test_ids_with_line_ends_come_back(command):
    ids = [f"i\r{item}" if item % 2 else f"i\n{item}" for item in range(18)]
    write_items(ids)
    assert "\r" not in command(ASK, "d\nd\nd\n").out
    assert "New answers in answers.csv: 1" in command(ASK, "s\n").out
    assert saved(ids).n_known == 4


def test_a_full_disk_leaves_no_half_line():
    path, limits = Path("answers.csv"), resource.getrlimit(resource.RLIMIT_FSIZE)
    file = AnswerFile(path, IDS)
    file.add(0, 1, False)
    before = path.read_bytes()
    with pytest.raises(OSError, match=r"answers\.csv"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 4, limits[1]))
            file.add(0, 2, False)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before


def test_symbolic_links_are_written_through(command):
    Path("answers.csv").symlink_to("kept/real.csv")
    command(ASK, "d\nd\nu\n")
    assert Path("answers.csv").is_symlink()
    assert read_links("kept/real.csv", IDS).n_known == 1


def test_contradictions_stop_a_strict_run_and_are_checked_by_a_tolerant_one(command, monkeypatch):
    Path("answers.csv").write_text("a,b,relation\ni0,i1,must\ni0,i1,cannot\ni0,i2,must\n")
    assert "--error-rate auto" in command(ASK + " --error-rate 0").err
    monkeypatch.setattr("builtins.input", truthful)
    assert "Every pair is known" in command(ASK + " -k 3").out
    assert saved().violations(CLASSES) == [(0, 1), (0, 2)]


def test_several_people_keep_their_own_files_and_a_tie_is_asked_again(command):
    Path("ann.csv").write_text(ann := "a,b,relation\ni4,i7,must\n")
    Path("bo.csv").write_text("a,b,relation\ni7,i4,cannot\n")
    line = "ask items.csv --links ann.csv --links bo.csv"
    assert "bo.csv has no column who" in command(f"{line} --who Bo").err
    out = command(f"{line} --links answers.csv --who =Cy", "s\n").out
    assert Path("answers.csv").read_text() == "a,b,relation,who\ni4,i7,must,'=Cy\n"
    assert Path("ann.csv").read_text() == ann
    assert re.search(r"i4  x: \d.*\n  i7  x: \d", out)


def test_earlier_answers_that_need_a_larger_k_are_named(command):
    Path("answers.csv").write_text("a,b,relation\ni0,i1,cannot\ni1,i2,cannot\ni0,i2,cannot\n")
    assert "need more than 2 clusters" in command(ASK + " -k 2 --error-rate 0").err


@pytest.mark.parametrize("leaving", [EOFError, KeyboardInterrupt])
def test_labels_are_written_on_leaving_and_carry_the_given_names(command, monkeypatch, leaving):
    def leave(prompt):
        raise leaving

    Path("labels.csv").write_text("id,label\ni0,low\ni1,mid\ni2,high\n")
    monkeypatch.setattr("builtins.input", leave)
    code = command(ASK + " --labels labels.csv -k 3 -o out.csv").code
    assert code == (0 if leaving is EOFError else 130)
    assert clusters() == ["low", "mid", "high"] * 6


@pytest.mark.parametrize("options", [" -k 5", " --error-rate auto"])
def test_the_labels_on_leaving_are_those_of_cluster(command, monkeypatch, options):
    answer_about(load_iris, monkeypatch, 20)
    command(f"{ASK}{options} -o left.csv")
    command(f"cluster items.csv --links answers.csv{options} -o out.csv")
    assert Path("left.csv").read_text() == Path("out.csv").read_text()


def test_300_answers_on_digits_give_the_digits_without_k(command, monkeypatch):
    classes = answer_about(load_digits, monkeypatch, 300)
    assert "New answers in answers.csv: 300." in command(ASK).out
    command("cluster items.csv --links answers.csv -o out.csv")
    assert adjusted_rand_score(classes, clusters()) >= 0.9


def test_cells_are_shown_as_written_and_cannot_drive_the_terminal(command):
    Path("items.csv").write_text("key,x,title,kind\ni0,1.50,red\x1b[2J,u\ni10,,blue,v\n")
    out = command(ASK + " --id key --show title,x --categorical kind --fill-missing").out
    assert "  i0   'title: red\\x1b[2J'  x: 1.50\n" in out
    assert "  i10  title: blue  x: \n" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ask - --links answers.csv", "replies come from standard input"),
        ("ask items.csv --links -", "a file that can be read back"),
        (ASK + " -o answers.csv", "would overwrite"),
        (ASK + " -o out.csv -k 19", "more than the number of items"),
        (ASK + " --show colour", "colour"),
    ],
)
def test_mistakes_are_refused_before_any_question(command, line, message):
    outcome = command(line, "d\n")
    assert (outcome.code, QUESTION.search(outcome.out)) == (1, None)
    assert message in outcome.err
