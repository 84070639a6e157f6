"""From a film to its stored tracks, in one pass that goes on where an earlier one stopped."""

import math
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from pairclust.cast.preset import Tools
from pairclust.cast.store import Store
from pairclust.core.threads import progress, thread_count
from pairclust.video.decoding import Film
from pairclust.video.shots import moments
from pairclust.video.sighting import Searcher
from pairclust.video.tracking import is_long_enough, link_tracks

_MOST_THREADS = 8
_COMMIT_SECONDS = 2.0
_WAITING_PIXELS = 40_000_000
"""Bounds the moments that wait for a thread; each holds three decoded frames."""


def find_tracks(film: Film, tools: Tools, min_face: int | None, store: Store) -> None:
    _scan(film, Searcher(min_face, tools.detector, tools.cutter), store)
    sightings = store.sightings
    histograms = (store.vector("histogram", index) for index in range(len(sightings)))
    tracks = [t for t in link_tracks(sightings, histograms) if is_long_enough(t, sightings)]
    store.put_note("tracks", sorted(tools.refine(store, tracks)))
    store.commit()


def _scan(film: Film, search: Searcher, store: Store) -> None:
    """Frames that were searched before are decoded again, as only that counts them reliably."""
    if store.note("film") is not None:
        return
    total = math.ceil(film.stated_seconds) or None
    for _ in progress(
        _seconds_scanned(film, search, store), f"Seconds of {film.path.name!r}", total
    ):
        pass
    width, height = film.size
    facts = {"frames": film.n_frames, "seconds": round(film.seconds, 3), "damage": film.damage}
    changes = {"sizes": film.sizes[1:]} if film.sizes[1:] else {}
    store.put_note("film", {"width": width, "height": height, **facts, **changes})
    store.commit()


def _seconds_scanned(film: Film, search: Searcher, store: Store) -> Iterator[None]:
    done, threads = store.note("searched", -1), min(thread_count(), _MOST_THREADS)
    room = max(2, min(3 * threads, _WAITING_PIXELS // math.prod(film.size)))
    waiting: deque[tuple[int, Future]] = deque()
    committed, seconds = time.monotonic(), 0
    with ThreadPoolExecutor(threads) as pool:
        for moment in moments(film):
            if moment.looks[0].number > done:
                waiting.append((moment.looks[0].number, pool.submit(search, moment)))
            if len(waiting) > room:
                _keep(store, *waiting.popleft())
            if time.monotonic() - committed > _COMMIT_SECONDS:
                store.commit()
                committed = time.monotonic()
            while seconds < moment.stop:
                seconds += 1
                yield
        while waiting:
            _keep(store, *waiting.popleft())


def _keep(store: Store, first_frame: int, search: Future) -> None:
    for sighting, histogram, crop in search.result():
        number = store.add_sighting(sighting)
        store.put_vector("histogram", number, histogram)
        store.put_picture("crop", number, crop)
    store.put_note("searched", first_frame)
