"""The page in a real browser."""

import shutil
import threading
from pathlib import Path

import pytest

from painted import ANN, BOB, CY, groups
from pairclust.cast.review import opened_review

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
MARKUP = "<img/src=x/onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=program, args=[rules])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, command, done):
    """The review of a cast in which -k has split Ann in two."""
    from pairclust.cast.server import review_server

    command("video film.mp4 -o out -k 4")
    with opened_review(Path("out")) as review, browser.new_page() as page:
        local = review_server(review, 0)
        server, address = local.http, local.address
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        errors, page.review, page.server = [], review, server
        page.on("pageerror", lambda error: errors.append(error))
        try:
            page.goto(address)
            yield page
        finally:
            server.shutdown()
    assert errors == []


def settled(page):
    """The status line, once the server has answered and written its files."""
    page.wait_for_selector('main:not([aria-busy="true"])')
    page.review.finish()
    return page.inner_text("#status")


def press(page, button, *tracks):
    for track in tracks:
        page.click(f"#track-{track}")
    page.click(button)
    return settled(page)


def test_correcting_with_the_mouse(page):
    assert page.locator("#question img").count() == 5
    assert "Moved tracks 4 and 6 to Person 1" in press(page, "#yes")
    assert page.locator(".moved b").all_inner_texts() == ["4", "6"]
    assert groups() == [ANN, BOB, CY]
    press(page, "#undo")
    assert page.locator(".person").count() == 4
    press(page, "#same", 0, 6)
    assert groups() == [ANN, BOB, CY]
    assert "seen together" in press(page, "#same", 2, 3)
    page.click("#clear")
    press(page, "#different", 5, 9)
    press(page, "#not", 8)
    page.reload()
    assert page.locator("#links li").count() == 3
    page.locator("#links button").first.dblclick(delay=150)
    settled(page)
    assert (page.locator("#links li").count(), groups()) == (2, [ANN, BOB, [5], [9]])
    page.server.shutdown()
    page.server.server_close()
    assert "Not saved" in press(page, "#not", 8)


def test_correcting_with_the_keyboard(page):
    def type_keys(*keys):
        for key in keys:
            page.keyboard.press(key)
        settled(page)
        return page.evaluate("document.activeElement.id")

    assert type_keys("Tab") == "same"
    assert type_keys(*["Tab"] * 8) == "name-0"
    page.keyboard.type("Sun")  # Each letter is also a shortcut.
    assert type_keys("Tab", "ArrowRight") == "track-2"
    assert Path("out/names.csv").read_text().endswith(",Sun\n")
    assert type_keys("Space", "n") == "track-2"
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    assert [0, 7] in groups()
    type_keys("u")
    assert [0, 2, 7] in groups()


def test_a_phone_and_the_copy_that_needs_no_server(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.fill("#name-0", MARKUP)
    page.click("#track-9", delay=100)  # Leaving the field saves it, and the click still counts.
    settled(page)
    assert page.get_attribute("#track-9", "aria-pressed") == "true"
    toolbar, faces = (page.locator(part).bounding_box() for part in ("#toolbar", "main"))
    assert toolbar["y"] + toolbar["height"] <= faces["y"] < 130
    assert page.evaluate("document.querySelector('main').scrollWidth") <= 390
    assert page.inner_text("#person-1 h2").startswith(MARKUP)

    requests, address = [], Path("out/index.html").resolve().as_uri()
    page.wait_for_load_state("networkidle")
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert page.inner_text("#person-1 h2").startswith(MARKUP)
    assert (page.locator(".face img").count(), page.locator("button, input").count()) == (10, 0)
    assert requests == [address]
