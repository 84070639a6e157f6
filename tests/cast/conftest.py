import shutil
import tempfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import pytest

from painted import use_painted_models, write_painted
from pairclust.cli.main import main
from pairclust.video.models import DLIB_MODELS, MODELS, YUNET


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def models(tmp_path_factory, mirror):
    """At a path without spaces, since the command lines of the tests are split at them."""
    pytest.importorskip("dlib")
    try:
        package = distribution("face_recognition_models")
    except PackageNotFoundError:
        pytest.skip("needs dlib's models: pip install face_recognition_models")
    folder = tmp_path_factory.mktemp("models")
    for model in DLIB_MODELS:
        source = package.locate_file(f"face_recognition_models/models/{model.name}")
        (folder / model.name).symlink_to(source)
    (folder / YUNET.name).symlink_to(mirror / YUNET.mirror_folder / YUNET.name)
    return folder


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
def done(first_run, painting, tmp_path, monkeypatch):
    """A painted film.mp4 and its finished folder, out, in the current folder."""
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def model_host(tmp_path_factory):
    """A server on loopback, and the folder that it serves."""
    folder = tmp_path_factory.mktemp("host")
    with HTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}", folder
        server.shutdown()


@pytest.fixture(autouse=True)
def downloads(monkeypatch, tmp_path, model_host):
    """An empty cache, and the empty folder from which the models are downloaded."""
    address, folder = model_host[0], Path(tempfile.mkdtemp(dir=model_host[1]))
    local = [m._replace(url=f"{address}/{folder.name}/{m.download_name}") for m in MODELS]
    monkeypatch.setattr("pairclust.video.models.user_cache_path", lambda _: tmp_path / "c")
    monkeypatch.setattr("pairclust.cast.embedding_preset.MODELS", local)
    return folder
