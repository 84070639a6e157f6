"""What each control of the page does to the corrections. A refusal is a ValueError."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pairclust.cast.corrections import Corrections, components, one_line
from pairclust.cast.formatting import listed
from pairclust.cast.people import Cast, Person
from pairclust.constraints.errors import Link
from pairclust.core.names import name_key
from pairclust.core.types import IntArray, Kind


def same_person(cast: Cast, chosen: list[int]) -> Corrections:
    """Joins the chosen faces' people whole, under the name of the one seen longest."""
    if len(chosen) < 2:
        raise ValueError("Choose two or more faces.")
    people, corrections = _people(cast, chosen), cast.corrections
    for name in [person.name for person in people if person.name][1:]:
        corrections = corrections.without_names(corrections.namesakes(name))
    sides = [person.tracks for person in people] if people[1:] else [chosen]
    return _joined(cast, corrections, sides, mirrored=chosen)


def different_people(cast: Cast, chosen: list[int]) -> Corrections:
    if len(chosen) != 2:
        raise ValueError("Choose exactly two faces, or use “Not this person”.")
    if cast.corrections.groups[chosen[0]] == cast.corrections.groups[chosen[1]]:
        raise ValueError(
            f"You marked tracks {listed(chosen)} as one person. Remove that correction, "
            "or choose the wrong face alone and press “Not this person”."
        )
    corrections, (person, *others) = cast.corrections, _people(cast, chosen)
    if not others:
        leaves = max(chosen, key=cast.most_typical_first(person.tracks).index)
        tied = [t for t in person.tracks if corrections.groups[t] == corrections.groups[leaves]]
        corrections = _taken_out(cast, corrections, person, tied)
    return _with_run(corrections, chosen, "cannot")


def not_this_person(cast: Cast, chosen: list[int]) -> Corrections:
    """Takes the faces out of their people. It says nothing of whether they are one person."""
    corrections = cast.corrections
    for person in _people(cast, chosen):
        leaving = [track for track in person.tracks if track in chosen]
        staying = [track for track in cast.most_typical_first(person.tracks) if track not in chosen]
        if not staying:
            raise ValueError(f"That is every face of {person.title}. Leave one that is right.")
        corrections = _taken_out(cast, corrections, person, leaving)
        ends = _one_a_group(staying, corrections.groups)
        apart: list[Link] = [(track, other, "cannot") for track in leaving for other in ends]
        corrections = corrections.with_links([*corrections.links, *apart])
    return corrections


def moved_to(cast: Cast, chosen: list[int]) -> Corrections:
    """Moves faces to the person of the first track, whatever was said of them before."""
    target, corrections = cast.person_of[chosen[0]].tracks, cast.corrections
    moving = [track for track in chosen if track not in target]
    for person in _people(cast, moving):
        leaving = [track for track in person.tracks if track in moving]
        corrections = _taken_out(cast, corrections, person, leaving)
    inside = {*target, *moving}
    kept = [(a, b, k) for a, b, k in corrections.links if k == "must" or not {a, b} <= inside]
    return _joined(cast, corrections.with_links(kept), [moving, target])


def named(cast: Cast, seen: list[int], text: str) -> Corrections:
    """Names the person of these tracks. An empty name takes theirs back.

    Another person's name joins an unnamed person to them; two named people swap names.
    """
    (first, _), *_ = Counter(cast.person_of[track].tracks[0] for track in seen).most_common()
    person, name, corrections = cast.person_of[first], one_line(text), cast.corrections
    if name == person.name:
        return corrections
    own = corrections.namesakes(person.name)
    if not name:
        return corrections.without_names(own)
    for other in cast.people:
        if other is not person and name_key(other.name) == name_key(name):
            if not person.name:
                return _joined(cast, corrections, [person.tracks, other.tracks])
            corrections = corrections.with_name(cast.bearers(other), person.name)
    return corrections.with_name(cast.bearers(person), name)


def left_out(cast: Cast, chosen: list[int]) -> Corrections:
    return replace(cast.corrections, ignored=cast.corrections.ignored | set(chosen))


def brought_back(cast: Cast, chosen: list[int]) -> Corrections:
    corrections = cast.corrections.with_name(set(chosen) - cast.corrections.names.keys(), "")
    return replace(corrections, ignored=corrections.ignored - set(chosen))


def not_sure(cast: Cast, pair: list[int]) -> Corrections:
    """Notes a pair as unsure, or takes that back."""
    unsure, own = cast.corrections.unsure, (pair[0], pair[-1])
    others = tuple(other for other in unsure if other != own)
    return replace(cast.corrections, unsure=others if own in unsure else (*unsure, own))


