"""Texts and pictures as rows of unit length, by a pretrained model. Each is embedded only once."""

import sqlite3
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps
from platformdirs import user_cache_path

from pairclust.core.threads import progress
from pairclust.core.types import FloatArray

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PICTURE_MODEL = "facebook/dinov2-small"
TFIDF = "tfidf"
_TFIDF_DIMENSIONS = 100
_BATCH = 32

Encoder = Callable[[list[Any]], Any]


def embed_texts(texts: Sequence[str], model: str | None = None) -> FloatArray:
    """``model`` is a name on the Hugging Face hub, a folder, or ``tfidf``."""
    if not any(texts):
        raise ValueError("every text is empty")
    if model == TFIDF:
        return _latent_terms(texts)
    by_length = sorted(set(texts), key=lambda text: (len(text), text))  # Batches need less padding.
    rows = _cached(by_length, str.encode, str, _text_encoder, model or TEXT_MODEL)
    return _of_unit_length([rows[text] for text in texts])


def embed_pictures(paths: Sequence[Path], model: str | None = None) -> FloatArray:
    """A damaged picture is named in a warning, and its row is NaN."""
    rows = _cached(
        paths, Path.read_bytes, _unless_damaged, _picture_encoder, model or PICTURE_MODEL
    )
    gap = np.nan * next(iter(rows.values()), np.ones(1))
    return _of_unit_length([rows.get(path, gap) for path in paths])


def open_picture(path: Path, side: int = 1024) -> Image.Image:
    """Upright, in RGB on white, and at most ``side`` pixels wide and high."""
    with Image.open(path) as file:
        file.draft("RGB", (side, side))
        picture = ImageOps.exif_transpose(file)
    if picture.mode.startswith(("I", "F")):  # Pillow would clip deep greys to white.
        levels = np.asarray(picture, np.float32)
        picture = Image.fromarray((255 * levels / (levels.max() or 1)).astype(np.uint8))
    picture = picture.convert("RGBA")
    picture.thumbnail((side, side))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _unless_damaged(path: Path) -> Image.Image | None:
    try:
        return open_picture(path)
    except Exception as error:  # Each of Pillow's decoders has errors of its own.
        warnings.warn(f"{path} is damaged, and is left out: {error}", stacklevel=2)
        return None


def _cached(
    items: Sequence[Any],
    content: Callable[[Any], bytes],
    prepare: Callable[[Any], Any],
    load: Callable[[str], Encoder],
    model: str,
) -> dict[Any, FloatArray]:
    """Each item's vector. The model is loaded only for items that it has not seen."""
    files = sorted(Path(model).glob("*"))  # A folder's model may be trained again.
    stamp = repr([model, *((file.name, file.stat().st_mtime_ns) for file in files)]).encode()
    encoder, rows = cache(lambda: _loaded(load, model)), {}
    path = user_cache_path("pairclust", ensure_exists=True) / "embeddings.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            for start in progress(range(0, len(items), _BATCH), f"embedding, {_BATCH} at a time"):
                new = []
                for item in items[start : start + _BATCH]:
                    key = sha256(stamp + content(item)).digest()
                    query = store.execute("SELECT vector FROM vectors WHERE key = ?", [key])
                    if found := query.fetchone():
                        rows[item] = np.frombuffer(found[0], np.float32)
                    elif (prepared := prepare(item)) is not None:
                        new.append((item, key, prepared))
                vectors = encoder()([prepared for *_, prepared in new]) if new else []
                with store:
                    for (item, key, _), vector in zip(new, vectors, strict=True):
                        rows[item] = np.ascontiguousarray(vector, np.float32)
                        store.execute("REPLACE INTO vectors VALUES (?, ?)", [key, rows[item].data])
    except sqlite3.Error as error:
        raise OSError(f"the cache {path}, which may be deleted, failed: {error}") from None
    return rows


def _loaded(load: Callable[[str], Encoder], model: str) -> Encoder:
    if model == TFIDF:
        raise ValueError(f"--model {TFIDF} is for texts, not for pictures")
    if find_spec("sentence_transformers") is None:
        raise ValueError(
            f"{model} needs pairclust's extra 'embed': run pip install '.[embed]' in its folder. "
            f"For texts, --model {TFIDF} needs nothing"
        )
    try:
        return load(model)
    except (OSError, ValueError) as error:
        raise ValueError(f"the model {model} cannot be loaded: {error}") from None


def _text_encoder(name: str) -> Encoder:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name)
    return lambda texts: model.encode(texts, show_progress_bar=False)


def _picture_encoder(name: str) -> Encoder:
    from transformers import AutoModel
    from transformers.models.auto.image_processing_auto import AutoImageProcessor

    processor, model = AutoImageProcessor.from_pretrained(name), AutoModel.from_pretrained(name)
    model = getattr(model, "vision_model", model).requires_grad_(False)  # Half of CLIP or SigLIP.

    def encode(pictures: list[Image.Image]) -> Any:
        pixels = processor(pictures, return_tensors="pt").pixel_values
        return model(pixels).pooler_output.flatten(1).float().numpy()

    return encode


def _latent_terms(texts: Sequence[str]) -> FloatArray:
    """Latent semantic analysis. Pieces of words serve any language, and survive typing errors."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    from pairclust.core.pca import principal_components

    terms = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    return _of_unit_length(principal_components(terms.fit_transform(texts), _TFIDF_DIMENSIONS))


def _of_unit_length(vectors: Any) -> FloatArray:
    rows = np.array(vectors, np.float64)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
