"""`ask --browser`, in a real browser."""

import csv
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pairclust.cli.main import main
from pairclust.files.answers import AnswerFile
from pairclust.files.labels import read_labels
from pairclust.web.server import LocalServer

CLASSES = np.arange(30) % 3
IDS = [f"i{item}" for item in range(30)]
MARKUP = "</p><img src=x onerror=alert(1)>'\"{{7*7}}"
ASK = "ask items.csv --links answers.csv --browser --show title"


@pytest.fixture(autouse=True)
def items(command):
    values = 10 * CLASSES[:, None] + np.random.default_rng(0).normal(size=(30, 2))
    titles = [f"{MARKUP} {'w' * 200} {name}" for name in IDS]
    with Path("items.csv").open("w", newline="") as file:
        rows = zip(IDS, *values.T, titles, strict=True)
        csv.writer(file).writerows([("id", "x", "y", "title"), *rows])


@pytest.fixture
def visit(browser, monkeypatch):
    """Runs a command line in a thread, and gives its page until the block ends."""
    servers = queue.Queue()

    def serve(server, note):
        servers.put(server)
        with server.http:
            server.http.serve_forever(0.02)

    monkeypatch.setattr(LocalServer, "serve", serve)

    @contextmanager
    def opened(line=ASK, **options):
        with ThreadPoolExecutor() as pool, browser.new_page(**options) as page:
            run, errors = pool.submit(main, line.split()), []
            run.add_done_callback(lambda _: servers.put(None))
            page.server = servers.get() or pytest.fail(f"ask ended with {run.result()}")
            page.on("pageerror", lambda error: errors.append(error))
            try:
                page.goto(page.server.address)
                yield page
            finally:
                page.server.http.shutdown()
        assert (run.result(), servers.get(), errors) == (0, None, [])

    return opened


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("main:not([inert])")


def place(page, name):
    press(page, "n")
    page.keyboard.type(name)
    press(page, "Enter")


def click(page, selector):
    page.click(selector)
    page.wait_for_selector("main:not([inert])")


def rows(page, selector=".full"):
    return [int(card.get_attribute("data-row")) for card in page.locator(selector).all()]


def lines(name="answers.csv"):
    return Path(name).read_text().splitlines()[1:]


def first_pixels(pictures):
    return [(*picture.getpixel((0, 0)), 50) for picture in pictures]


def labels():
    return dict(filter(lambda x: x[1], enumerate(read_labels(Path("answers.labels.csv"), IDS))))


def test_keys_answer_skip_and_undo_and_each_reply_is_on_the_disk_at_once(visit):
    with visit(ASK + " --who Ann") as page:
        a, b = rows(page)
        press(page, "s")
        assert lines() == [f"i{a},i{b},must,Ann"]
        press(page, "u")
        assert (lines(), rows(page)) == ([], [a, b])
        press(page, "k")
        c, d = rows(page)
        press(page, "d", "Control+s")
        assert lines() == [f"i{c},i{d},cannot,Ann"] and {a, b} != {c, d}
        page.reload()
        assert "2 replies saved" in page.inner_text("#status")


def test_groups_are_named_and_picked_and_cluster_reads_them(visit, command):
    names = ["=low", MARKUP, "high, very"]
    with visit(ASK + " -o left.csv") as page:
        press(page, "i")
        for _ in range(12):
            (row,) = rows(page)
            if names[CLASSES[row]] in labels().values():
                assert set(CLASSES[rows(page, ".choice >> nth=0 >> figure")]) == {CLASSES[row]}
                press(page, "1")
            else:
                place(page, names[CLASSES[row]])
            assert labels()[row] == names[CLASSES[row]]
        assert "3 groups, 3 named. The last 10 replies moved" in page.inner_text("#status")
    assert (lines(), len(labels())) == ([], 12)
    command("cluster items.csv --ignore title --labels answers.labels.csv -o out.csv")
    assert read_labels(Path("out.csv"), IDS) == read_labels(Path("left.csv"), IDS) == names * 10
    with visit() as page:
        assert rows(page)[0] not in labels()
        assert page.locator(".choice").count() == 3


