"""The face models: finding, fetching, unpacking and checking them.

dlib's two are Davis King's (public domain). YuNet is by Wu, Peng and Yu (Apache-2.0).
"""

import bz2
import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from pairclust.files.download import fetch_file

_GITHUB = "https://raw.githubusercontent.com"
_DLIB = f"{_GITHUB}/davisking/dlib-models/fd81b6308a6a73d4ce08859eb2f4b628a21e27a2"
_YUNET = f"{_GITHUB}/ShiqiYu/libfacedetection.train/0047ac24afb1a50a0c6105001c89d1b5b805dbf1/onnx"


class Model(NamedTuple):
    url: str
    sha256: str
    packed_sha256: str | None = None
    mirror_folder: str = "face-models"

    @property
    def download_name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def name(self) -> str:
        return self.download_name.removesuffix(".bz2")


class ModelFiles(NamedTuple):
    landmarks: Path
    network: Path
    detector: Path = Path()


DLIB_MODELS = (
    Model(
        f"{_DLIB}/shape_predictor_5_face_landmarks.dat.bz2",
        "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
        "6e787bbebf5c9efdb793f6cd1f023230c4413306605f24f299f12869f95aa472",
    ),
    Model(
        f"{_DLIB}/dlib_face_recognition_resnet_model_v1.dat.bz2",
        "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
        "abb1f61041e434465855ce81c2bd546e830d28bcbed8d27ffbe5bb408b11553a",
    ),
)
YUNET = Model(
    f"{_YUNET}/yunet_n_640_640.onnx",
    "25a606a145a5b6d7271ae138fbd00eba91dad8b83222ae3f2c7ecd0f4a7b0e31",
    mirror_folder="yunet",
)
MODELS = (*DLIB_MODELS, YUNET)


def model_folder(named: str | Path | None = None) -> Path:
    """The folder that the user names, or else the cache."""
    return Path(named).expanduser() if named else user_cache_path("pairclust") / "models"


def present_models(folder: Path, models: Sequence[Model] = DLIB_MODELS) -> list[Path]:
    """The models' files in this folder, packed or not; nothing if one is missing."""
    files = [file for model in models if (file := _file_of(model, folder))]
    return files if len(files) == len(models) else []


def fetch_models(
    folder: Path, mirror: str | Path | None = None, models: Sequence[Model] = MODELS
) -> None:
    """Download the models into ``folder``, or copy those that the mirror has."""
    for model in models:
        mirrored = Path(mirror, model.mirror_folder, model.download_name) if mirror else None
        source = mirrored if mirrored and mirrored.is_file() else None
        sha256 = model.packed_sha256 or model.sha256
        fetch_file(model.url, sha256, folder / model.download_name, source)


@contextmanager
def opened_models(
    named: str | Path | None = None, models: Sequence[Model] = DLIB_MODELS
) -> Iterator[ModelFiles]:
    """Unpacked and checked files from the named folder, or from the cache, which is filled."""
    folder, files = model_folder(named), []
    with tempfile.TemporaryDirectory(prefix="pairclust-models-") as scratch:
        for model in models:
            try:
                if not named and not (model.packed_sha256 and (folder / model.name).is_file()):
                    fetch_models(folder, models=[model])
                files.append(_usable(model, folder, Path(scratch)))
            except (OSError, EOFError, ValueError) as error:
                urls = ", ".join(other.url for other in models[len(files) :])
                raise ValueError(
                    f"the face model {model.name} cannot be had ({error}). Either download {urls} "
                    "and name the models' folder with --models DIR, or use --preset paper -k K, "
                    "which needs no models"
                ) from None
        yield ModelFiles(*files)


def _file_of(model: Model, folder: Path) -> Path | None:
    files = (folder / name for name in (model.name, model.download_name))
    return next((file for file in files if file.is_file()), None)


def _usable(model: Model, folder: Path, scratch: Path) -> Path:
    found = _file_of(model, folder)
    if found is None:
        raise ValueError(f"it is not in {folder}")
    unpacked = found if found.name == model.name else scratch / model.name
    if unpacked != found:
        unpacked.write_bytes(bz2.decompress(found.read_bytes()))
    if hashlib.sha256(unpacked.read_bytes()).hexdigest() != model.sha256:
        raise ValueError(f"{found} has the wrong checksum")
    return unpacked
