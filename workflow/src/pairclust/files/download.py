"""Fetching one pinned file."""

import hashlib
import shutil
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from pairclust.files.writing import replacing

_TIMEOUT_SECONDS = 60


def fetch_file(url: str, sha256: str, destination: Path, mirror_file: Path | None = None) -> None:
    """Put the file with this checksum at ``destination``, from ``mirror_file`` if one is given.

    A good copy that is already there is kept. A failure leaves ``destination`` as it was.
    """
    if destination.is_file() and _checksum(destination) == sha256:
        return
    origin = mirror_file or url
    with replacing(destination) as scratch:
        try:
            if mirror_file is None:
                _download(url, scratch)
            else:
                shutil.copyfile(mirror_file, scratch)
        except (OSError, HTTPException) as error:
            cause = getattr(error, "strerror", None) or error
            raise OSError(f"could not fetch {destination.name} from {origin}: {cause}") from None
        found = _checksum(scratch)
        if found != sha256:
            raise ValueError(
                f"{destination.name} from {origin} has the wrong checksum and was not kept: "
                f"its sha256 is {found}, not {sha256}"
            )


def _download(url: str, path: Path) -> None:
    with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        shutil.copyfileobj(response, file)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
