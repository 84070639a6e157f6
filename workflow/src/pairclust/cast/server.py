"""The review page, served to this machine alone and only to whoever has its address."""

import secrets
import socket
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import BadRequest
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from pairclust.cast import edits
from pairclust.cast.doubts import most_doubtful
from pairclust.cast.page import rendered, thumbnail
from pairclust.cast.review import Review

_LOOPBACK = "127.0.0.1"
_BUTTONS = {
    "same": edits.same_person,
    "different": edits.different_people,
    "not": edits.not_this_person,
}


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """Each line would show the token."""


def review_server(review: Review, port: int) -> tuple[BaseWSGIServer, str]:
    """A server that is listening but not yet serving, and the page's address."""
    token = secrets.token_urlsafe(24)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise ValueError(
            f"port {port} cannot be used ({error.strerror}); leave --port out"
        ) from None
    with listener:
        port = listener.getsockname()[1]
        app = review_app(review, token, port)
        server = make_server(
            _LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
    return server, f"http://{_LOOPBACK}:{port}/?token={token}"


def review_app(review: Review, token: str, port: int) -> Flask:
    """No address names a file: the pictures come from the folder's stores."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 2**20
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")}
    nonce = secrets.token_urlsafe(16)

    def page(template: str) -> str:
        live = {"review": review, "question": most_doubtful(review.cast, review.skipped)}
        return "".join(
            rendered(
                template, review.cast, lambda t: f"faces/{t}.jpg?token={token}", nonce=nonce, **live
            )
        )

    @app.before_request
    def admit() -> None:
        own = f"http://{request.host}"
        if request.host not in hosts or request.headers.get("Origin", own) != own:
            abort(403, "This page answers only at the address that pairclust review printed.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that pairclust review printed, with its token.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; "
            "img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'"
        )
        return response

    @app.get("/")
    def whole_page() -> Response:
        with review.turn:
            try:
                review.refresh()
            except (ValueError, OSError) as error:
                return Response(f"{error}\nMend the file, and reload.", 409, mimetype="text/plain")
            return Response(page("page.html"))

    @app.get("/faces/<int:track>.jpg")
    def face(track: int) -> Response:
        if track not in review.cast.person_of:
            abort(404)
        headers = {"Cache-Control": "private, max-age=86400"}
        return Response(thumbnail(review.cast, track), mimetype="image/jpeg", headers=headers)

    @app.post("/correct")
    def correct() -> tuple[Response, int]:
        order = request.get_json()
        with review.turn:
            try:
                review.refresh()
                message, status = _carry_out(review, order), 200
            except (ValueError, OSError) as error:
                message, status = f"Not done. {error}", 409
            return jsonify(message=message, cast=page("cast.html")), status

    return app


def _carry_out(review: Review, order: Any) -> str:
    match order:
        case {"version": version} if version != review.version:
            raise ValueError("The cast had changed since this page was drawn. Here it is as it is.")
        case {"version": _, "action": str(action), "tracks": list(tracks)} if all(
            type(track) is int and track in review.cast.person_of for track in tracks
        ):
            tracks = list(dict.fromkeys(tracks))
        case _:
            raise BadRequest
    match action, tracks, order:
        case "same" | "different" | "not", _, _:
            return review.correct(_BUTTONS[action](review.cast, tracks))
        case "name", [track], {"name": str(name)}:
            return review.correct(edits.named(review.cast, track, name))
        case "remove", _, {"mark": int(place)}:
            return review.correct(edits.without_mark(review.cast, place))
        case "skip", [a, b], _:
            return review.skip(a, b)
        case "undo", _, _:
            return review.undo()
    raise BadRequest
