"""A video file as a stream of timed frames."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import av

from pairclust.core.threads import thread_count
from pairclust.video.picture import Frame, Turn, stated_turn

_USUAL_RATE = 25
_DECODER_THREADS = 4
_LONGEST_BROADCAST_GAP = 10.0
"""Seconds. In a format whose clock may be reset, a longer jump is a splice and takes no time."""
_END_TOLERANCE = 0.5
_PACKETS_COUNTED = 200
# Before version 19, PyAV refuses a title that is not UTF-8 unless it is told otherwise.
_ANY_TITLE: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)


class Film:
    """``size`` is the first frame's width and height as shown.

    Times count from the first frame, which a player shows after ``lead`` seconds. ``n_frames``,
    ``seconds``, ``damage`` and ``sizes`` are known once :meth:`frames` has run to its end.
    ``sizes`` has the number, width and height of each frame at which the shape changes.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.n_frames, self.seconds = 0, 0.0
        self.damage: str | None = None
        self.sizes: list[tuple[int, int, int]] = []
        with self._open() as container:
            self.stated_seconds = (container.duration or 0) / av.time_base
            origin = container.start_time
            self._stream_index = self._picture_stream(container)
        with closing(self.frames()) as frames:  # type: ignore[type-var]
            first = next(frames, None)
        if first is None:
            raise ValueError(f"{path} has no picture that can be decoded")
        self.size, shown = first.size, first.data.time
        known = shown is not None and origin is not None
        self.lead = max(round(shown - origin / av.time_base, 3), 0.0) if known else 0.0

    def frames(self) -> Iterator[Frame]:
        """Every frame that can be decoded, in the order shown."""
        self.n_frames, self.damage, self.sizes = 0, None, []
        with self._open() as container:
            stream = container.streams[self._stream_index]
            stream.thread_type = "AUTO"
            stream.codec_context.thread_count = min(thread_count(), _DECODER_THREADS)
            clock, shape = _Clock(container, stream), _Shape(stream)
            for number, frame in enumerate(self._decoded(container, stream)):
                clock.advance(frame)
                if shape.changes_at(frame):
                    self.sizes.append((number, *shape.size))
                self.n_frames, self.seconds = number + 1, clock.now + clock.lasts
                yield Frame(number, clock.now, frame, shape.size, shape.turn)

    def _open(self) -> Any:
        self.path.open("rb").close()  # A missing file or a folder gets the system's own words.
        try:
            return av.open(
                str(self.path.resolve()),
                options={"protocol_whitelist": "file"},  # A playlist must not reach the network.
                **_ANY_TITLE,
            )
        except av.FFmpegError:
            raise ValueError(
                f"{self.path} is not a video, or it is cut off before its index"
            ) from None

    def _picture_stream(self, container: Any) -> int:
        """The first stream of moving pictures. Not every cover is marked as one."""
        kind = container.format.name
        if kind == "tty":  # FFmpeg would play a text file as a terminal.
            raise ValueError(f"{self.path} is text, not a video")
        if kind == "image2" or kind.endswith("_pipe"):
            raise ValueError(f"{self.path} is a still picture, not a video")
        streams = [
            stream
            for stream in container.streams.video
            if stream.codec_context and not stream.disposition & av.stream.Disposition.attached_pic
        ]
        if not streams:
            raise ValueError(f"{self.path} has no picture that can be decoded")
        counts: Counter[int] = Counter()
        with suppress(av.FFmpegError):
            packets = islice(container.demux(streams), _PACKETS_COUNTED)
            counts.update(packet.stream.index for packet in packets if packet.size)
        most = max(counts.values(), default=0)
        return next(s.index for s in streams if counts[s.index] ** 2 >= most)

    def _decoded(self, container: Any, stream: Any) -> Any:
        origin, reached, faults = (container.start_time or 0) / av.time_base, 0.0, 0
        try:
            for packet in container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None:  # The sound may outlast the picture.
                    end = (stamp + (packet.duration or 0)) * float(packet.time_base)
                    reached = max(reached, end)
                if packet.stream.index == stream.index and packet.size:
                    frames, sound = _decode(stream, packet)
                    faults += packet.is_corrupt or not sound
                    yield from frames
        except av.FFmpegError:
            faults += 1
        frames, sound = _decode(stream, None)
        yield from frames
        if 0 < reached < self.stated_seconds + min(origin, 0) - _END_TOLERANCE:
            self.damage = f"is truncated: it should last {self.stated_seconds:.1f} s"
        elif faults or not sound:
            self.damage = "is truncated or damaged"


class _Clock:
    """When each frame starts and how long it lasts, whatever is wrong with its stamps."""

    def __init__(self, container: Any, stream: Any) -> None:
        self.now = self.lasts = 0.0
        self._tick = float(stream.time_base)
        self._usual = 1 / float(stream.guessed_rate or _USUAL_RATE)
        spliced = container.format.flags & av.format.Flags.ts_discont.value
        self._longest = _LONGEST_BROADCAST_GAP if spliced else math.inf
        # AVI stamps frames in the order stored, and so does a film that was copied out of one.
        self._by_decoding = container.format.name == "avi"
        self._stamps = (math.nan, math.nan)

    def advance(self, frame: av.VideoFrame) -> None:
        pts, dts = (math.nan if t is None else t * self._tick for t in (frame.pts, frame.dts))
        shown, decoded = pts - self._stamps[0], dts - self._stamps[1]
        self._by_decoding |= shown < 0 < decoded
        step = decoded if self._by_decoding else shown
        self.now += step if 0 < step < self._longest else self.lasts
        self.lasts = frame.duration * self._tick if frame.duration else self._usual
        self._stamps = (pts, dts)


class _Shape:
    """How the frames are shown. A new resolution of the same shape keeps the earlier size."""

    def __init__(self, stream: Any) -> None:
        self.size, self.turn = (0, 0), Turn()
        self._stream, self._stated_aspect = stream, stream.sample_aspect_ratio or 1
        self._stored, self._first_aspect = (0, 0), 0

    def changes_at(self, frame: av.VideoFrame) -> bool:
        if not frame.key_frame and (frame.width, frame.height) == self._stored:
            return False
        self._stored, self.turn = (frame.width, frame.height), stated_turn(frame) or self.turn
        coded = self._stream.codec_context.sample_aspect_ratio or 1
        self._first_aspect = self._first_aspect or coded
        aspect = self._stated_aspect if coded == self._first_aspect else coded
        width, height = round(frame.width * float(aspect)), frame.height
        if self.turn.transposed:
            width, height = height, width
        if width * self.size[1] and math.isclose(
            width * self.size[1], height * self.size[0], rel_tol=0.02
        ):
            return False
        self.size = (width, height)
        return True


def _decode(stream: Any, packet: Any) -> tuple[list[av.VideoFrame], bool]:
    """The frames that a packet completes, and whether all went well. ``None`` ends the stream."""
    try:
        frames = stream.codec_context.decode(packet)
    except av.FFmpegError:
        return [], False
    return frames, not any(frame.is_corrupt for frame in frames)