def without_run(cast: Cast, tracks: list[int]) -> Corrections:
    """Takes back the links from the first track to the others."""
    corrections, gone = cast.corrections, {(tracks[0], other) for other in tracks[1:]}
    if gone & set(corrections.pairs("cannot")) and tracks[0] not in corrections.names:
        corrections = corrections.with_name(tracks[:1], "")
    return corrections.with_links(link for link in corrections.links if link[:2] not in gone)


def moved_tracks(before: Cast, after: Cast) -> list[int]:
    """A person lives on in the group that shares most tracks with them; other tracks have moved."""
    ways = {
        track: (before.person_of.get(track, Person(-1, [])).number, person.number)
        for track, person in after.person_of.items()
    }
    heirs = {0: 0, -1: -1}
    for (old, new), _ in Counter(ways.values()).most_common():
        if old not in heirs and new not in heirs.values():
            heirs[old] = new
    return [track for track, (old, new) in ways.items() if heirs.get(old) != new]


def _people(cast: Cast, tracks: list[int]) -> list[Person]:
    if not tracks:
        raise ValueError("Choose one or more faces of another person.")
    return sorted({cast.person_of[t].tracks[0]: cast.person_of[t] for t in tracks}.values())


def _joined(
    cast: Cast, corrections: Corrections, sides: list[list[int]], mirrored: Iterable[int] = ()
) -> Corrections:
    """Ties all the tracks together. Two of one frame are refused, unless both are ``mirrored``."""
    side_of = {track: place for place, side in enumerate(sides) for track in side}
    inside, who = set(side_of), listed([p.title for p in _people(cast, list(side_of))])
    for a, b in corrections.pairs("cannot"):
        if {a, b} <= inside:
            raise ValueError(
                f"{who} stay apart: you marked tracks {a} and {b} as different people. "
                "Remove that correction first."
            )
    seen = [p for p in cast.frame_links if set(p) <= inside]
    seen = [(a, b) for a, b in seen if cast.person_of[a] is not cast.person_of[b]]
    if seen and not any(set(pair) <= set(mirrored) for pair in seen):
        a, b = seen[0]
        raise ValueError(
            f"{who} stay apart: tracks {a} and {b} are seen together in "
            f"{cast.footage.frame_name(a, cast.frame_links[a, b])}. If one of them is misplaced, "
            "take it out first. If it is a mirror, choose those two and press “Same person”."
        )
    tracks = [min(sides, key=len)[0], *cast.most_typical_first(list(side_of))]
    return _with_run(corrections, _one_a_group(tracks, corrections.groups), "must")


def _taken_out(
    cast: Cast, corrections: Corrections, person: Person, leaving: list[int]
) -> Corrections:
    """The name stays behind, and must-links are cut. What they tied within a side stays tied."""
    out, groups = set(leaving), corrections.groups
    staying = [track for track in cast.most_typical_first(person.tracks) if track not in out]
    if person.name and not corrections.names.keys() & staying:
        corrections = corrections.with_name(staying, person.name)
    n_groups = len(set(groups[person.tracks].tolist()))
    stand_in = {groups[track]: track for track in reversed(staying)}
    links: list[Link] = []
    for run in corrections.runs:
        if run.kind == "must":
            links += [(a, b, kind) for a, b, kind in run.links if (a in out) == (b in out)]
        elif len(set(person.tracks).intersection(run.others)) > max(n_groups / 2, 1):
            # An earlier "not this person" was about the person, so not about those who leave it.
            others = (stand_in.get(groups[t]) if t in out else t for t in run.others)
            links += [(run.track, other, "cannot") for other in others if other is not None]
        else:
            links += run.links
    pieces = components([(a, b) for a, b, kind in links if kind == "must"], corrections.n_tracks)
    for side in (leaving, [*staying, *sorted(corrections.ignored)]):
        first: dict[int, int] = {}
        for track in _one_a_group(side, pieces):
            if first.setdefault(groups[track], track) != track:
                links.append((first[groups[track]], track, "must"))
    return corrections.with_links(links).with_name(leaving, "")


def _one_a_group(tracks: Iterable[int], groups: IntArray) -> list[int]:
    first: dict[int, int] = {}
    for track in tracks:
        first.setdefault(groups[track], track)
    return list(first.values())


def _with_run(corrections: Corrections, tracks: list[int], kind: Kind) -> Corrections:
    """Links from the first track; from the second, if they would run on from the last link."""
    hub, *others = tracks
    if others and [(a, k) for a, _, k in corrections.links[-1:]] == [(hub, kind)]:
        hub, others = others[0], [hub, *others[1:]]
    return corrections.with_links([*corrections.links, *((hub, other, kind) for other in others)])
