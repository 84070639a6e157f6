"""The output folder: whose it is, and whether it is complete."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pairclust.files.writing import replacing

FORMAT_VERSION = 1
RECORD = "run.json"
STORE = "tracks.sqlite"
CROPS = "crops"
RESULTS = ("manifest.csv", "screen-time.csv", "broken-links.csv", "faces.csv", "index.html")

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
    """A folder that is free for this video's results; any other is refused."""

    def __init__(self, path: Path, video: Path) -> None:
        self.path = path
        self._video = {"name": video.name, "fingerprint": fingerprint(video)}
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file; -o takes a folder")
        self.check_owner()

    def check_owner(self) -> None:
        record = self._record()
        if record is None:
            for name in (RECORD, STORE, CROPS, *RESULTS):
                if (self.path / name).exists() or (self.path / name).is_symlink():
                    raise ValueError(
                        f"{self.path / name} is in the way, and there is no record that pairclust "
                        "made it; choose another folder"
                    )
        elif record.get("format_version") != FORMAT_VERSION:
            raise ValueError(
                f"{self.path} has format version {record.get('format_version')}, and this "
                f"pairclust reads version {FORMAT_VERSION}; choose another folder"
            )
        elif record["video"].get("fingerprint") != self._video["fingerprint"]:
            raise ValueError(
                f"{self.path} was made from another video ({record['video'].get('name')}); "
                "choose another folder"
            )

    def claim(self) -> None:
        self.check_owner()
        if self._record() is None:
            self.write_record(complete=False)

    def withdraw_results(self) -> None:
        """Make the folder look as incomplete as it is about to be."""
        self.write_record(complete=False)
        for name in reversed(RESULTS):
            (self.path / name).unlink(missing_ok=True)

    def remove_scratch(self) -> None:
        """Remove what a killed run was writing."""
        for name in (RECORD, *RESULTS):
            for scratch in self.path.glob(f".partial-*-{name}"):
                scratch.unlink()

    def write_record(self, complete: bool, **facts: Any) -> None:
        record = {"format": _FORMAT, "format_version": FORMAT_VERSION, "complete": complete}
        record |= facts | {"video": self._video | facts.get("video", {})}
        with replacing(self.path / RECORD) as scratch:
            scratch.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def _record(self) -> dict[str, Any] | None:
        try:
            record = json.loads((self.path / RECORD).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        ours = isinstance(record, dict) and record.get("format") == _FORMAT
        return {"video": {}} | record if ours else None
