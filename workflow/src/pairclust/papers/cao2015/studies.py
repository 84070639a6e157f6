"""Cao's section IV as lists of arms. The Snakefile imports this, so it loads no library."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from pairclust.faces.views import VIEWS
from pairclust.papers.cao2015.arms import (
    BASELINES,
    CAST,
    CONCATENATED,
    ESTIMATORS,
    LINK_CONDITIONS,
    LONG_CAST,
    STEPS,
    WITH_FALSE,
    Arm,
    Draw,
    Graph,
)

STUDY_METHODS = {
    "steps": ("CS-VFC", "CMVFC"),
    "links": tuple(ESTIMATORS),
    "features": (*BASELINES, "CS-VFC"),
    "sampling": (*BASELINES, "FeatConcate", "CS-VFC", "CMVFC"),
    "weights": ("CMVFC",),
    "errors": ("CMVFC",),
    "ablation": ("CMVFC", "CS-VFC", "SSC"),
}
_OPTIONS = {
    "SSC": (),
    "CS-VFC": ("alpha", "beta", "link_form", "zeta", "eta"),
    "FeatConcate": ("alpha", "beta", "link_form", "zeta", "eta"),
    "CMVFC": ("alpha", "beta", "gamma", "n_sweeps", "labels_from"),
}
_AUTHORS_SSC = {"features": "raw", "alpha_z": None, "alpha_e": 20}


class FacePlan:
    """One data set's studies; ``settings`` is the ``faces`` section of the config."""

    def __init__(self, dataset: str, role: str, settings: Mapping[str, Any]) -> None:
        self.role, self._settings = role, settings
        own = settings["datasets"].get(dataset, {})
        self.draw = Draw(own.get("per_track", settings["per_track"][role]))
        self.features = "centred" if settings["features"]["centre"] else "uncentred"
        numbers = settings["sampling_numbers"] + settings["more_sampling_numbers"].get(dataset, [])
        self._other_numbers = sorted(set(numbers) - {self.draw.per_track})

    def arms(self, study: str, method: str) -> list[Arm]:
        return list(getattr(self, f"_{study}")(method))

    def default_arm(self, method: str) -> Arm:
        return self._arm(method, "All-link")

    @cached_property
    def graph_sets(self) -> dict[str, list[Graph]]:
        """Every graph of every study, each in exactly one set. A job computes a set."""
        sets: dict[str, set[Graph]] = defaultdict(set)
        for study, methods in STUDY_METHODS.items():
            for arm in (arm for method in methods for arm in self.arms(study, method)):
                for graph in arm.graphs:
                    sets[self.graph_set(graph)].add(graph)
        return {name: sorted(graphs, key=repr) for name, graphs in sets.items()}

    def graph_set(self, graph: Graph) -> str:
        if graph.draw != self.draw:
            return self.draw_set(graph.draw)
        if graph != self._graph(graph.draw, graph.view, graph.links):
            return "ablation"
        if graph.view == CONCATENATED:
            return CONCATENATED
        if graph.links in ("must", "cannot"):
            return "one-kind"
        return "intensity" if graph.view == "intensity" else "texture"

    def draws(self, draw_set: str) -> list[Draw]:
        return {
            "main": [self.draw],
            "sampling": [Draw(number) for number in self._other_numbers],
            "errors": [self.draw._replace(tracks=tracks) for tracks in (WITH_FALSE, LONG_CAST)],
        }[draw_set]

    def draw_set(self, draw: Draw) -> str:
        return "main" if draw == self.draw else "sampling" if draw.tracks == CAST else "errors"

    def _steps(self, method: str) -> Iterator[Arm]:
        for condition, (coded_with, links) in STEPS.items():
            yield self._arm(method, condition, links=links, coded_with=coded_with)

    def _links(self, method: str) -> Iterator[Arm]:
        for condition, links in LINK_CONDITIONS.items():
            if method != "SSC" or links == "none":
                yield self._arm(method, condition, links=links, coded_with=links)

    def _features(self, method: str) -> Iterator[Arm]:
        """Intensity is in the study of links."""
        return (self._arm(method, view, view=view) for view in VIEWS[1:])

    def _sampling(self, method: str) -> Iterator[Arm]:
        """The tables' own number is in the study of links."""
        for draw in self.draws("sampling"):
            yield self._arm(method, "All-link", draw=draw)._replace(value=draw.per_track)

    def _weights(self, method: str) -> Iterator[Arm]:
        for name in ("alpha", "beta", "gamma"):
            for value in self._settings["weights"]:
                yield self._arm(method, name, options={name: value})._replace(value=value)

    def _errors(self, method: str) -> Iterator[Arm]:
        return (self._arm(method, draw.tracks, draw=draw) for draw in self.draws("errors"))

    def _ablation(self, method: str) -> Iterator[Arm]:
        """The configured arm first, then arms that differ from it in one choice."""
        if method == "SSC":
            codings = {"as configured": {}, "its authors' setting": _AUTHORS_SSC}
            for name, coding in codings.items():
                yield self._arm(method, name, links="none", coded_with="none", coding=coding)
            return
        yield self._arm(method, "as configured")
        given = self._settings["clustering"]
        if method == "CS-VFC":
            additive = given["link_form"] == "additive"
            name, form = ("eq. (13)", "regularised") if additive else ("eq. (7)", "additive")
            yield self._arm(method, f"links by {name}", options={"link_form": form})
            return
        for name, coding in self._other_codings().items():
            yield self._arm(method, name, coding=coding)
        beta = 0 if given["beta"] else 0.1
        yield self._arm(method, f"beta = {beta}", options={"beta": beta})
        source = "first" if given["labels_from"] == "stacked" else "stacked"
        name = "labels from " + ("the first view" if source == "first" else "all views")
        yield self._arm(method, name, options={"labels_from": source})

    def _other_codings(self) -> dict[str, dict[str, Any]]:
        features = "uncentred" if self.features == "centred" else "centred"
        codings: dict[str, dict[str, Any]] = {features: {"features": features}}
        for name, values in self._settings["ablation"].items():
            for value in values:
                codings["without E" if value is None else f"{name} = {value:g}"] = {name: value}
        return codings

    def _arm(
        self,
        method: str,
        condition: str,
        *,
        draw: Draw | None = None,
        view: str = "intensity",
        links: str = "all",
        coded_with: str = "all",
        options: Mapping[str, Any] | None = None,
        coding: Mapping[str, Any] | None = None,
    ) -> Arm:
        draw = draw or self.draw
        if method in BASELINES:
            # Mutual information needs columns of one scale, which PCA coordinates are not.
            features = "raw" if method == "MI-VFC" else self.features
            given = dict(self._settings["baselines"][method])
            return Arm(condition, draw, links, given, features=features, view=view)
        views = {"CMVFC": VIEWS, "FeatConcate": (CONCATENATED,)}.get(method, (view,))
        graphs = tuple(self._graph(draw, v, coded_with)._replace(**coding or {}) for v in views)
        given = {name: self._settings["clustering"][name] for name in _OPTIONS[method]}
        return Arm(condition, draw, links, {**given, **(options or {})}, graphs)

    def _graph(self, draw: Draw, view: str, links: str) -> Graph:
        return Graph(draw, self.features, view, links, **self._settings["coding"])
