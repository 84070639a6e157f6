"""Fetching one pinned file."""

import hashlib
import shutil
import ssl
from functools import cache
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from tenacity import retry, retry_if_exception_type, stop_after_attempt
from urllib3 import Retry

from pairclust.files.writing import replacing

_TIMEOUT_SECONDS = 60
# Waits as long as Retry-After asks, or else 0, 2, 4, 8 and 16 seconds.
_RETRIES = Retry(
    total=5,
    connect=2,
    backoff_factor=1,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
)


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
        except (OSError, EOFError) as error:
            cause = getattr(error, "strerror", None) or error
            raise OSError(f"could not fetch {destination.name} from {origin}: {cause}") from None
        found = _checksum(scratch)
        if found != sha256:
            raise ValueError(
                f"{destination.name} from {origin} has the wrong checksum and was not kept: "
                f"its sha256 is {found}, not {sha256}"
            )


@cache
def _session() -> requests.Session:
    """One for the process, so that many small files share a connection."""
    session = requests.Session()
    session.verify = ssl.get_default_verify_paths().cafile or True  # The system's, if it has any.
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=_RETRIES))
    return session


# urllib3's retries end where the body begins.
@retry(retry=retry_if_exception_type(EOFError), stop=stop_after_attempt(5), reraise=True)
def _download(url: str, path: Path) -> None:
    with (
        _session().get(url, stream=True, timeout=_TIMEOUT_SECONDS) as reply,
        path.open("wb") as file,
    ):
        reply.raise_for_status()
        try:
            file.writelines(reply.iter_content(2**16))
        except requests.RequestException:
            raise EOFError("the connection was cut") from None


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
