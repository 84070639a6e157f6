import shutil
from importlib.metadata import PackageNotFoundError, distribution

import pytest

from films import write_film
from pairclust.cli.main import main


@pytest.fixture(scope="session")
def models():
    pytest.importorskip("dlib")
    try:
        package = distribution("face_recognition_models")
    except PackageNotFoundError:
        pytest.skip("needs dlib's models: pip install face_recognition_models")
    return package.locate_file("face_recognition_models/models")


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("cast")
    film = write_film(folder / "film.mp4")
    assert main(["video", str(film), "-o", str(folder / "out"), "--models", str(models)]) == 0
    return folder


@pytest.fixture
def done(first_run, tmp_path):
    """film.mp4 and its finished folder, out, in the test's own folder."""
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch, tmp_path):
    """An empty cache, and an address at which there is nothing."""
    monkeypatch.setattr("pairclust.video.models.user_cache_path", lambda _: tmp_path / "c")
    monkeypatch.setattr("pairclust.video.models.BASE_URL", (tmp_path / "none/").as_uri())
