"""Which data set stands for the paper's video genres. Cheap to import: the Snakefile does."""

from pathlib import Path

ORIGINAL, PUBLIC, BUNDLED = "blip10000", "blip10000-42", "digits"
FEATURES = "features.csv"
TRUTH, CODES = "me12_gt_devset_groundtruth.txt", "me12_gt_genrecodes.txt"


def feature_file(name: str, raw_dir: str | Path) -> Path:
    return Path(raw_dir, name, "complete_video_features.csv" if name == PUBLIC else FEATURES)


def genre_files(name: str, raw_dir: str | Path) -> list[Path]:
    """The files that the data set is read from."""
    if name == BUNDLED:
        return []
    official = (Path(raw_dir, name, file) for file in (TRUTH, CODES))
    return [feature_file(name, raw_dir), *filter(Path.exists, official)]


def choose_genres(raw_dir: str | Path, named: str | None = None) -> str:
    """The named data set, or else the best one that is present."""
    present = (name for name in (ORIGINAL, PUBLIC) if feature_file(name, raw_dir).exists())
    return named or next(present, BUNDLED)


def genres_notice(name: str, raw_dir: str | Path) -> str:
    """One line on the choice, and on how to get closer to the paper."""
    supply = f"supply {feature_file(ORIGINAL, raw_dir)} (see docs/propagation.md)"
    remarks = {
        ORIGINAL: "the paper's own data set",
        PUBLIC: f"the paper's videos with other features; for its own, {supply}",
        BUNDLED: f"a stand-in that has no genres; `snakemake fetch` gets {PUBLIC}, or {supply}",
    }
    return f"genres: {name}, {remarks.get(name, 'as named in the config')}"