def test_an_item_is_moved_and_groups_are_renamed_joined_and_parted_again(visit):
    Path("answers.labels.csv").write_text("id,label\ni0,low\ni1,mid\ni2,high\ni3,low\n")
    with visit() as page:
        press(page, "g")
        click(page, ".group:has(h2:has-text('mid')) >> text=More")
        assert sorted(rows(page, ".group:has(h2:has-text('mid')) figure")) == [*range(1, 30, 3)]
        click(page, "[data-row='4']")
        place(page, " HIGH ")
        assert labels() == (moved := {0: "low", 1: "mid", 2: "high", 3: "low", 4: "high"})
        assert 4 not in rows(page, ".group:has(h2:has-text('mid')) figure")
        page.fill(".group:has(h2:has-text('low')) input", "mid")
        press(page, "Enter")
        assert labels() == moved | {0: "mid", 3: "mid"}
        press(page, "u")
        assert labels() == moved


@pytest.mark.parametrize("width", [390, 1100])
def test_users_text_stays_text_and_fits_the_window(visit, width):
    with visit(viewport={"width": width, "height": 700}) as page:
        press(page, "i")
        place(page, MARKUP + "w" * 90)
        for key in "pig":
            press(page, key)
            assert MARKUP in page.inner_text("main") and page.locator("img").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") == width


def test_keys_pressed_during_a_slow_save_answer_no_unseen_question(visit, monkeypatch):
    go, add = threading.Event(), AnswerFile.add
    monkeypatch.setattr(AnswerFile, "add", lambda *given: go.wait(20) and add(*given))
    with visit() as page:
        a, b = rows(page)
        page.keyboard.type("sddu")
        assert (rows(page), lines()) == ([a, b], [])
        assert page.get_attribute("main", "aria-busy") == "true"
        go.set()
        press(page, "Shift")
        assert lines() == [f"i{a},i{b},must"] and rows(page) != [a, b]


def test_a_reply_that_is_not_saved_says_so_and_does_not_count(visit, monkeypatch, browser):
    def full(*_):
        raise OSError("the disk is full")

    with visit() as page, browser.new_page() as other, monkeypatch.context() as patch:
        other.goto(page.server.address)
        press(page, "d")
        press(other, "s")
        assert "out of date" in other.inner_text("#problem") and rows(other) == rows(page)
        patch.setattr(AnswerFile, "add", full)
        press(page, "s")
        assert "disk is full" in page.inner_text("#problem") and rows(other) == rows(page)
        press(page, "i")
        place(page, "unknown")
        assert "would be read as no label" in page.inner_text("#problem")
        assert (len(lines()), labels()) == (1, {})
        Path("answers.labels.csv").write_text("id,label\ni0,mine\n")
        place(page, "other")
        assert "another program" in page.inner_text("#problem") and labels() == {0: "mine"}
        assert "1 reply saved" in page.inner_text("#status")
        page.route("**/*", lambda route: route.abort())
        press(page, "k")
        assert page.is_visible("#lost")


def test_pictures_are_served_by_row_and_only_with_the_token(visit, monkeypatch):
    Path("photos").mkdir()
    for item, kind in enumerate(CLASSES[:9]):
        Image.new("RGB", (900, 450), (100 * kind, item, 0)).save(f"photos/{item}.png")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path.cwd()))
    monkeypatch.setattr("pairclust.embedding._loaded", lambda *_: first_pixels)
    with visit("ask photos --links answers.csv --browser") as page:
        assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [640, 640]
        origin, token = page.server.origin, f"?token={page.server.token}"
        for path, status in [("0", 403), (f"9{token}", 404), (f"..%2Fitems.csv{token}", 404)]:
            assert page.request.get(f"{origin}/pictures/{path}").status == status


@pytest.mark.parametrize(
    "sent",
    [
        [],
        {"view": "item", "row": 30},
        {"view": "item", "row": 1.0},
        {"view": "groups", "open": 3},
        {"view": "pair", "reply": "maybe", "pair": [0, 1], "turn": 0},
        {"view": "item", "reply": "place", "row": 0, "name": 5, "turn": 0},
    ],
)
def test_a_malformed_request_changes_nothing(visit, sent):
    with visit() as page:
        assert page.request.post(page.server.address, data=sent).status == 400
    assert (lines(), labels()) == ([], {})


def test_a_labels_file_with_more_in_it_is_not_rewritten(command):
    Path("mine.csv").write_text(before := "id,label,note\ni0,low,sure\n")
    assert "just id,label" in command(ASK + " --labels mine.csv").err
    assert Path("mine.csv").read_text() == before
