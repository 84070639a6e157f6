"""One run at a time in a folder. Unlike Snakemake's lock, this one does not outlive a kill."""

import fcntl
import os
from pathlib import Path


def lock_for_life(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(folder / "lock", os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise SystemExit(f"error: another run is writing to {folder}") from None
    except OSError:
        pass  # Some cluster file systems have no locks.
