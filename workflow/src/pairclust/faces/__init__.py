"""Descriptors of faces, and samples of tracks. The Snakefile imports this, so it loads no NumPy."""

VIEWS = ("intensity", "lbp", "gabor")
VIEW_TITLES = {"intensity": "intensity", "lbp": "LBP", "gabor": "Gabor"}
