"""The page of ``pairclust ask --browser``. Every request returns the whole of its next view."""

import threading
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Response, abort, request

from pairclust.constraints.errors import InconsistentConstraints
from pairclust.core.names import name_key
from pairclust.embedding import open_picture
from pairclust.files.answers import AnswerFile, LabelFile
from pairclust.files.items import Items
from pairclust.questions.session import Questions
from pairclust.web import templates
from pairclust.web.server import LocalServer

Request = dict[str, Any]
"""The view to show, its ``pair`` or ``row``, and perhaps a ``reply`` to them."""

_PICTURE_SIDE = 640


class AskPage:
    def __init__(
        self, questions: Questions, items: Items, answers: AnswerFile, labels: LabelFile, port: int
    ) -> None:
        self._questions, self._items = questions, items
        self._answers, self._labels = answers, labels
        self._template = templates(Path(__file__).with_name("templates")).get_template("ask.html")
        self._history: list[tuple[Request, dict[int, str | None]]] = []
        self._turn = 0
        """Counts the changes, so that a reply to a view that is out of date can be refused."""
        self._lock, self.server = threading.Lock(), LocalServer(port)
        self.server.app.add_url_rule("/", view_func=self._respond, methods=["GET", "POST"])
        self.server.app.add_url_rule("/pictures/<int:row>", view_func=self._picture)

    def serve(self) -> None:
        with self._lock:
            self._questions.next_pair()  # The first fit, before anyone waits for it.
        self.server.serve("Each reply is saved at once. Ctrl+C ends.")
        self._lock.acquire()  # A save under way ends first, and no other begins.

    def _respond(self) -> str:
        first = {"view": "item" if any(self._questions.labels) else "pair"}
        asked = request.get_json() if request.method == "POST" else first
        with self._lock:
            try:
                return self._view(self._apply(asked))
            except (LookupError, TypeError, AttributeError):
                abort(400)
            except (ValueError, OSError) as error:
                if isinstance(error, InconsistentConstraints):
                    error = ValueError(error.describe(self._items.ids))
                current = asked["turn"] == self._turn
                return self._view(asked if current else {"view": asked["view"]}, str(error))

    def _view(self, shown: Request, problem: str = "") -> str:
        return self._template.render(
            view=shown["view"],
            shown=shown,
            problem=problem,
            questions=self._questions,
            items=self._items,
            replies=len(self._history),
            turn=self._turn,
            token=self.server.token,
            nonce=self.server.nonce,
        )

    def _apply(self, asked: Request) -> Request:
        """Carry out a reply and save it, or change nothing and raise. Returns what to show next."""
        if type(row := asked.get("row", 0)) is not int or not 0 <= row < len(self._items.ids):
            abort(400)
        if "reply" not in asked:
            return asked
        if asked["turn"] != self._turn:
            raise ValueError("this page was out of date; here is the present one")
        if asked["reply"] == "undo":
            shown = self._undo()
        else:
            self._history.append((asked, self._record(asked)))
            shown = {"view": asked.get("back", asked["view"]), "open": asked.get("open")}
        self._turn += 1
        return shown

    def _record(self, asked: Request) -> dict[int, str | None]:
        """Returns the earlier labels of the items whose label it changes."""
        questions, reply, before = self._questions, asked["reply"], self._questions.labels
        if reply == "skip":
            questions.skip(*asked["pair"] if "pair" in asked else [asked["row"]])
            return {}
        if "pair" in asked:
            a, b = asked["pair"]
            questions.answer(a, b, {"same": True, "different": False}[reply])
        elif reply == "rename":
            questions.rename(asked["old"], self._name(asked))
        else:
            questions.place(asked["row"], self._name(asked))
        try:
            if "pair" in asked:
                self._answers.add(a, b, reply == "same")
            else:
                self._labels.save(questions.labels)
        except BaseException:
            questions.undo()
            raise
        return {row: before[row] for row, now in enumerate(questions.labels) if now != before[row]}

    def _name(self, asked: Request) -> str:
        """The name in its present spelling, if it is that of another group."""
        if not (name := " ".join(asked["name"].split())):
            raise ValueError("a group needs a name")
        others = set(filter(None, self._questions.labels)) - {asked.get("old")}
        return next((other for other in others if name_key(other) == name_key(name)), name)

    def _undo(self) -> Request:
        if not self._history:
            raise ValueError("there is nothing to undo in this run")
        asked, earlier = self._history[-1]
        if asked["reply"] in ("same", "different"):
            self._answers.take_back()
        elif earlier:
            self._labels.save([earlier.get(*now) for now in enumerate(self._questions.labels)])
        self._questions.undo()
        return self._history.pop()[0]

    def _picture(self, row: int) -> Response:
        try:
            open_picture(self._items.pictures[row], _PICTURE_SIDE).save(data := BytesIO(), "JPEG")
        except (IndexError, OSError):
            abort(404)
        kept = {"Cache-Control": "private, max-age=86400"}
        return Response(data.getvalue(), mimetype="image/jpeg", headers=kept)
