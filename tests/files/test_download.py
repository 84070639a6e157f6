import gc
import hashlib
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from pairclust.files.download import fetch_file
from pairclust.papers.common.sources import sources

CONTENT = bytes(range(256)) * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


# A socket that is left open fails the test that left it.
pytestmark = pytest.mark.filterwarnings("error")


class Files(BaseHTTPRequestHandler):
    """`/503/cut/good` answers so in turn, and repeats its last answer."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        answers = self.path.split("/")[1:]
        answer = answers[min(len(self.server.ports), len(answers) - 1)]
        self.server.ports.append(self.client_address[1])
        self.close_connection = answer in ("cut", "silent")
        if answer == "silent":
            return
        body = {"good": CONTENT, "changed": CONTENT[::-1], "cut": CONTENT[:1000]}.get(answer, b"")
        self.send_response(200 if body else int(answer))
        self.send_header("Content-Length", str(len(CONTENT) if body else 0))
        if answer == "429":
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the retries would have slept."""
    asked = []
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("time.sleep", asked.append)
    yield asked
    gc.collect()


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as running:
        running.ports, running.url = [], f"http://127.0.0.1:{running.server_port}"
        Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def dead_url():
    """A port that this test holds and does not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/good"


def test_a_download_replaces_a_damaged_copy(server, tmp_path):
    (tmp_path / "faces.mat").write_bytes(CONTENT[:9])
    fetch_file(f"{server.url}/good", SHA256, tmp_path / "faces.mat")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [CONTENT]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("changed", "checksum"),
        ("cut", "connection was cut"),
        ("404", "404 Client"),
        ("503", "503 Server"),
        ("silent", "closed"),
    ],
)
def test_a_failed_download_names_the_file_and_leaves_nothing(server, tmp_path, name, cause):
    with pytest.raises((OSError, ValueError), match=rf"faces\.mat from .*/{name}.*{cause}"):
        fetch_file(f"{server.url}/{name}", SHA256, tmp_path / "faces.mat")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("faults", ["429", "503/503", "cut", "silent", "503/cut/429/silent"])
def test_a_passing_fault_is_tried_again(server, tmp_path, waits, faults):
    fetch_file(f"{server.url}/{faults}/good", SHA256, tmp_path / "faces.mat")
    assert (tmp_path / "faces.mat").read_bytes() == CONTENT
    assert len(server.ports) == faults.count("/") + 2
    assert (7 in waits) == ("429" in faults)


def test_files_share_a_connection(server, tmp_path):
    for name in "abc":
        fetch_file(f"{server.url}/good", SHA256, tmp_path / name)
    assert server.ports == server.ports[:1] * 3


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
