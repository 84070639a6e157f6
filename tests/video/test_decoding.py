"""Films as they come. Each is made here, from a picture that has no symmetry."""

from fractions import Fraction

import av
import numpy as np
import pytest
from av.video.reformatter import VideoReformatter

from pairclust.video.decoding import Film
from pairclust.video.shots import moments

RATE = 12
PICTURE = np.kron(
    np.array([[[200, 140, 110], [30, 30, 200], [90, 90, 90]], [[20, 180, 40], [0] * 3, [250] * 3]]),
    np.ones((32, 32, 1)),
).astype(np.uint8)
B_FRAMES = {"bf": "3", "b_strategy": "0"}


def add_stream(container, picture=PICTURE, codec="libx264", **options):
    stream = container.add_stream(codec, RATE, options=options)
    stream.height, stream.width = picture.shape[:2]
    return stream


def encode(container, stream, count, picture=PICTURE, layout="rgb24"):
    for number in range(count):
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), layout)
        frame.pts = number
        container.mux(stream.encode(frame))
    container.mux(stream.encode())


def write(path, count=3, picture=PICTURE, aspect=1, **options):
    with av.open(str(path), "w") as container:
        stream = add_stream(container, picture, **options)
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        encode(container, stream, count, picture)
    return path


def assert_shows(frame, picture):
    shown = frame.pixels(frame.size, "rgb24", VideoReformatter())
    assert shown.shape == picture.shape
    assert np.abs(shown.astype(int) - picture)[16::32, 16::32].max() < 8


@pytest.mark.parametrize("name", ["film.avi", "film.h264", "film.ts", "film.mkv", "film.mp4"])
def test_five_seconds_count_as_five(tmp_path, name):
    film = Film(write(tmp_path / name, 5 * RATE, **B_FRAMES))
    starts = [frame.start for frame in film.frames()]
    assert starts == pytest.approx(np.arange(5 * RATE) / RATE, abs=0.002)
    assert (film.seconds, film.damage) == (pytest.approx(5, abs=0.002), None)


def test_a_copy_out_of_an_avi_keeps_its_length(tmp_path):
    avi, copy = write(tmp_path / "film.avi", 5 * RATE, **B_FRAMES), tmp_path / "film.mkv"
    with av.open(str(avi)) as source, av.open(str(copy), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    film = Film(copy)
    assert len(list(film.frames())) == 5 * RATE
    assert film.seconds == pytest.approx(5, abs=3 / RATE)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_every_display_matrix_is_honoured(tmp_path, turns, mirrored):
    stored = np.rot90(PICTURE[:, ::-1] if mirrored else PICTURE, -turns)
    with av.open(str(tmp_path / "film.mp4"), "w") as container:
        stream = add_stream(container, stored)
        stream.set_display_rotation(90 * turns, hflip=mirrored)
        encode(container, stream, 3, stored)
    for frame in Film(tmp_path / "film.mp4").frames():
        assert_shows(frame, PICTURE)


@pytest.mark.parametrize("name", ["film.mkv", "film.mp4", "film.avi"])
def test_a_cover_is_not_taken_for_the_film(tmp_path, name):
    cover = np.zeros((128, 128, 3), np.uint8)
    with av.open(str(tmp_path / name), "w") as container:
        first, second = add_stream(container, cover, "mjpeg"), add_stream(container)
        first.pix_fmt = "yuvj420p"
        encode(container, first, 1, cover)
        encode(container, second, 6)
    frames = list(Film(tmp_path / name).frames())
    assert len(frames) == 6
    assert_shows(frames[0], PICTURE)


@pytest.mark.parametrize(
    ("stored", "aspect", "shown"),
    [
        (np.rot90(PICTURE), 1, np.rot90(PICTURE)),
        (PICTURE.repeat(2, 0).repeat(2, 1), 1, PICTURE),
        (PICTURE[:, ::2], 2, PICTURE),
    ],
    ids=["portrait", "finer", "squeezed"],
)
def test_the_picture_may_change_in_mid_stream(tmp_path, stored, aspect, shown):
    parts = [write(tmp_path / "a.ts", 14), write(tmp_path / "b.ts", 14, stored, aspect)]
    (tmp_path / "film.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    film = Film(tmp_path / "film.ts")
    for frame in film.frames():
        assert_shows(frame, PICTURE if frame.number < 14 else shown)
    assert film.seconds == pytest.approx(28 / RATE)
    assert all(len({look.size for look in moment.looks}) == 1 for moment in moments(film))


@pytest.mark.parametrize(
    ("matrix", "rows"),
    [
        (8, [[0.25, 0.5, 0.25], [-0.25, 0.5, -0.25], [0.5, 0, -0.5]]),
        (10, [[0.2627, 0.678, 0.0593], [-0.1396, -0.3604, 0.5], [0.5, -0.4598, -0.0402]]),
    ],
    ids=["YCgCo", "BT.2020 constant luminance"],
)
@pytest.mark.parametrize("full", [False, True])
def test_colours_that_the_scaler_refuses(tmp_path, matrix, rows, full):
    gain, black = (1, 0) if full else (np.array([219, 224, 224]) / 255, 16)
    planes = (PICTURE @ np.transpose(rows) * gain + [black, 128, 128]).round().astype(np.uint8)
    with av.open(str(tmp_path / "film.mkv"), "w") as container:
        stream = add_stream(container)
        stream.pix_fmt = "yuv444p"
        stream.codec_context.colorspace, stream.codec_context.color_range = matrix, 1 + full
        encode(container, stream, 3, np.moveaxis(planes, -1, 0), "yuv444p")
    frame = next(Film(tmp_path / "film.mkv").frames())
    assert frame.data.colorspace == matrix
    assert frame.pixels(frame.size, "gray", VideoReformatter())[48, 80] == pytest.approx(250, abs=4)
    assert_shows(frame, PICTURE)


def test_a_title_in_another_encoding(tmp_path):
    path = tmp_path / "film.mkv"
    with av.open(str(path), "w") as container:
        container.metadata["title"] = "cafXe"
        encode(container, add_stream(container), 3)
    path.write_bytes(path.read_bytes().replace(b"cafXe", b"caf\xe9e"))
    assert len(list(Film(path).frames())) == 3
