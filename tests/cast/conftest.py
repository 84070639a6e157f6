import shutil
from importlib.metadata import PackageNotFoundError, distribution

import pytest

from painted import use_painted_models, write_painted
from pairclust.cli.main import main


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """At a path without spaces, since the command lines of the tests are split at them."""
    pytest.importorskip("dlib")
    try:
        package = distribution("face_recognition_models")
    except PackageNotFoundError:
        pytest.skip("needs dlib's models: pip install face_recognition_models")
    link = tmp_path_factory.mktemp("dlib") / "models"
    link.symlink_to(package.locate_file("face_recognition_models/models"))
    return link


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    pytest.importorskip("dlib")
    folder = tmp_path_factory.mktemp("cast")
    film = write_painted(folder / "film.mp4")
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_painted_models(monkeypatch)
        assert main(["video", str(film), "-o", str(folder / "out")]) == 0
    return folder


@pytest.fixture
def painting(monkeypatch):
    pytest.importorskip("dlib")
    use_painted_models(monkeypatch)


@pytest.fixture
def done(first_run, tmp_path, monkeypatch):
    """A painted film.mp4 and its finished folder, out, in the current folder."""
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    """An empty cache, and an address at which there is nothing."""
    monkeypatch.setattr("pairclust.video.models.user_cache_path", lambda _: tmp_path / "c")
    monkeypatch.setattr("pairclust.video.models.BASE_URL", (tmp_path / "none/").as_uri())
