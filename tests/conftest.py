import io
import os
import shutil
import sys
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

from pairclust.cli.main import main

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
Outcome = namedtuple("Outcome", "code out err")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    """The folder of public data files, laid out as <dataset>/<file>."""
    folder = os.environ.get("PAIRCLUST_MIRROR")
    if not folder:
        pytest.skip("needs the public data: set PAIRCLUST_MIRROR to a mirror folder")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def fresh_own_modules(tmp_path_factory):
    """Forget the modules that a test wrote and imported, since the next may use their names."""
    before, folder = set(sys.modules), str(tmp_path_factory.getbasetemp())
    yield
    for name in sys.modules.keys() - before:
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec and folder in f"{spec.origin} {spec.submodule_search_locations}":
            del sys.modules[name]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a `pairclust` command line in an empty folder; gives its code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return Outcome(main(line.split()), *capsys.readouterr())

    return run


@pytest.fixture(scope="module")
def browser():
    """Chromium, which reaches nothing but loopback."""
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=program, args=[rules])
        yield browser
        browser.close()
