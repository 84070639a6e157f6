"""The output folder: its record, its lock, and the store of each film."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pairclust.cast.footage import Footage
from pairclust.cast.store import Store, opened_store
from pairclust.core.names import name_key
from pairclust.files.writing import replacing

FORMAT_VERSION = 2
RECORD = "run.json"
FIRST_STORE = "tracks.sqlite"
CROPS = "crops"
PAGE = "index.html"
TABLES = ("manifest.csv", "screen-time.csv", "broken-links.csv", "faces.csv")
STAGE = ".partial-results"

_FORMAT = "pairclust-video"
_BLOCKS, _BLOCK_BYTES = 256, 2**18

Entry = dict[str, Any]
"""A film in the record: its name, fingerprint and store and, once scanned, its count of tracks."""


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

    def entries(self, videos: dict[str, Path]) -> list[Entry]:
        """The folder's films and then the new ones among these, which are keyed by fingerprint."""
        entries = {entry["fingerprint"]: dict(entry) for entry in self.films}
        begun = self.record.get("video", {}).get("fingerprint", next(iter(videos)))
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
        """Also notes each new film's count of tracks in its entry."""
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
        return Footage((entry["name"], self.store(entry)) for entry in entries)

    def write_record(self, **facts: Any) -> None:
        self.record |= {"format_version": FORMAT_VERSION, **facts}
        with replacing(self.path / RECORD) as scratch:
            scratch.write_text(json.dumps(self.record, indent=2) + "\n", encoding="utf-8")

    def _read_record(self) -> dict[str, Any]:
        try:
            record = json.loads((self.path / RECORD).read_bytes())
        except (FileNotFoundError, ValueError):
            record = None
        if not isinstance(record, dict) or record.get("format") != _FORMAT:
            for name in (RECORD, FIRST_STORE, CROPS, PAGE, *TABLES):
                if (self.path / name).exists() or (self.path / name).is_symlink():
                    raise ValueError(
                        f"{self.path / name} is in the way, and there is no record that pairclust "
                        "made it; choose another folder"
                    )
            record = {"format": _FORMAT, "format_version": FORMAT_VERSION, "complete": False}
        if record.get("format_version") not in range(1, FORMAT_VERSION + 1):
            raise ValueError(
                f"{self.path} has format version {record.get('format_version')}, and this "
                f"pairclust reads versions up to {FORMAT_VERSION}; choose another folder"
            )
        if record["format_version"] == 1 and record.get("complete"):
            film = {key: record["video"][key] for key in ("name", "fingerprint")}
            record["films"] = [film | {"store": FIRST_STORE, "tracks": record["tracks"]}]
        return record | {"films": record.get("films", [])}
