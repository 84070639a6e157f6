"""Davis King's dlib models (public domain): finding, fetching and unpacking them."""

import bz2
import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from pairclust.files.download import fetch_file


class Model(NamedTuple):
    name: str
    sha256: str
    packed_sha256: str

    @property
    def packed_name(self) -> str:
        return f"{self.name}.bz2"


class ModelFiles(NamedTuple):
    landmarks: Path
    network: Path


BASE_URL = (
    "https://raw.githubusercontent.com/davisking/dlib-models/"
    "fd81b6308a6a73d4ce08859eb2f4b628a21e27a2/"
)
MODELS = (
    Model(
        "shape_predictor_5_face_landmarks.dat",
        "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
        "6e787bbebf5c9efdb793f6cd1f023230c4413306605f24f299f12869f95aa472",
    ),
    Model(
        "dlib_face_recognition_resnet_model_v1.dat",
        "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
        "abb1f61041e434465855ce81c2bd546e830d28bcbed8d27ffbe5bb408b11553a",
    ),
)
MIRROR_FOLDER = "face-models"


def model_folder(named: str | Path | None = None) -> Path:
    """The folder that the user names, or else the cache."""
    return Path(named).expanduser() if named else user_cache_path("pairclust") / "models"


def present_models(folder: Path) -> list[Path]:
    """Both models' files in this folder, packed or not; nothing if one is missing."""
    files = [file for model in MODELS if (file := _file_of(model, folder))]
    return files if len(files) == len(MODELS) else []


def fetch_models(folder: Path, mirror: str | Path | None = None) -> None:
    """Put the packed models into ``folder``, from the mirror if it has them."""
    for model in MODELS:
        mirrored = Path(mirror, MIRROR_FOLDER, model.packed_name) if mirror else None
        fetch_file(
            BASE_URL + model.packed_name,
            model.packed_sha256,
            folder / model.packed_name,
            mirrored if mirrored and mirrored.is_file() else None,
        )


@contextmanager
def opened_models(named: str | Path | None = None) -> Iterator[ModelFiles]:
    """Unpacked and checked files from the named folder, or from the cache, which is filled."""
    folder = model_folder(named)
    with tempfile.TemporaryDirectory(prefix="pairclust-models-") as scratch:
        try:
            if not named and not all((folder / model.name).is_file() for model in MODELS):
                fetch_models(folder)
            files = ModelFiles(*(_usable(model, folder, Path(scratch)) for model in MODELS))
        except (OSError, ValueError) as error:
            raise ValueError(
                f"the face models cannot be had ({error}). Either download "
                f"{' and '.join(model.packed_name for model in MODELS)} from {BASE_URL} and name "
                "their folder with --models DIR, or use --preset paper -k K, which needs no models"
            ) from None
        yield files


def _file_of(model: Model, folder: Path) -> Path | None:
    files = (folder / name for name in (model.name, model.packed_name))
    return next((file for file in files if file.is_file()), None)


def _usable(model: Model, folder: Path, scratch: Path) -> Path:
    found = _file_of(model, folder)
    if found is None:
        raise ValueError(f"{folder} holds no {model.name}, packed or not")
    unpacked = found if found.name == model.name else scratch / model.name
    if unpacked != found:
        try:
            with bz2.open(found) as source, unpacked.open("wb") as target:
                shutil.copyfileobj(source, target)
        except (OSError, EOFError) as error:
            raise ValueError(f"{found} could not be unpacked: {error}") from None
    if hashlib.sha256(unpacked.read_bytes()).hexdigest() != model.sha256:
        raise ValueError(f"{found} has the wrong checksum")
    return unpacked
