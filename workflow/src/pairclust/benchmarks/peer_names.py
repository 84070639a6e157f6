"""The tools of the comparison. Cheap to import: the Snakefile does."""

OURS, OURS_WITHOUT_K = "ConstrainedSpectral", "ConstrainedSpectral-without-k"
PACKAGES = {
    OURS: "pairclust",
    OURS_WITHOUT_K: "pairclust",
    "scikit-learn": "sklearn",
    "E2CP": "spectralcluster",
    "PCKMeans": "active_semi_clustering",
    "MPCKMeans": "active_semi_clustering",
    "mvlearn": "mvlearn",
}
MULTI_VIEW_TOOLS = (OURS, OURS_WITHOUT_K, "mvlearn")
SINGLE_VIEW_TOOLS = tuple(tool for tool in PACKAGES if tool != "mvlearn")
