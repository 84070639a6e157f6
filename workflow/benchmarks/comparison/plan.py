"""Which runs each page needs, and the jobs that share them. Cheap to import: the Snakefile does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from itertools import chain, product
from math import ceil
from typing import Any, NamedTuple

from benchmarks.comparison.datasets import (
    DATA_SETS,
    MADE_SETS,
    PCCC_PERCENTS,
    VIEWS,
    DataSet,
)


class Tool(NamedTuple):
    module: str
    """The module of this package whose ``SETTINGS`` run it."""
    package: str = "pairclust"
    takes_pairs: bool = True


OURS = "ConstrainedSpectral"
WITHOUT_K, TOLERANT, TOLD, SHUFFLED = (
    f"{OURS}-{variant}" for variant in ("without-k", "tolerant", "with-confidences", "shuffled")
)
ABLATED = {tool: f"{tool}-ablated" for tool in (OURS, WITHOUT_K, TOLERANT)}
PEERS = {
    "scikit-learn": Tool("peers", "sklearn", takes_pairs=False),
    "E2CP": Tool("peers", "spectralcluster"),
    "PCKMeans": Tool("peers", "active_semi_clustering"),
    "MPCKMeans": Tool("peers", "active_semi_clustering"),
    "metric-k-means": Tool("peers"),
    "ConstrainedLinkage": Tool("linkage"),
}
CLASSIFIERS = {"LabelSpreading": Tool("peers"), "SVM": Tool("peers")}
TOOLS = {
    **dict.fromkeys([OURS, WITHOUT_K, TOLERANT, TOLD, SHUFFLED], Tool("ours")),
    **dict.fromkeys(ABLATED.values(), Tool("ablated")),
    **PEERS,
    **CLASSIFIERS,
    "mvlearn": Tool("peers", "mvlearn", takes_pairs=False),
}


class Case(NamedTuple):
    """A kind of pairs, which says what ``amount`` and ``noise`` mean."""

    kind: str
    amount: float
    noise: float = 0


class Run(NamedTuple):
    dataset: str
    group: str
    kind: str
    amount: float
    noise: float
    draw: int
    tool: str


NO_PAIRS, FEW, SOME, MANY = (Case("random", amount) for amount in (0, 0.1, 0.5, 2))
LABELLED = Case("labelled", 0.1)
CURVE = [MANY._replace(noise=noise) for noise in (0, 0.05, 0.1, 0.2, 0.3, 0.5)]
SHORT_CURVE = [SOME._replace(noise=noise) for noise in (0, 0.1, 0.3, 0.5)]
A_TENTH_WRONG = MANY._replace(noise=0.1)
LOOK_ALIKES, BRIDGE = Case("look-alikes", 2, 0.1), Case("bridge", 0.5, 1)
ANSWERS = [Case("ask with k", count, noise) for noise in (0, 0.05) for count in (100, 200, 300)]
TRUE_ANSWERS = Case("ask", 300)
AROUND_ONE_CLASS = Case("around one class", 1)
UNEVEN = [
    AROUND_ONE_CLASS,
    Case("only must-links", 1),
    Case("only cannot-links", 1),
    Case("a handful", 5),
    Case("ask with k", 30),
]
NOISY_SETS = ("appendicitis", "moons", "zoo")
_LOWER_BOUNDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1)
_MOST_ITEMS_STUDIED = 2000
_REDRAWN = ("made", "views")
"""The sources whose items differ from draw to draw."""


class Plan:
    """The runs for the config's ``benchmark`` section, on what is fetched and installed."""

    def __init__(
        self, settings: Mapping[str, Any], raw_dir: str, face_sets: Iterable[str] = ()
    ) -> None:
        names = settings["datasets"] or list(DATA_SETS)
        _check_names("datasets", names, DATA_SETS)
        _check_names("fewer_draws", chain(*settings["fewer_draws"].values()), TOOLS)
        self._settings = settings
        self._sets = [DATA_SETS[name] for name in names if DATA_SETS[name].present(raw_dir)]
        self._studied = [record for record in self._sets if record.items <= _MOST_ITEMS_STUDIED]
        self._views = [DataSet(f"{name}-views", VIEWS, 0, "views") for name in face_sets]
        self._absent = [name for name, tool in TOOLS.items() if not find_spec(tool.package)]
        self.left_out = [n for n in names if DATA_SETS[n] not in self._sets] + self._absent
        studies = {
            "peers": self._peers(),
            "pccc": self._pccc(),
            "wrong-pairs": self._wrong_pairs(),
            "unknown-k": self._unknown_k(),
            "true-pairs": self._true_pairs(),
            "ablation": self._ablation(),
        }
        self.runs = {page: list(dict.fromkeys(runs)) for page, runs in studies.items()}
        self.jobs: dict[str, list[Run]] = defaultdict(list)
        """By "page/group/tool". A run belongs to the first page that needs it."""
        self._job_of: dict[Run, str] = {}
        for page, runs in self.runs.items():
            for run in runs:
                if run not in self._job_of:
                    self._job_of[run] = f"{page}/{run.group}/{run.tool}"
                    self.jobs[self._job_of[run]].append(run)

    def jobs_of(self, page: str) -> list[str]:
        return list(dict.fromkeys(self._job_of[run] for run in self.runs[page]))

    def _grid(
        self, sets: Iterable[DataSet], cases: Sequence[Case], tools: Sequence[str], draws: str
    ) -> Iterator[Run]:
        """Every combination, as often as the setting that ``draws`` names."""
        settings = self._settings
        for record, case, tool in product(sets, cases, tools):
            thinned = record.large and case not in (*ANSWERS, TRUE_ANSWERS)  # Those have one set.
            count = ceil(settings[draws] * (settings["share_on_large_sets"] if thinned else 1))
            count = min(count, settings["fewer_draws"].get(record.name, {}).get(tool, count))
            if case.kind == "stored" or (case == NO_PAIRS and record.source not in _REDRAWN):
                count = 1
            if tool not in self._absent:
                yield from (Run(record.name, record.group, *case, n, tool) for n in range(count))

    def _named(self, *names: str) -> list[DataSet]:
        return [record for record in self._sets if record.name in names]

    def _peers(self) -> Iterator[Run]:
        cases = [Case("random", share) for share in self._settings["shares"]]
        yield from self._grid(self._sets, cases, [OURS, *PEERS], "draws")
        yield from self._grid(self._sets, cases, [WITHOUT_K], "draws_without_k")
        yield from self._grid(self._sets, [LABELLED], [OURS, *CLASSIFIERS], "draws")
        yield from self._grid(self._views, [NO_PAIRS, *cases], [OURS, *PEERS, "mvlearn"], "draws")
        yield from self._grid(self._views, cases, [WITHOUT_K], "draws_without_k")

    def _pccc(self) -> Iterator[Run]:
        for record in (record for record in self._sets if record.pccc):
            cases = [Case(record.pccc, percent) for percent in PCCC_PERCENTS]
            yield from self._grid([record], cases, [OURS], "draws")
        if len(noisy := self._named(*NOISY_SETS)) == len(NOISY_SETS):
            cases = [Case("confidences", *cell) for cell in product(PCCC_PERCENTS, _LOWER_BOUNDS)]
            yield from self._grid(noisy, cases, [TOLD, TOLERANT], "draws")
            yield from self._grid(noisy, [NO_PAIRS], [OURS], "draws")

    def _wrong_pairs(self) -> Iterator[Run]:
        sets, tools = self._studied, [OURS, TOLERANT, "E2CP", "PCKMeans"]
        yield from self._grid(sets, [NO_PAIRS, SOME], [OURS], "study_draws")
        yield from self._grid(sets, [*CURVE, LOOK_ALIKES, BRIDGE], tools, "study_draws")
        yield from self._grid(sets, SHORT_CURVE, [TOLERANT], "study_draws")
        yield from self._grid(self._named("digits"), ANSWERS, [TOLERANT], "draws")

    def _unknown_k(self) -> Iterator[Run]:
        tools = [OURS, WITHOUT_K]
        yield from self._grid(self._sets + self._views, [FEW, SOME, MANY], tools, "draws_without_k")
        yield from self._grid(self._made, [NO_PAIRS], tools, "study_draws")
        yield from self._grid(self._named("digits"), [TRUE_ANSWERS], tools, "draws")

    def _true_pairs(self) -> Iterator[Run]:
        yield from self._grid(self._studied, [NO_PAIRS, *UNEVEN], [OURS], "draws")
        yield from self._grid(self._studied, [NO_PAIRS, SOME], [OURS, SHUFFLED], "ablation_draws")

    def _ablation(self) -> Iterator[Run]:
        for sets, case, tool in (
            (self._studied, NO_PAIRS, OURS),
            (self._studied, FEW, OURS),
            (self._studied, LABELLED, OURS),
            (self._studied, AROUND_ONE_CLASS, OURS),
            (self._studied, A_TENTH_WRONG, TOLERANT),
            ([record for record in self._sets if not record.large], SOME, WITHOUT_K),
            ([record for record in self._made if not record.large], NO_PAIRS, WITHOUT_K),
        ):
            yield from self._grid(sets, [case], [tool, ABLATED[tool]], "ablation_draws")

    @property
    def _made(self) -> list[DataSet]:
        """The large ones are for a run of full size."""
        return [record for record in MADE_SETS if self._settings["size"] == 1 or not record.large]


def _check_names(key: str, names: Iterable[str], known: Mapping[str, Any]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"benchmark.{key}: {name!r} is not one of {', '.join(known)}")
