"""A folder under review: each correction is saved, regroups the cast, and can be undone."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from pairclust.cast import correction_files
from pairclust.cast.corrections import Corrections
from pairclust.cast.edits import moved_tracks
from pairclust.cast.folder import RECORD, Folder
from pairclust.cast.formatting import tracks_named
from pairclust.cast.migration import stored_builder, stored_corrections
from pairclust.cast.people import Cast
from pairclust.cast.pipeline import write_all
from pairclust.cast.results import publish, staged

_PATIENCE = 0.3
"""Seconds that an answer waits for the result files. Those of a long series follow later."""


class Review:
    """For the thread that holds ``lock``. ``version`` counts the changes, to tell a stale page."""

    def __init__(self, folder: Folder, writer: ThreadPoolExecutor) -> None:
        self._folder, self._writer = folder, writer
        corrections, self._warnings = stored_corrections(folder)
        self._builder = stored_builder(folder, corrections)
        self.cast = self._builder.cast(corrections)
        self.lock, self.version = threading.Lock(), 0
        self.moved: list[int] = []
        self.history: list[tuple[Corrections, str]] = []
        """For each change, the corrections before it and what it was."""
        self._kept = write_all(folder, self._builder, self.cast)
        self._saved = self._on_disk()
        self._writing: Future | None = None

    @property
    def notes(self) -> list[str]:
        error = self._writing.exception() if self._writing and self._writing.done() else None
        failed = [f"Your corrections are saved, but the result files are not: {error}"]
        return [*self._warnings, *self._kept, *(failed if error else [])]

    def refresh(self) -> None:
        """Take up what the user has written into the correction files meanwhile."""
        if (now := self._on_disk()) != self._saved:
            earlier, path = self.cast.corrections, self._folder.path
            corrections = correction_files.in_force(path, earlier.n_tracks)
            correction_files.check(corrections, path)
            self._warnings = correction_files.emptied(correction_files.counts(earlier), corrections)
            self._show(self._builder.cast(corrections))
            self._saved, self.history = now, []

    def correct(self, corrections: Corrections, change: str = "a correction") -> str:
        """Says what was saved, and what moved."""
        earlier = self.cast
        if corrections == earlier.corrections:
            return "Nothing changed: you had said so already."
        self._put_in_force(corrections)
        self.history.append((earlier.corrections, change))
        for (a, b), frame in earlier.frame_links.items():
            if corrections.groups[a] == corrections.groups[b]:
                where = earlier.footage.frame_name(a, frame)
                return f"Saved {change}, though tracks {a} and {b} share {where}. {self._moves()}"
        return f"Saved {change}. {self._moves()}"

    def undo(self) -> str:
        if not self.history:
            raise ValueError("There is nothing to undo. Older corrections have a Remove button.")
        self._put_in_force(self.history[-1][0])
        return f"Undid {self.history.pop()[1]}. {self._moves()}"

    def finish(self) -> None:
        if self._writing:
            self._writing.result()

    def _put_in_force(self, corrections: Corrections) -> None:
        corrections.check()
        cast = self._builder.cast(corrections)
        self._warnings += correction_files.save(self._folder.path, corrections)
        self._saved = self._on_disk()
        self._show(cast)

    def _show(self, cast: Cast) -> None:
        self.cast, self.moved, self.version = cast, moved_tracks(self.cast, cast), self.version + 1
        if self._writing:
            self._writing.cancel()
        self._writing = self._writer.submit(self._write_results, cast)
        wait([self._writing], _PATIENCE)

    def _write_results(self, cast: Cast) -> None:
        with staged(self._folder, cast) as stage:
            self._kept = publish(self._folder, stage, cast)

    def _moves(self) -> str:
        arrivals: dict[str, list[int]] = {}
        for track in self.moved:
            arrivals.setdefault(self.cast.person_of[track].title, []).append(track)
        moves = [f"{tracks_named(tracks)} to {title}" for title, tracks in arrivals.items()]
        return f"Moved {'; '.join(moves)}." if moves else "No face moved."

    def _on_disk(self) -> list[bytes | None]:
        paths = (self._folder.path / n for n in correction_files.FILES)
        return [path.read_bytes() if path.exists() else None for path in paths]


@contextmanager
def opened_review(path: Path) -> Iterator[Review]:
    folder = Folder(path)
    if folder.record.get("damaged"):
        raise ValueError(f"{path / RECORD} is damaged; pairclust video on its films rebuilds it")
    if not folder.films:
        raise ValueError(
            f"{path} holds no finished cast; make one with pairclust video FILM -o DIR"
        )
    with folder.locked(), ThreadPoolExecutor(1) as writer:
        review = Review(folder, writer)
        yield review
        review.finish()
