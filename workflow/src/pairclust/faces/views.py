"""The names of the paper's three descriptors, for code that must not load NumPy."""

VIEWS = ("intensity", "lbp", "gabor")
VIEW_TITLES = {"intensity": "intensity", "lbp": "LBP", "gabor": "Gabor"}
