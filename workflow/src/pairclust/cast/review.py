"""A folder under review: each correction is saved, regroups the cast, and can be undone."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from pairclust.cast import correction_files
from pairclust.cast.corrections import Corrections
from pairclust.cast.edits import moved_tracks
from pairclust.cast.folder import Folder
from pairclust.cast.migration import opened_corrections
from pairclust.cast.people import Cast, Casting
from pairclust.cast.pipeline import write_all
from pairclust.cast.publishing import publish, staged
from pairclust.cast.words import tracks_named

_PATIENCE = 0.3
"""Seconds that an answer waits for the result files. Those of a long series follow later."""


class Review:
    """For the thread that holds ``turn``. ``version`` counts the changes, to tell a stale page."""

    def __init__(self, folder: Folder, writer: ThreadPoolExecutor) -> None:
        self._folder, self._writer = folder, writer
        footage = folder.footage(folder.films)
        corrections = opened_corrections(folder, len(footage.tracks))
        correction_files.check(corrections, folder.path)
        self._casting = Casting(footage, folder.record["preset"], folder.record["k"])
        self._casting.level = folder.record["level"]
        self.cast = self._casting.cast(corrections)
        self.turn, self.version = threading.Lock(), 0
        self.moved: list[int] = []
        self.skipped: list[tuple[int, int]] = []
        self.history: list[Corrections] = []
        self._kept = write_all(folder, self._casting, self.cast)
        self._copied: list[str] = []
        self._saved = self._on_disk()
        self._writing: Future | None = None

    @property
    def notes(self) -> list[str]:
        error = self._writing.exception() if self._writing and self._writing.done() else None
        failed = [f"Your corrections are saved, but the result files are not: {error}"]
        return [*self._copied, *self._kept, *(failed if error else [])]

    def refresh(self) -> None:
        """Take up what the user has written into links.csv or names.csv meanwhile."""
        if (now := self._on_disk()) != self._saved:
            corrections = correction_files.in_force(
                self._folder.path, len(self.cast.footage.tracks)
            )
            correction_files.check(corrections, self._folder.path)
            self._show(self._casting.cast(corrections))
            self._saved, self.history = now, []

    def correct(self, corrections: Corrections) -> str:
        """Says what moved."""
        earlier = self.cast
        if corrections == earlier.corrections:
            return "Nothing changed: you had said so already."
        self._put_in_force(corrections)
        self.history.append(earlier.corrections)
        if overruled := earlier.frame_links.keys() - self.cast.frame_links.keys():
            pair = min(overruled)
            frame = earlier.footage.frame_name(pair[0], earlier.frame_links[pair])
            return f"Saved, though {tracks_named(pair)} are both in {frame}. {self._moves()}"
        return f"Saved. {self._moves()}"

    def undo(self) -> str:
        if not self.history:
            raise ValueError("There is nothing to undo. Older corrections have a Remove button.")
        self._put_in_force(self.history[-1])
        self.history.pop()
        return f"Undone. {self._moves()}"

    def skip(self, a: int, b: int) -> str:
        self.skipped.append((a, b))
        self.version, self.moved = self.version + 1, []
        return "Skipped."

    def finish(self) -> None:
        if self._writing:
            self._writing.result()

    def _put_in_force(self, corrections: Corrections) -> None:
        corrections.check()
        cast = self._casting.cast(corrections)
        self._copied += correction_files.save(self._folder.path, corrections)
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
        paths = (self._folder.path / n for n in (correction_files.LINKS, correction_files.NAMES))
        return [path.read_bytes() if path.exists() else None for path in paths]


@contextmanager
def opened_review(path: Path) -> Iterator[Review]:
    folder = Folder(path)
    if not folder.films:
        raise ValueError(
            f"{path} holds no finished cast; make one with pairclust video FILM -o DIR"
        )
    with folder.locked(), ThreadPoolExecutor(1) as writer:
        review = Review(folder, writer)
        yield review
        review.finish()
