"""The review page's addresses, and the orders that it sends."""

from typing import Any

from flask import Response, abort, jsonify, request
from werkzeug.exceptions import BadRequest

from pairclust.cast import edits
from pairclust.cast.corrections import one_line
from pairclust.cast.formatting import tracks_named
from pairclust.cast.page import rendered, thumbnail
from pairclust.cast.review import Review
from pairclust.core.names import name_key
from pairclust.web.server import LocalServer

_EDITS = {
    "same": (edits.same_person, "“Same person” for {}"),
    "different": (edits.different_people, "“Different people” for {}"),
    "not": (edits.not_this_person, "“Not this person” for {}"),
    "move": (edits.moved_to, "the move of {}"),
    "unsure": (edits.not_sure, "“Not sure” for {}"),
    "ask": (edits.not_sure, "asking again about {}"),
    "leave": (edits.left_out, "leaving out {}"),
    "back": (edits.brought_back, "bringing back {}"),
    "remove": (edits.without_run, "removing the correction on {}"),
}
_ON_ANY_TRACK = ("ask", "back", "remove")


def review_server(review: Review, port: int) -> LocalServer:
    """No address names a file: the pictures come from the folder's stores."""
    server = LocalServer(port)
    app, token, nonce = server.app, server.token, server.nonce

    def page(template: str) -> str:
        def picture(track: int) -> str:
            return f"faces/{track}.jpg?token={token}"

        return "".join(rendered(template, review.cast, picture, review, nonce))

    @app.get("/")
    def whole_page() -> Response:
        with review.lock:
            try:
                review.refresh()
            except (ValueError, OSError) as error:
                return Response(f"{error}\nMend the file, and reload.", 409, mimetype="text/plain")
            return Response(page("page.html"))

    @app.get("/faces/<int:track>.jpg")
    def face(track: int) -> Response:
        if track not in review.cast.footage.tracks:
            abort(404)
        headers = {"Cache-Control": "private, max-age=86400"}
        return Response(thumbnail(review.cast, track), mimetype="image/jpeg", headers=headers)

    @app.post("/correct")
    def correct() -> tuple[Response, int]:
        order = request.get_json()
        with review.lock:
            before = review.cast
            try:
                review.refresh()
                message, status = _carry_out(review, order), 200
            except (ValueError, OSError) as error:
                message, status = f"Not done. {error}", 409
            linked = review.cast.corrections.links != before.corrections.links
            joins = status == 200 and linked and order["action"] in ("same", "move", "name")
            joined = order["tracks"][-1] if joins else None
            answer = {"message": message, "version": review.version, "joined": joined}
            return jsonify(cast=page("cast.html"), **answer), status

    return server


def _carry_out(review: Review, order: Any) -> str:
    cast = review.cast
    match order:
        case {"version": version, "action": str(action), "tracks": list(tracks)} if all(
            type(track) is int and 0 <= track < cast.footage.n_numbers for track in tracks
        ):
            tracks = [
                t for t in dict.fromkeys(tracks) if t in cast.person_of or action in _ON_ANY_TRACK
            ]
        case _:
            raise BadRequest
    # A name is for the faces that were shown beside its field, whatever has happened since.
    if version != review.version and action != "name":
        raise ValueError("The cast had changed since this page was drawn. Here it is as it is.")
    if action == "undo":
        return review.undo()
    if not tracks:
        raise ValueError("Choose faces first.")
    if action == "name" and isinstance(order.get("name"), str):
        return _name(review, tracks, one_line(order["name"]))
    if action not in _EDITS:
        raise BadRequest
    edit, change = _EDITS[action]
    shown = tracks_named(tracks[1:] if action == "move" else tracks)
    message = review.correct(edit(cast, tracks), change.format(shown))
    person = cast.person_of.get(tracks[0])
    still_one = person and tracks[-1] in person.tracks and not review.moved
    if action == "remove" and person and person.name and still_one:
        message += f" The faces named {person.name} stay together until you clear that name."
    return message


def _name(review: Review, tracks: list[int], name: str) -> str:
    cast = review.cast
    title, corrections = cast.person_of[tracks[0]].title, edits.named(cast, tracks, name)
    change = f"the name “{name}” for {title}" if name else f"removing the name {title}"
    replaced = cast.corrections.names.items() - corrections.names.items()
    if len({name_key(earlier) for _, earlier in replaced}) > 1:
        change = f"swapping the names {title} and {name} (“Same person” joins people)"
    return review.correct(corrections, change)
