import hashlib
import socket
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from pairclust.files.download import fetch_file
from pairclust.papers.common.sources import sources

CONTENT = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        bodies = {"/good": CONTENT, "/changed": CONTENT[::-1], "/truncated": CONTENT[:1000]}
        if self.path in bodies:
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(bodies[self.path])
        elif self.path != "/silent":
            self.send_error(404)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Files) as running:
        Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.fixture
def dead_url():
    """A port that this test holds and does not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/good"


def test_a_download_replaces_a_damaged_copy(server, tmp_path):
    (tmp_path / "faces.mat").write_bytes(CONTENT[:9])
    fetch_file(f"{server}/good", SHA256, tmp_path / "faces.mat")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [CONTENT]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("changed", "checksum"), ("truncated", "checksum"), ("gone", "404"), ("silent", "closed")],
)
def test_a_failed_download_names_the_file_and_leaves_nothing(server, tmp_path, name, cause):
    with pytest.raises((OSError, ValueError), match=rf"faces\.mat from .*/{name}.*{cause}"):
        fetch_file(f"{server}/{name}", SHA256, tmp_path / "faces.mat")
    assert not list(tmp_path.iterdir())


def test_a_dead_server_names_the_file_and_keeps_what_was_there(dead_url, tmp_path):
    (tmp_path / "faces.mat").write_bytes(b"mine")
    with pytest.raises(OSError, match=r"could not fetch faces\.mat.*refused"):
        fetch_file(dead_url, SHA256, tmp_path / "faces.mat")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_a_mirror_or_a_good_copy_needs_no_server(dead_url, tmp_path):
    mirrored, destination = tmp_path / "mirrored", tmp_path / "raw/faces.mat"
    with pytest.raises(OSError, match=r"faces\.mat from .*mirrored: No such file"):
        fetch_file(dead_url, SHA256, destination, mirrored)
    mirrored.write_bytes(CONTENT[1:])
    with pytest.raises(ValueError, match="wrong checksum"):
        fetch_file(dead_url, SHA256, destination, mirrored)
    assert not list(destination.parent.iterdir())
    mirrored.write_bytes(CONTENT)
    fetch_file(dead_url, SHA256, destination, mirrored)
    fetch_file(dead_url, SHA256, destination)
    assert destination.read_bytes() == CONTENT


def test_the_mirror_matches_every_pinned_checksum(mirror):
    for source in sources():
        content = (mirror / source.dataset / source.file).read_bytes()
        assert hashlib.sha256(content).hexdigest() == source.sha256, source.file
