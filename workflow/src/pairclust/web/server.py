"""A page served to this machine alone, and only to whoever has its address."""

import secrets
import signal
import socket
from contextlib import suppress
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.serving import WSGIRequestHandler, make_server

_LOOPBACK = "127.0.0.1"


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """Each line would show the token."""


class LocalServer:
    """Listens from the start. Add routes to ``app``, then :meth:`serve`.

    Every request needs ``?token=`` and this server's own host and origin. A page's script needs
    the attribute ``nonce``.
    """

    def __init__(self, port: int = 0) -> None:
        if not 0 <= port < 2**16:
            raise ValueError(f"--port must be from 1 to 65535, not {port}")
        self.token, self.nonce = secrets.token_urlsafe(24), secrets.token_urlsafe(16)
        self.app = Flask(__name__, static_folder=None)
        self.app.config["MAX_CONTENT_LENGTH"] = 2**20
        self.app.before_request(self._admit)
        self.app.after_request(self._protect)
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            raise ValueError(
                f"port {port} cannot be used ({error.strerror}); leave --port out"
            ) from None
        with listener:
            port = listener.getsockname()[1]
            self.http = make_server(
                _LOOPBACK, port, self.app, True, request_handler=_Quiet, fd=listener.fileno()
            )
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")}
        self.origin = f"http://{_LOOPBACK}:{port}"
        self.address = f"{self.origin}/?token={self.token}"

    def serve(self, note: str) -> None:
        """Print the address and the note, and answer until Ctrl+C or SIGTERM."""
        earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
        with self.http, suppress(KeyboardInterrupt):
            print(f"{self.address}\n{note}", flush=True)
            self.http.serve_forever()
        signal.signal(signal.SIGTERM, earlier)

    def _admit(self) -> None:
        own = f"http://{request.host}"
        if request.host not in self._hosts or request.headers.get("Origin", own) != own:
            abort(403, "This page answers only at the address that pairclust printed.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), self.token.encode()):
            abort(403, "Open the whole address that pairclust printed, with its token.")

    def _protect(self, response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; script-src 'nonce-{self.nonce}'; style-src 'unsafe-inline'; "
            "img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'"
        )
        return response
