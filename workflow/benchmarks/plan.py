"""The data sets, pairs and tools that each page compares. Cheap to import: the Snakefile does."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from itertools import chain, product
from math import ceil, inf
from pathlib import Path
from typing import Any, NamedTuple

from pairclust.core.sources import workflow_root
from pairclust.papers.common.sources import sources


class Tool(NamedTuple):
    module: str
    """The module of this package whose ``SETTINGS`` run it."""
    package: str = "pairclust"
    most_items: float = inf
    most_draws: float = inf


OURS, AUTO, WITHOUT_K, ONE_VIEW, ABLATED = "ours", "auto", "without-k", "one-view", "ablated"
WITH_PAIRS = {
    "E2CP": Tool("peers", "spectralcluster", 1100, 1),
    "metric-k-means": Tool("peers"),
    "PCKMeans": Tool("peers", "active_semi_clustering", 600, 1),
    "MPCKMeans": Tool("peers", "active_semi_clustering", 360, 1),
    "ConstrainedLinkage": Tool("linkage"),
}
UNPAIRED = dict.fromkeys(["k-means", "scikit-learn", "HDBSCAN"], Tool("peers"))
UNPAIRED |= {"mvlearn": Tool("peers", "mvlearn")}
CLASSIFIERS = dict.fromkeys(["LabelSpreading", "SVM", "LogisticRegression"], Tool("peers"))
PEERS = UNPAIRED | WITH_PAIRS | CLASSIFIERS
TOOLS = dict.fromkeys([OURS, AUTO, WITHOUT_K, ONE_VIEW, ABLATED], Tool("ours")) | PEERS


class Case(NamedTuple):
    """A kind of pairs (see pairs.py), which says what ``amount`` and ``noise`` mean."""

    name: str
    kind: str
    amount: float = 0
    noise: float = 0


def random_pairs(share: float, noise: float = 0) -> Case:
    name = {0: "no pairs", 0.1: "n/10", 0.5: "n/2", 1: "n"}.get(share, f"{share:g}n")
    return Case(f"{name}, {noise:.0%} wrong" if noise else name, "random", share, noise)


NONE, FEW, SOME = map(random_pairs, (0, 0.1, 0.5))
WRONG = [random_pairs(0.5, 0.05), random_pairs(1, 0.05), random_pairs(2, 0.1)]
LABELLED, CROWD = Case("10% labelled", "labelled", 0.1), Case("9,000 answers", "crowd")
HANDFUL, ASKED = Case("5 pairs", "handful", 5), Case("100 pairs asked", "asked", 100, 0.05)
UNEVEN = [Case(kind, kind, 1) for kind in ("around one class", "only must", "only cannot")]
PLACED = {
    name: Case(f"{count} items placed", "placed", count, 0.05)
    for name, count in {"banking77": 300, "dogs3": 30}.items()
}
PERCENTS, LOWER_BOUNDS = (5, 10, 15, 20), (0.5, 0.6, 0.7, 0.8, 0.9, 1)
STORED = [Case(f"{percent}%", "stored", percent) for percent in PERCENTS]
UNCERTAIN = [
    Case(f"confidence from {low:g}", "uncertain", percent, low)
    for low, percent in product(LOWER_BOUNDS, PERCENTS)
]
EMBEDDED = ("texts", "pictures", "thumbnails", "faces", "views")
_LARGE, _MOST_STUDIED, _BOTH = 600, 1100, [OURS, ABLATED]
Run = tuple[Any, ...]  # The data set, the fields of its case, the draw and the tool.


class Plan:
    """The runs for the config's ``benchmark`` section, on what is fetched and installed."""

    def __init__(self, settings: Mapping[str, Any], raw_dir: str, has_face_models: bool) -> None:
        with (workflow_root() / "data/benchmark-sets.csv").open(encoding="utf-8") as file:
            self._settings, self.sets = settings, {row["name"]: row for row in csv.DictReader(file)}
        names = settings["datasets"] or [name for name, row in self.sets.items() if row["pages"]]
        _check_names("datasets", names, self.sets)
        _check_names("fewer_draws", chain(*settings["fewer_draws"].values()), TOOLS)
        pinned = [f"{s.dataset}/{s.file}" for s in sources() + sources("benchmark-sources.csv")]
        self.files = {
            name: [Path(raw_dir, f) for f in pinned if f.startswith(tuple(row["files"].split()))]
            for name, row in self.sets.items()
        }
        packages = {name: self.sets[name]["package"] or "pairclust" for name in names}
        packages |= {name: tool.package for name, tool in TOOLS.items()}
        self.left_out = [
            name
            for name, package in packages.items()
            if not (find_spec(package) and all(map(Path.is_file, self.files.get(name, []))))
            or (package == "dlib" and not has_face_models)
        ]
        self._names = [name for name in names if name not in self.left_out]
        self.runs = self._pages()
        # A run belongs to the job of the first page that needs it.
        self.job_of = {run: f"{p}/{run[-1]}" for p in reversed(self.runs) for run in self.runs[p]}

    def _pages(self) -> dict[str, list[Run]]:
        grid, named = self._grid, self._settings["datasets"]
        views, crowds = self._on("views"), self._on("crowds")
        main = [n for n in self._names if n not in views] if named else self._on("main")
        small = [name for name in main if int(self.sets[name]["items"]) <= _MOST_STUDIED]
        true = [random_pairs(share) for share in self._settings["shares"]]
        plain, tolerant = ["k-means", "scikit-learn"], ["E2CP", "metric-k-means"]
        return {
            "peers": grid(main, [NONE], [OURS, *plain])
            + grid(main, true, [OURS, *WITH_PAIRS])
            + grid(main, [LABELLED], [OURS, *CLASSIFIERS]),
            "wrong-pairs": grid(main, [NONE], [OURS, *plain])
            + grid(main, WRONG, [OURS, AUTO, *tolerant], "study_draws"),
            "unknown-k": grid(main, [NONE], [WITHOUT_K, OURS, "HDBSCAN"])
            + grid(main, [HANDFUL], [WITHOUT_K], "draws_without_k")
            + grid(main, [FEW, SOME], [WITHOUT_K, OURS], "draws_without_k"),
            "true-pairs": grid(small, [NONE, HANDFUL, *UNEVEN], [OURS], "study_draws"),
            "crowds": grid(crowds, [NONE], [OURS, *plain])
            + grid(crowds, [CROWD], [OURS, *tolerant]),
            "calibration": grid(main, [NONE, FEW, SOME], [OURS]) + grid(crowds, [CROWD], [OURS]),
            "views": grid(views, [NONE], [OURS, ONE_VIEW, *plain, "mvlearn"])
            + grid(views, [FEW, SOME], [OURS, ONE_VIEW, *tolerant]),
            "questions": grid(self._on("questions"), [NONE, ASKED], [WITHOUT_K])
            + [run for name, case in PLACED.items() for run in grid([name], [case], [WITHOUT_K])],
            "pccc": grid(self._on("pccc"), STORED, [OURS])
            + grid(self._on("uncertain"), UNCERTAIN, [OURS, AUTO], "study_draws"),
            "ablation": grid(small, [NONE, FEW, WRONG[0], LABELLED], _BOTH, "ablation_draws")
            + grid(crowds, [CROWD], _BOTH),
        }

    def _on(self, page: str) -> list[str]:
        return [name for name in self._names if page in self.sets[name]["pages"].split()]

    def _grid(
        self, names: Iterable[str], cases: Sequence[Case], tools: list[str], draws: str = "draws"
    ) -> list[Run]:
        """Every combination, as often as the setting that ``draws`` names."""
        runs, settings = [], self._settings
        for case, name, tool in product(cases, names, tools):
            items, fewer = int(self.sets[name]["items"]), settings["fewer_draws"].get(name, {})
            share = settings["share_on_large_sets"] if items > _LARGE else 1
            count = 1 if case in (NONE, CROWD, *STORED) else ceil(settings[draws] * share)
            count = min(count, fewer.get(tool, inf), TOOLS[tool].most_draws)
            usable = name in self._names and tool not in self.left_out
            if usable and items <= TOOLS[tool].most_items:
                runs += [(name, *case, draw, tool) for draw in range(int(count))]
        return runs


def _check_names(key: str, names: Iterable[str], known: Mapping[str, Any]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"benchmark.{key}: {name!r} is not one of {', '.join(known)}")
