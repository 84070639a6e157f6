"""The server answers only its own page."""

import pytest

LocalServer = pytest.importorskip("pairclust.web.server").LocalServer


@pytest.fixture
def server():
    server = LocalServer()
    server.app.add_url_rule("/", "page", lambda: "page", methods=["GET", "POST"])
    with server.http:
        yield server


def test_only_the_printed_address_is_answered(server):
    def status(query, base_url=server.origin, **headers):
        client = server.app.test_client()
        return client.post(f"/{query}", base_url=base_url, headers=headers).status_code

    token = f"?token={server.token}"
    assert status(token) == status(token, Origin=server.origin) == 200
    for query in ("", "?token=wrong", "?token=é"):
        assert status(query) == 403
    assert status(token, server.origin.replace("127.0.0.1", "other.test")) == 403
    for origin in ("http://other.test", "http://127.0.0.1:1", "null"):
        assert status(token, Origin=origin) == 403


def test_it_listens_on_loopback_and_names_a_busy_port(server):
    host, port = server.http.socket.getsockname()
    assert (host, server.address.split("?")[0]) == ("127.0.0.1", f"http://127.0.0.1:{port}/")
    with pytest.raises(ValueError, match=f"port {port} cannot be used"):
        LocalServer(port)
    with pytest.raises(ValueError, match="from 1 to 65535"):
        LocalServer(70_000)
