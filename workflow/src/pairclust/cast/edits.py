"""What each button of the page does to the corrections. A refusal is a ValueError that says why."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from pairclust.cast.corrections import Corrections, components, one_line
from pairclust.cast.people import Cast, Person
from pairclust.cast.words import listed
from pairclust.constraints.errors import Link
from pairclust.core.names import name_key
from pairclust.core.types import IntArray, Kind


def same_person(cast: Cast, chosen: list[int]) -> Corrections:
    """Joins the chosen faces' people whole. Within one person, it ties just those faces."""
    if len(chosen) < 2:
        raise ValueError("Choose two or more faces.")
    names = [person.name for person in _people(cast, chosen) if person.name]
    if names[1:]:
        raise ValueError(f"{listed(names)} have different names. Give them one name to join them.")
    return _joined(cast, chosen)


def different_people(cast: Cast, chosen: list[int]) -> Corrections:
    if len(chosen) != 2:
        raise ValueError("Choose exactly two faces, or use “Not this person”.")
    corrections, (a, b) = cast.corrections, chosen
    tied = corrections.with_names_as_links(corrections.named_tracks).groups
    if tied[a] == tied[b]:
        raise ValueError(
            f"You marked or named tracks {a} and {b} as one person. Remove that correction, "
            "or choose the wrong face alone and press “Not this person”."
        )
    return corrections.with_links([*corrections.links, *_mark(corrections, a, [b], "cannot")])


def not_this_person(cast: Cast, chosen: list[int]) -> Corrections:
    """Takes the faces out of their people. It says nothing of whether they are one person."""
    if not chosen:
        raise ValueError("Choose the faces that do not belong.")
    corrections = cast.corrections
    for person in _people(cast, chosen):
        leaving = [track for track in person.tracks if track in chosen]
        staying = [track for track in person.tracks if track not in chosen]
        if not staying:
            raise ValueError(f"That is every face of {person.title}. Leave one that is right.")
        staying = cast.most_typical_first(staying)
        corrections = _parted(corrections, leaving, staying)
        names = {track: name for track, name in corrections.names.items() if track not in leaving}
        if person.name and not names.keys() & staying:
            names[staying[0]] = person.name
        corrections = replace(corrections, names=names)
    return corrections


def named(cast: Cast, track: int, text: str) -> Corrections:
    """Names the track's person; joins them to another of that name; an empty name takes it back."""
    person, name, corrections = cast.person_of[track], one_line(text), cast.corrections
    typical = cast.most_typical_first(person.tracks)[0]
    for other in cast.people:
        if name and other is not person and name_key(other.name) == name_key(name):
            name = other.name
            corrections = _joined(cast, [typical, other.tracks[0]], overrule_frames=False)
    own = [t for t in corrections.names if cast.person_of[t] is person] or [typical]
    names = corrections.names | dict.fromkeys(own, name)
    return replace(corrections, names={t: given for t, given in names.items() if given})


def without_mark(cast: Cast, place: int) -> Corrections:
    marks = [mark for at, mark in enumerate(cast.corrections.marks) if at != place]
    return cast.corrections.with_links(link for mark in marks for link in mark.links)


def _people(cast: Cast, tracks: list[int]) -> list[Person]:
    return [cast.people[n - 1] for n in sorted({cast.person_of[track].number for track in tracks})]


def _joined(cast: Cast, chosen: list[int], overrule_frames: bool = True) -> Corrections:
    corrections, people = cast.corrections, _people(cast, chosen)
    members = [track for person in people for track in person.tracks] if people[1:] else chosen
    inside, who = set(members), listed([person.title for person in people])
    for a, b in corrections.pairs("cannot"):
        if {a, b} <= inside:
            raise ValueError(
                f"{who} stay apart: you marked tracks {a} and {b} as different people. "
                "Remove that correction first."
            )
    person_of = cast.person_of
    seen = [
        p for p in cast.frame_links if set(p) <= inside and person_of[p[0]] is not person_of[p[1]]
    ]
    if seen and not (overrule_frames and any(set(pair) <= set(chosen) for pair in seen)):
        a, b = seen[0]
        raise ValueError(
            f"{who} stay apart: tracks {a} and {b} are seen together in "
            f"{cast.footage.frame_name(a, cast.frame_links[a, b])}. If one of them is misplaced, "
            "take it out first. If it is a mirror, choose those two and press “Same person”."
        )
    hub = min(chosen, key=lambda track: len(person_of[track].tracks))
    others = _one_a_group([hub, *chosen, *cast.most_typical_first(members)], corrections.groups)
    return corrections.with_links(
        [*corrections.links, *_mark(corrections, hub, others[1:], "must")]
    )


def _parted(corrections: Corrections, leaving: list[int], staying: list[int]) -> Corrections:
    """Cuts the must-links between the two sides. What they tied within a side stays tied."""
    out, groups, own = set(leaving), corrections.groups, {*leaving, *staying}
    n_groups = len(set(groups[list(own)].tolist()))
    stand_in = {groups[track]: track for track in reversed(staying)}
    links: list[Link] = []
    for mark in corrections.marks:
        if mark.kind == "must":
            links += [(a, b, kind) for a, b, kind in mark.links if (a in out) == (b in out)]
        elif len(own.intersection(mark.others)) > max(n_groups / 2, 1):
            # An earlier "not this person" was about the person, so not about those who leave it.
            others = (stand_in.get(groups[t]) if t in out else t for t in mark.others)
            links += [(mark.track, other, "cannot") for other in others if other is not None]
        else:
            links += mark.links
    pieces = components([(a, b) for a, b, kind in links if kind == "must"], corrections.n_tracks)
    for side in (leaving, staying):
        first: dict[int, int] = {}
        for track in _one_a_group(side, pieces):
            if first.setdefault(groups[track], track) != track:
                links.append((first[groups[track]], track, "must"))
    ends = _one_a_group(staying, groups)
    links += [(track, other, "cannot") for track in leaving for other in ends]
    return corrections.with_links(links)


def _one_a_group(tracks: Iterable[int], groups: IntArray) -> list[int]:
    first: dict[int, int] = {}
    for track in tracks:
        first.setdefault(groups[track], track)
    return list(first.values())


def _mark(corrections: Corrections, hub: int, others: list[int], kind: Kind) -> list[Link]:
    """Links from another of the tracks, if those from ``hub`` would run on from the last mark."""
    if others and [(a, k) for a, _, k in corrections.links[-1:]] == [(hub, kind)]:
        hub, others = others[0], [hub, *others[1:]]
    return [(hub, other, kind) for other in others]


def moved_tracks(before: Cast, after: Cast) -> list[int]:
    """A person lives on in the group that shares most tracks with them; other tracks have moved."""
    ways = {t: (person.number, after.person_of[t].number) for t, person in before.person_of.items()}
    heirs: dict[int, int] = {}
    for (old, new), _ in Counter(ways.values()).most_common():
        if old not in heirs and new not in heirs.values():
            heirs[old] = new
    return sorted(track for track, (old, new) in ways.items() if heirs.get(old) != new)
