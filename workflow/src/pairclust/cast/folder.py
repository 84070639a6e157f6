"""The output folder: its record, its lock, and the store of each film."""

import hashlib
import json
import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pairclust.cast.footage import Entry, Footage
from pairclust.cast.formatting import listed
from pairclust.cast.store import Store, opened_store
from pairclust.core.names import name_key
from pairclust.files.writing import replacing

FORMAT_VERSION = 3
RECORD, _SPARE_RECORD = "run.json", ".run.json"
FIRST_STORE = "tracks.sqlite"
CROPS = "crops"
PAGE = "index.html"
TABLES = ("manifest.csv", "screen-time.csv", "broken-links.csv", "faces.csv")
STAGE = ".partial-results"

_FORMAT = "pairclust-video"
_BLOCKS, _BLOCK_BYTES = 256, 2**18


def fingerprint(video: Path) -> str:
    """A checksum of the size and the content; of a large file, of 64 MiB spread evenly over it."""
    size = video.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    last = max(size - _BLOCK_BYTES, 0)
    count = min(_BLOCKS, size // _BLOCK_BYTES + 2)
    with video.open("rb") as file:
        for block in range(count):
            file.seek(last * block // (count - 1))
            digest.update(file.read(_BLOCK_BYTES))
    return digest.hexdigest()


class Folder:
    """A folder that is pairclust's, or free to be. Only :meth:`write_record` changes run.json."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file, not a folder")
        self.path = path
        self.record = self._read_record()
        self._stores: dict[str, Store] = {}
        self._open = ExitStack()

    @property
    def films(self) -> list[Entry]:
        """Those that the results cover, in the order in which they were added."""
        return self.record["films"]

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        with self._open:
            try:
                self._open.enter_context(FileLock(self.path / ".lock", timeout=0))
            except Timeout:
                raise ValueError(
                    f"another run, or pairclust review, is working in {self.path}; end it first"
                ) from None
            self.record = self._read_record()
            shutil.rmtree(self.path / STAGE, ignore_errors=True)
            yield

    def film_called(self, given: Path) -> Entry:
        key = fingerprint(given) if given.is_file() else None
        for entry in sorted(self.films, key=lambda entry: entry["fingerprint"] != key):
            spellings = map(name_key, (entry["name"], Path(entry["name"]).stem))
            if entry["fingerprint"] == key or name_key(given.name) in spellings:
                return entry
        names = listed([entry["name"] for entry in self.films], 20) or "none"
        raise ValueError(f"{self.path} has no film {given.name}; it has {names}")

    def entries(self, videos: dict[str, Path], gone: list[Entry]) -> list[Entry]:
        """The films that stay and then the new ones among these, which are keyed by fingerprint."""
        if videos.keys() & {entry["fingerprint"] for entry in gone}:
            raise ValueError("a film cannot be added and forgotten at once")
        entries = {entry["fingerprint"]: dict(entry) for entry in self.films if entry not in gone}
        if not entries and not videos:
            raise ValueError(f"that would leave no film in {self.path}")
        begun = self.record.get("video", {}).get("fingerprint", next(iter(videos), None))
        for key, video in videos.items():
            store = FIRST_STORE if key == begun and not self.films else f"tracks-{key[:12]}.sqlite"
            entries.setdefault(key, {"name": "", "fingerprint": key, "store": store})
            entries[key]["name"] = video.name.encode(errors="replace").decode()
        taken: dict[str, Entry] = {}
        for entry in entries.values():
            other = taken.setdefault(name_key(Path(entry["name"]).stem), entry)
            if other is not entry:
                raise ValueError(
                    f"{self.path} would hold two different films of one name ({other['name']} and "
                    f"{entry['name']}); rename the new one, or choose another folder"
                )
        return list(entries.values())

    def store(self, entry: Entry) -> Store:
        name = Path(entry["store"]).name
        if name not in self._stores:
            self._stores[name] = self._open.enter_context(opened_store(self.path / name))
        return self._stores[name]

    def footage(self, entries: list[Entry]) -> Footage:
        """Also gives each new film its track numbers. No number is ever given twice."""
        for entry in entries:
            path = self.path / entry["store"]
            tracks = self.store(entry).note("tracks") if path.exists() else None
            if tracks is None:
                raise ValueError(
                    f"{path} is missing or unfinished; run pairclust video on {entry['name']} again"
                )
            if entry.setdefault("tracks", len(tracks)) != len(tracks):
                raise ValueError(
                    f"{path} has {len(tracks)} tracks, and the corrections count on the "
                    f"{entry['tracks']} that it had; restore it, or choose another folder"
                )
            if "first_track" not in entry:
                entry["first_track"] = self.record["next_track"]
                self.record["next_track"] += len(tracks)
        return Footage(((entry, self.store(entry)) for entry in entries), self.record["next_track"])

    def write_record(self, **facts: Any) -> None:
        self.record |= {"format_version": FORMAT_VERSION, **facts}
        for name in (_SPARE_RECORD, RECORD):
            with replacing(self.path / name) as scratch:
                scratch.write_text(json.dumps(self.record, indent=2) + "\n", encoding="utf-8")

    def _read_record(self) -> dict[str, Any]:
        """The spare copy makes up for whatever run.json has lost."""
        own, spare = (_parsed(self.path / name) for name in (RECORD, _SPARE_RECORD))
        if not own and not any(self.path.glob("tracks*.sqlite")):  # The folder was emptied.
            spare = {}
        if spare and not own:
            warnings.warn(f"{self.path / RECORD} is damaged; its spare copy is used", stacklevel=1)
        fresh = {"format": _FORMAT, "format_version": FORMAT_VERSION, "complete": False}
        record: dict[str, Any] = fresh | {"films": []} | spare | own
        if not own and not spare:
            path, start = self.path / RECORD, json.dumps(fresh, indent=2).encode()[:30]
            record["damaged"] = path.is_file() and start.startswith(path.read_bytes()[:30])
            for name in (RECORD, FIRST_STORE, CROPS, PAGE, *TABLES):
                if os.path.lexists(self.path / name) and not record["damaged"]:
                    raise ValueError(
                        f"{self.path / name} is in the way, and there is no record that pairclust "
                        "made it; choose another folder"
                    )
        if record["format_version"] not in range(1, FORMAT_VERSION + 1):
            raise ValueError(
                f"{self.path} has format version {record['format_version']}, and this "
                f"pairclust reads versions up to {FORMAT_VERSION}; choose another folder"
            )
        if record["format_version"] == 1 and record["complete"]:
            film = {key: record["video"][key] for key in ("name", "fingerprint")}
            record["films"] = [film | {"store": FIRST_STORE, "tracks": record["tracks"]}]
        number = 0
        for entry in record["films"]:
            number = entry.setdefault("first_track", number) + entry["tracks"]
        old = {"next_track": number, "by_means": record["format_version"] < 3}
        return record | {key: record.get(key, value) for key, value in old.items()}


def _parsed(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) and record.get("format") == _FORMAT else {}
