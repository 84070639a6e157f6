import shutil
from pathlib import Path

import pandas as pd
import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        yield browser.new_page()
        browser.close()


def mark(page, a, b, button):
    for track in (a, b):
        page.click(f'.face[data-track="{track}"]')
    page.click(button)


def test_marks_on_the_page_become_corrections(command, done, page):
    name = "<img src=x onerror=alert(1)>.mp4".replace(" ", "_")
    Path("film.mp4").rename(name)
    command(f"video {name} -o out")
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    address = (done / "out/index.html").as_uri()
    page.goto(address)
    assert page.inner_text("h1") == name
    assert (page.locator(".person").count(), page.locator("#timeline .bar").count()) == (3, 7)

    mark(page, 0, 2, "#same")
    mark(page, 2, 4, "#same")
    mark(page, 0, 4, "#different")
    assert "Not added" in page.inner_text("#status")
    page.click("#clear")
    page.locator("#links button").last.click()
    mark(page, 1, 3, "#different")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("links.csv")
    assert Path("links.csv").read_text() == "a,b,relation\n0,2,must\n1,3,cannot\n"

    assert command(f"video {name} -o out --links links.csv").code == 0
    person = pd.read_csv("out/faces.csv").groupby("track")["person"].first()
    assert (person[0] == person[2], person[1] == person[3]) == (True, False)
    page.reload()
    assert page.locator("#links li").count() == 2
    assert (set(requests), errors) == ({address}, [])
