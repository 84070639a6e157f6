"""Cao's section IV as lists of arms. The Snakefile imports this, so it loads no library."""

import re
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from pairclust.faces import VIEWS
from pairclust.papers.cao2015.arms import (
    LINK_CONDITIONS,
    LONG_CAST,
    STEPS,
    TRACED_SWEEPS,
    WITH_FALSE,
    Arm,
    Draw,
    Form,
    Graph,
    Repetitions,
    View,
)
from pairclust.papers.cao2015.data.catalogue import BUNDLED, tier
from pairclust.papers.cao2015.methods import (
    BASELINE,
    EXTRA,
    SUBSPACE,
    FaceMethod,
    configured_methods,
    of_kind,
)

Studies = Mapping[str, Sequence[str]]
"""The methods that each study is run with."""

_BASELINES = of_kind(BASELINE)
JOBS: dict[str, Studies] = {
    "table1": {"steps": ["CS-VFC"]},
    "subspace": {"steps": ["CMVFC"], "links": of_kind(SUBSPACE), "features": ["CS-VFC"]},
    "baselines": {"links": _BASELINES, "features": _BASELINES},
    "sampling-subspace": {"sampling": ["FeatConcate", "CS-VFC", "CMVFC"]},
    "sampling-baselines": {"sampling": _BASELINES},
    "weights": {"weights": ["CMVFC"], "convergence": ["CMVFC"]},
    "errors": {"errors": ["CMVFC"]},
}
"""Arms that share a job share its imports, and are fitted once if they come to the same thing."""


def added_jobs(methods: Mapping[str, FaceMethod]) -> dict[str, Studies]:
    """Each method that is not in the paper has a job of its own, with a name fit for a file."""
    jobs: dict[str, Studies] = {}
    for name in of_kind(EXTRA, methods):
        plain = re.sub(r"[^A-Za-z0-9]+", "_", name)[:40]
        mark = "" if plain == name else f"-{zlib.crc32(name.encode()):08x}"
        jobs[f"added-{plain}{mark}"] = {"links": [name]}
    return jobs


class FacePlan:
    """One data set's studies; ``settings`` is the ``faces`` section of the config."""

    def __init__(self, dataset: str, role: str, settings: Mapping[str, Any]) -> None:
        self.dataset, self.role, self._settings = dataset, role, settings
        self.methods, self._unit = configured_methods(settings), settings["scoring_unit"]
        self.runs = settings["repetitions"]
        if tier(dataset) == BUNDLED:
            self.runs = min(self.runs, settings["bundled_repetitions"])
        own = settings["datasets"].get(dataset, {})
        self.draw = Draw(own.get("per_track", settings["per_track"][role]))
        numbers = settings["sampling_numbers"] + settings["more_sampling_numbers"].get(dataset, [])
        self.other_numbers = sorted(set(numbers) - {self.draw.per_track})

    def repetitions(self, seed: int, studies: Container[str] = ()) -> Repetitions:
        threshold = self._settings["length_threshold"] if "errors" in studies else 0
        return Repetitions(self.dataset, seed, self.runs, threshold)

    def arms(self, studies: Studies) -> list[Arm]:
        return [
            arm._replace(study=study)
            for study, methods in studies.items()
            if study != "errors" or self.role == "series"
            for method in methods
            for arm in getattr(self, f"_{study}")(method)
        ]

    def view(self, name: str, *, raw: bool = False) -> View:
        given = dict(self._settings["features"])
        response = given.pop("gabor_response")
        # Settings that cannot touch a view are left out, so that readings can share it.
        given["intensity_pca"] &= name == "intensity"
        return View(name, response if name == "gabor" else None, None if raw else Form(**given))

    def arm(
        self,
        method: str,
        condition: str = "All-link",
        *,
        draw: Draw | None = None,
        views: str | None = None,
        links: str = "all",
        coded_with: str = "all",
        **options: Any,
    ) -> Arm:
        record, draw = self.methods[method], draw or self.draw
        views = views or record.views
        names = [views] if views in VIEWS else VIEWS
        seen = tuple(self.view(name, raw=record.raw) for name in names)
        given = {key: self._settings["clustering"][key] for key in record.settings}
        options = {**given, **record.arguments, **options}
        arm = Arm("", method, condition, record.estimator, options, draw, links, self._unit)
        if record.kind != SUBSPACE:
            return arm._replace(views=seen, needs_links=record.needs_links)
        parts: Iterable[tuple[View, ...]] = [seen] if views == "concatenated" else zip(seen)
        coding = self._settings["coding"]
        return arm._replace(graphs=tuple(Graph(draw, p, coded_with, **coding) for p in parts))

    def _steps(self, method: str) -> Iterator[Arm]:
        for condition, (coded_with, links) in STEPS.items():
            yield self.arm(method, condition, links=links, coded_with=coded_with)

    def _links(self, method: str) -> Iterator[Arm]:
        for condition, links in LINK_CONDITIONS.items():
            if method != "SSC" or links == "none":
                yield self.arm(method, condition, links=links, coded_with=links)

    def _features(self, method: str) -> Iterator[Arm]:
        """Intensity is in the study of links."""
        return (self.arm(method, view, views=view) for view in VIEWS[1:])

    def _sampling(self, method: str) -> Iterator[Arm]:
        """The tables' own number is in the study of links."""
        return (self.arm(method, draw=Draw(n))._replace(value=n) for n in self.other_numbers)

    def _weights(self, method: str) -> Iterator[Arm]:
        for name in ("alpha", "beta", "gamma"):
            for value in self._settings["weights"]:
                yield self.arm(method, name, **{name: value})._replace(value=value)

    def _convergence(self, method: str) -> Iterator[Arm]:
        yield self.arm(
            method, n_sweeps=max(TRACED_SWEEPS, self._settings["clustering"]["n_sweeps"])
        )

    def _errors(self, method: str) -> Iterator[Arm]:
        for tracks in (WITH_FALSE, LONG_CAST):
            yield self.arm(method, tracks, draw=self.draw._replace(tracks=tracks))

    def _ablation(self, method: str) -> Iterator[Arm]:
        """The two variants that no claim rests on, each after its configured arm."""
        if method == "SSC":
            arm = self.arm(method, "as configured", links="none", coded_with="none")
            pixels = (self.view("intensity", raw=True),)
            theirs = arm.graphs[0]._replace(views=pixels, alpha_z=None, alpha_e=20)
            yield from (arm, arm._replace(condition="its authors' setting", graphs=(theirs,)))
        else:
            additive = self._settings["clustering"]["link_form"] == "additive"
            name, form = ("eq. (13)", "regularised") if additive else ("eq. (7)", "additive")
            yield self.arm(method, "as configured")
            yield self.arm(method, f"links by {name}", link_form=form)
