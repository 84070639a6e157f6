"""The page in a real browser."""

import threading
from pathlib import Path

import pytest

from painted import ANN, BOB, CY, groups, names
from pairclust.cast.review import opened_review

MARKUP = "<img/src=x/onerror=alert(1)>"


@pytest.fixture
def page(browser, command, done):
    """The review of a cast in which -k has split Ann in two."""
    from pairclust.cast.server import review_server

    command("video film.mp4 -o out -k 4")
    with opened_review(Path("out")) as review, browser.new_page() as page:
        local = review_server(review, 0)
        server, address = local.http, local.address
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        page.saving = threading.Event()  # While it is cleared, saves are delayed.
        page.saving.set()
        local.app.before_request(lambda: None if page.saving.wait(20) else "timed out")
        errors, page.review, page.server = [], review, server
        page.on("pageerror", lambda error: errors.append(error))
        try:
            page.goto(address)
            yield page
        finally:
            page.saving.set()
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
    assert type_keys(*["Tab"] * 10) == "name-0"
    page.keyboard.type("Sun")
    assert type_keys("Tab", "ArrowRight") == "track-2"
    assert type_keys("Space", *"Julia", "s", "n", "d") == "track-2"
    assert names() == {"Sun": [0, 2, 7]}
    assert type_keys("Alt+n") == "track-2"
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    assert [0, 7] in groups()
    type_keys("Control+z")
    assert [0, 2, 7] in groups()


def test_names_typed_while_another_is_being_saved_are_all_kept(page):
    page.saving.clear()
    for field, name in [("#name-0", "Ann"), ("#name-1", "Bob"), ("#name-4", "Tom")]:
        page.click(field)
        page.keyboard.type(name)
    for _ in "om":
        page.keyboard.press("ArrowLeft")
    page.saving.set()
    settled(page)
    page.keyboard.type("h")
    page.saving.clear()
    page.keyboard.press("Enter")
    page.saving.set()
    settled(page)
    assert page.evaluate("[document.activeElement.id, document.activeElement.selectionStart]") == [
        "name-4",
        2,
    ]
    assert names() == {"Ann": [0, 2, 7], "Bob": BOB, "Thom": [4, 6]}


def name(page, field, text):
    page.fill(field, text)
    page.keyboard.press("Enter")
    return settled(page)


def test_a_name_is_saved_from_a_tab_that_is_behind(page):
    with page.context.browser.new_page() as other:
        other.goto(page.url)
        other.review = page.review
        press(other, "#yes")
    name(page, "#name-5", "Cy")
    assert (names(), page.locator(".person").count()) == ({"Cy": CY}, 3)


def test_a_name_that_failed_stays_in_its_field_and_can_be_sent_again(page):
    page.route("**/correct?*", lambda route: route.abort(), times=1)
    assert "Not saved" in name(page, "#name-0", "Ann")
    assert "Not saved: “Ann”" in name(page, "#name-1", "Bob")
    page.press("#name-0", "Enter")
    assert "Not saved" not in settled(page)
    assert names() == {"Ann": [0, 2, 7], "Bob": BOB}


def test_one_name_joins_until_removed_and_two_names_swap(page):
    name(page, "#name-1", "Bob")
    name(page, "#name-5", "Bob")
    assert page.evaluate("document.activeElement.id") == "name-1"
    press(page, "#links button")
    name(page, "#name-5", "Cy")
    assert "swapping the names Bob and Cy" in name(page, "#name-1", "Cy")
    assert names() == {"Cy": BOB, "Bob": CY}


def test_not_sure_is_remembered_and_undone_by_itself(page):
    name(page, "#name-5", "Cy")
    assert "1 question left" in page.inner_text("#question")
    press(page, "#skip")
    assert Path("out/unsure.csv").read_text().count("\n") == 2
    page.reload()
    assert page.locator("#question").count() == 0
    assert "Undid “Not sure” for tracks" in press(page, "#undo")
    assert (names(), page.locator("#question").count()) == ({"Cy": CY}, 1)
    assert "Undid the name “Cy” for Person" in press(page, "#undo")


def test_moving_a_face_and_leaving_faces_out(page):
    page.set_viewport_size({"width": 390, "height": 500})
    press(page, "#move", 9)
    press(page, '#targets [aria-label="Person 1"]')
    assert [0, 2, 7, 9] in groups()
    assert page.evaluate("document.activeElement.id") == "track-9"
    assert 100 < page.locator("#track-9").bounding_box()["y"] < 450
    press(page, "#leave", 2)
    press(page, '.person:has(#track-1) [data-action="leave"]')
    assert Path("out/ignored.csv").read_text() == "track\n1\n2\n3\n8\n"
    assert groups() == [[0, 7, 9], [4, 6], [5]]
    press(page, "#track-2")
    press(page, "#left-out .plain")
    assert groups() == [[0, 2, 7, 9], BOB, [4, 6], [5]]


def test_a_phone_and_the_copy_that_needs_no_server(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.fill("#name-0", MARKUP)
    page.click("#track-9", delay=100)  # Leaving the field saves it, and the click still counts.
    settled(page)
    assert page.get_attribute("#track-9", "aria-pressed") == "true"
    toolbar, faces = (page.locator(part).bounding_box() for part in ("#toolbar", "main"))
    assert toolbar["y"] + toolbar["height"] <= faces["y"] < 140
    assert page.evaluate("document.querySelector('main').scrollWidth") <= 390
    assert page.inner_text("#person-1 h2").startswith(MARKUP)

    requests, address = [], Path("out/index.html").resolve().as_uri()
    page.wait_for_load_state("networkidle")
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert page.inner_text("#person-1 h2").startswith(MARKUP)
    assert (page.locator(".face img").count(), page.locator("button, input").count()) == (10, 0)
    assert requests == [address]
