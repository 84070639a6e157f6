"""A video file as a stream of timed frames."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from pairclust.core.threads import thread_count
from pairclust.core.types import Pixels

_USUAL_RATE = 25
_DECODER_THREADS = 4
_LONGEST_BROADCAST_GAP = 10.0
"""Seconds. In a format whose clock may be reset, a longer jump is a splice and takes no time."""
_END_TOLERANCE = 0.5


class Frame(NamedTuple):
    number: int
    start: float
    """Seconds from the first frame."""
    data: av.VideoFrame


class Film:
    """``size`` is the width and height as shown: after the pixel aspect and the rotation.

    ``n_frames``, ``seconds`` and ``damage`` are known once :meth:`frames` has run to its end.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.n_frames, self.seconds = 0, 0.0
        self.damage: str | None = None
        with self._open() as container:
            stream = self._picture_stream(container)
            self.stated_seconds = (container.duration or 0) / av.time_base
            aspect = stream.sample_aspect_ratio or 1
            with closing(self._decoded(container, stream)) as frames:
                first = next(frames, None)
            if first is None:
                raise ValueError(f"{path} has no picture that can be decoded")
            self._turns = round(first.rotation / 90) % 4
            stored = (round(first.width * aspect), first.height)
        self.size = (stored[1], stored[0]) if self._turns % 2 else stored

    def frames(self) -> Iterator[Frame]:
        """Every frame that can be decoded, in the order shown."""
        self.n_frames, self.damage = 0, None
        with self._open() as container:
            stream = self._picture_stream(container)
            stream.thread_type = "AUTO"
            stream.codec_context.thread_count = min(thread_count(), _DECODER_THREADS)
            usual = 1 / float(stream.guessed_rate or _USUAL_RATE)
            spliced = container.format.flags & av.format.Flags.ts_discont.value
            longest = _LONGEST_BROADCAST_GAP if spliced else np.inf
            clock, stamp = 0.0, None
            for number, frame in enumerate(self._decoded(container, stream)):
                if number:
                    step = 0.0 if stamp is None or frame.time is None else frame.time - stamp
                    clock += step if 0 < step < longest else usual
                stamp = frame.time
                lasts = float(frame.duration * stream.time_base) if frame.duration else usual
                self.n_frames, self.seconds = number + 1, clock + lasts
                yield Frame(number, clock, frame)

    def pixels(
        self, frame: Frame, size: tuple[int, int], layout: str, scaler: VideoReformatter
    ) -> Pixels:
        """The upright picture at this width and height, as ``"gray"`` or ``"rgb24"``."""
        width, height = size[::-1] if self._turns % 2 else size
        scaled = scaler.reformat(frame.data, width, height, layout, threads=1)
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), self._turns), dtype=np.uint8)

    def _open(self) -> Any:
        self.path.open("rb").close()  # A missing file or a folder gets the system's own words.
        try:
            return av.open(
                str(self.path.resolve()),
                options={"protocol_whitelist": "file"},  # A playlist must not reach the network.
                metadata_errors="replace",
            )
        except av.FFmpegError:
            raise ValueError(
                f"{self.path} is not a video, or it is cut off before its index"
            ) from None

    def _picture_stream(self, container: Any) -> Any:
        kind = container.format.name
        if kind == "tty":  # FFmpeg would play a text file as a terminal.
            raise ValueError(f"{self.path} is text, not a video")
        if kind == "image2" or kind.endswith("_pipe"):
            raise ValueError(f"{self.path} is a still picture, not a video")
        for stream in container.streams.video:
            is_cover = stream.disposition & av.stream.Disposition.attached_pic
            if not is_cover and stream.codec_context is not None:
                return stream
        raise ValueError(f"{self.path} has no picture that can be decoded")

    def _decoded(self, container: Any, stream: Any) -> Any:
        origin, reached, faults = (container.start_time or 0) / av.time_base, 0.0, 0
        try:
            for packet in container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None:  # The sound may outlast the picture.
                    reached = max(reached, (stamp + (packet.duration or 0)) * packet.time_base)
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


def _decode(stream: Any, packet: Any) -> tuple[list[av.VideoFrame], bool]:
    """The frames that a packet completes, and whether all went well. ``None`` ends the stream."""
    try:
        frames = stream.codec_context.decode(packet)
    except av.FFmpegError:
        return [], False
    for frame in frames:
        frame.time_base = stream.time_base
    return frames, not any(frame.is_corrupt for frame in frames)
