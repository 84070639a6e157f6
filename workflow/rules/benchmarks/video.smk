# What the video benchmark is given, the files that it reads, and the modules that it loads by name.

VIDEO_INPUTS = fetched_files("tears-of-steel")
VIDEO_MODULES = ["cast.embedding_preset", "cast.paper_preset"]
ON_FILM = {
    "chunks": VIDEO_INPUTS,
    "annotation": shipped("data/tears-of-steel-faces.csv"),
    "models": MODELS if present_models(MODELS) else None,
}
