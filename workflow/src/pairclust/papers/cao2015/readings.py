"""What Cao leaves open, and the arms that test the claims under each way to read it."""

from collections.abc import Mapping
from copy import deepcopy
from math import ceil, lcm
from typing import Any, NamedTuple

from pairclust.papers.cao2015.arms import Arm, View
from pairclust.papers.cao2015.data.catalogue import BUNDLED, DATA_SETS, tier
from pairclust.papers.cao2015.methods import BASELINE, METHODS, of_kind
from pairclust.papers.cao2015.studies import JOBS, FacePlan
from pairclust.papers.common.readings import DEFAULT, Choice, Reading, design

_UNUSED_BY_CLAIMS = {("weights", "CMVFC"), ("links", "SSC")} | {
    ("features", name) for name in of_kind(BASELINE)
}


class OpenPoint(NamedTuple):
    name: str
    key: tuple[str, ...]
    """Its place under ``faces`` in the config."""
    values: Mapping[str, Any]
    """By label; the shipped one comes first."""
    literal: str | None = None
    departures: tuple[str, ...] = ()
    method: str = "CMVFC"
    """Whose scores show its effect in the ablation."""

    def choice(self) -> Choice:
        voting = tuple(label for label in self.values if label not in self.departures)
        return Choice(self.name, voting, self.literal, self.departures)

    def configured(self, settings: Mapping[str, Any]) -> str:
        section = _section(deepcopy(dict(settings)), self.key)
        value = section.get(self.key[-1], next(iter(self.values.values())))
        return next((label for label, x in self.values.items() if x == value), _label(value))


def open_points(settings: Mapping[str, Any]) -> list[OpenPoint]:
    """docs/faces.md gives the reasons. Add or drop no value for CMVFC's scores."""
    others = settings["ablation"]
    centring = {"by column": True, "by face": "face", "none": False}
    lengths = {"all 1": True, "as written": False}
    points = [
        OpenPoint("alpha_z", ("coding", "alpha_z"), _labelled(5, *others["alpha_z"])),
        OpenPoint("alpha_e", ("coding", "alpha_e"), _labelled(20, *others["alpha_e"])),
        OpenPoint("centring", ("features", "centre"), centring, departures=("none",)),
        OpenPoint("lengths", ("features", "unit_length"), lengths, "as written"),
        OpenPoint(
            "intensity PCA", ("features", "intensity_pca"), {"no": False, "yes": True}, "yes"
        ),
        OpenPoint("Gabor", ("features", "gabor_response"), _labelled("magnitude", "even-odd")),
        OpenPoint("beta", ("clustering", "beta"), _labelled(0.1, 0), "0"),
        OpenPoint("embedding", ("clustering", "labels_from"), _labelled("stacked", "first")),
        OpenPoint("scoring unit", ("scoring_unit",), _labelled("faces", "tracks")),
    ]
    for name, method in METHODS.items():
        if not settings["baselines"].get(name):  # Else the user has settled them.
            for argument, values in method.open_settings.items():
                key, labelled = ("baselines", name, argument), _labelled(*values)
                literal = _label(method.as_written.get(argument, values[0]))
                points.append(OpenPoint(f"{name} {argument}", key, labelled, literal, method=name))
    return points


def face_readings(settings: Mapping[str, Any]) -> list[Reading]:
    """The configured number of readings is raised until every choice can be balanced."""
    points = open_points(settings)
    choices = [point.choice() for point in points]
    step = lcm(*(len(choice.values) for choice in choices))
    configured = {point.name: point.configured(settings) for point in points}
    return design(choices, step * ceil(settings["readings"]["count"] / step), configured)


def read_as(reading: Reading, settings: Mapping[str, Any]) -> dict[str, Any]:
    read = deepcopy(dict(settings))
    if DEFAULT not in reading.marks:
        for point in open_points(settings):
            _section(read, point.key)[point.key[-1]] = point.values[reading.values[point.name]]
    return read


def reading_arms(
    dataset: str, role: str, settings: Mapping[str, Any], *, by_column: bool
) -> list[Arm]:
    """Of the readings that centre by column, or of the rest: the two share no PCA."""
    settings, arms = _with_two_numbers(dataset, role, settings), []
    every = tier(dataset) != BUNDLED or settings["readings"]["bundled"]["every_reading"]
    for reading in face_readings(settings):
        in_half = (reading.values["centring"] == "by column") == by_column
        if not (in_half and (every or DEFAULT in reading.marks)):
            continue
        plan = FacePlan(dataset, role, read_as(reading, settings))
        own = [arm for job in JOBS.values() for arm in plan.arms(job) if _is_claimed(arm)]
        if DEFAULT in reading.marks:
            own += plan.arms({"ablation": ["CS-VFC", "SSC"]})
        arms += [arm._replace(reading=reading.name, views=_unrotated(arm)) for arm in own]
    return arms


def reading_runs(dataset: str, role: str, settings: Mapping[str, Any]) -> int:
    """A set whose cast is drawn anew varies far more from run to run, and gets all of them."""
    runs = FacePlan(dataset, role, settings).runs
    if dataset in DATA_SETS and DATA_SETS[dataset].cast:
        return runs
    own = settings["readings"]["bundled"] if tier(dataset) == BUNDLED else settings["readings"]
    return min(runs, own["repetitions"])


def _with_two_numbers(dataset: str, role: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The tables' sampling number, and the lowest below it or else the highest: all take hours."""
    plan = FacePlan(dataset, role, settings)
    usual, others = plan.draw.per_track, plan.other_numbers
    others = [number for number in others if number < usual] or others[::-1]
    if tier(dataset) == BUNDLED:
        usual = min(usual, settings["readings"]["bundled"]["per_track"])
        others = [usual + 1]
    numbers = {"sampling_numbers": others[:1], "more_sampling_numbers": {}}
    return {**settings, **numbers, "datasets": {dataset: {"per_track": usual}}}


def _section(settings: dict[str, Any], key: tuple[str, ...]) -> dict[str, Any]:
    for name in key[:-1]:
        settings = settings.setdefault(name, {})
    return settings


def _is_claimed(arm: Arm) -> bool:
    fewer_links = arm.study == "links" and arm.links != "all"
    return not fewer_links and (arm.study, arm.method) not in _UNUSED_BY_CLAIMS


def _unrotated(arm: Arm) -> tuple[View, ...]:
    """The baselines go by distances, which a PCA keeps, so two readings can share one fit."""
    return tuple(
        v._replace(form=v.form and v.form._replace(intensity_pca=False)) for v in arm.views
    )


def _labelled(*values: Any) -> dict[str, Any]:
    return {_label(value): value for value in values}


def _label(value: Any) -> str:
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
