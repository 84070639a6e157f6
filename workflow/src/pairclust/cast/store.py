"""What is known of one film so far, in an SQLite file, so that a run can resume and be rerun."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import Image

from pairclust.core.types import FloatArray, Pixels
from pairclust.video.detection import Box
from pairclust.video.sighting import Sighting

Picture = Literal["crop", "congealed"]
Vector = Literal["histogram", "embedding"]

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS sightings (number INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE IF NOT EXISTS blobs (kind TEXT, sighting INT, data BLOB, UNIQUE (kind, sighting));
COMMIT;
"""
_BLOCK, _BLOCKS_HELD = 64, 64


class _Sightings(Sequence[Sighting]):
    """Read in blocks, of which few are held: memory must not grow with the film."""

    def __init__(self, run: Callable[..., list[Any]]) -> None:
        self._run, self.block = run, lru_cache(_BLOCKS_HELD)(self._read)

    def __len__(self) -> int:
        return self._run("SELECT coalesce(max(number) + 1, 0) FROM sightings")[0][0]

    def __getitem__(self, number: int) -> Sighting:  # type: ignore[override]
        return self.block(number // _BLOCK)[number % _BLOCK]

    def _read(self, block: int) -> list[Sighting]:
        query = "SELECT json FROM sightings WHERE number >= ? ORDER BY number LIMIT ?"
        rows = self._run(query, block * _BLOCK, _BLOCK)
        return [
            Sighting._make([*fields, {int(frame): Box(*box) for frame, box in boxes.items()}])
            for *fields, boxes in (json.loads(text) for (text,) in rows)
        ]


class Store:
    """Nothing is kept until :meth:`commit`. Sightings are numbered from 0 as they are added."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._turn, self.commit = connection, threading.Lock(), connection.commit
        self.sightings = _Sightings(self._run)

    def clear(self) -> None:
        for table in ("notes", "sightings", "blobs"):
            self._run(f"DELETE FROM {table}")
        self.sightings.block.cache_clear()

    def note(self, name: str, default: Any = None) -> Any:
        rows = self._run("SELECT json FROM notes WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def put_note(self, name: str, value: Any) -> None:
        self._run("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def add_sighting(self, sighting: Sighting) -> int:
        number = len(self.sightings)
        self._run("INSERT INTO sightings VALUES (?, ?)", number, json.dumps(sighting))
        self.sightings.block.cache_clear()
        return number

    def having(self, kind: Picture | Vector) -> set[int]:
        """The sightings for which this is stored."""
        return {row[0] for row in self._run("SELECT sighting FROM blobs WHERE kind = ?", kind)}

    def blob(self, kind: Picture | Vector, sighting: int) -> bytes:
        query = "SELECT data FROM blobs WHERE kind = ? AND sighting = ?"
        return self._run(query, kind, sighting)[0][0]

    def picture(self, kind: Picture, sighting: int) -> Pixels:
        return np.array(Image.open(BytesIO(self.blob(kind, sighting))))

    def put_picture(self, kind: Picture, sighting: int, pixels: Pixels) -> None:
        self._put(kind, sighting, jpeg(pixels, quality=92))

    def vector(self, kind: Vector, sighting: int) -> FloatArray:
        return np.frombuffer(self.blob(kind, sighting), "<f4")

    def put_vector(self, kind: Vector, sighting: int, values: FloatArray) -> None:
        self._put(kind, sighting, values.astype("<f4").tobytes())

    def _put(self, kind: str, sighting: int, data: bytes) -> None:
        self._run("REPLACE INTO blobs VALUES (?, ?, ?)", kind, sighting, data)

    def _run(self, query: str, *values: Any) -> list[Any]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()


@contextmanager
def opened_store(path: Path) -> Iterator[Store]:
    """The store, locked against other runs until the block ends."""
    try:
        with closing(sqlite3.connect(path, timeout=0, check_same_thread=False)) as connection:
            connection.executescript(_SCHEMA)
            yield Store(connection)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise ValueError(f"another run is working in {path.parent}") from None
        if isinstance(error, sqlite3.OperationalError):
            raise OSError(f"{path}: {error}") from None
        raise ValueError(f"{path} is damaged ({error}); delete it to search afresh") from None


def jpeg(pixels: Pixels, quality: int) -> bytes:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return file.getvalue()
