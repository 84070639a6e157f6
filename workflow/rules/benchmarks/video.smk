# What the video benchmark is given, the files that it reads, and the modules that it loads by name.

from importlib.util import find_spec

from pairclust.video.models import MODELS as VIDEO_MODELS

VIDEO_MODULES = ["cast.embedding_preset", "cast.paper_preset"]
ON_FILM = {
    "chunks": fetched_files("tears-of-steel"),
    "pictures": fetched_files("youtube-40"),
    "data": Path(shipped("data")),
    "models": MODELS if present_models(MODELS, VIDEO_MODELS) and find_spec("dlib") else None,
}
VIDEO_INPUTS = [*ON_FILM["chunks"], *ON_FILM["pictures"]]
