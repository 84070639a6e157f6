"""The review page, served to this machine alone and only to whoever has its address."""

from typing import Any

from flask import Response, abort, jsonify, request
from werkzeug.exceptions import BadRequest

from pairclust.cast import edits
from pairclust.cast.doubts import most_doubtful
from pairclust.cast.page import rendered, thumbnail
from pairclust.cast.review import Review
from pairclust.web.server import LocalServer

_BUTTONS = {
    "same": edits.same_person,
    "different": edits.different_people,
    "not": edits.not_this_person,
}


def review_server(review: Review, port: int) -> LocalServer:
    """No address names a file: the pictures come from the folder's stores."""
    server = LocalServer(port)
    app, token, nonce = server.app, server.token, server.nonce

    def page(template: str) -> str:
        live = {"review": review, "question": most_doubtful(review.cast, review.skipped)}
        return "".join(
            rendered(
                template, review.cast, lambda t: f"faces/{t}.jpg?token={token}", nonce=nonce, **live
            )
        )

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

    return server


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
