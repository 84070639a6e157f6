"""``pairclust video``."""

import argparse
import shlex
from importlib.util import find_spec
from pathlib import Path

from pairclust.cli.arguments import shown

_PEOPLE_LISTED = 10
_LINKS_LISTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "films",
        nargs="*",
        type=Path,
        metavar="FILM",
        help="video files; DIR keeps those that it has",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the results"
    )
    parser.add_argument(
        "--forget",
        action="append",
        default=[],
        type=Path,
        metavar="FILM",
        help="take this film out of DIR; its name is enough",
    )
    parser.add_argument("-k", type=int, help="the number of people (default: find it)")
    parser.add_argument(
        "--links",
        type=Path,
        metavar="FILE",
        help="corrections: the columns a, b and relation, with track numbers",
    )
    parser.add_argument(
        "--names", type=Path, metavar="FILE", help="names: the columns track and name"
    )
    parser.add_argument(
        "--preset",
        choices=("default", "paper"),
        default="default",
        help="default: YuNet and dlib; paper: Cao et al. 2015, with -k and without models",
    )
    parser.add_argument(
        "--models",
        type=Path,
        metavar="DIR",
        help="a folder with the three face models (default: download them once)",
    )
    parser.add_argument(
        "--min-face",
        type=int,
        metavar="PIXELS",
        help="the width of the smallest face to find; half the width takes four times as long",
    )


def require(*modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise ValueError(f"{module} is missing; get it with: pip install 'pairclust[video]'")


def run(args: argparse.Namespace) -> None:
    require("jinja2", *(["dlib"] if args.preset == "default" else []))
    from pairclust.cast.pipeline import Request, find_cast
    from pairclust.core.names import counted

    if not args.films and not args.forget:
        raise ValueError("give one or more films")
    options = args.preset, args.k, args.links, args.models, args.min_face, args.names
    cast = find_cast(Request(args.films, args.output, *options, args.forget))
    hint = "" if cast.footage.tracks else "; --min-face finds smaller ones"
    print(f"{cast.summary}{hint}.")
    for number, tracks, seconds, name in cast.people[:_PEOPLE_LISTED]:
        line = f"  person {number:<3}{seconds:8.1f} s in {counted(len(tracks), 'track')}"
        print(f"{line}: {shown(name)}" if name else line)
    if cast.people[_PEOPLE_LISTED:]:
        print(f"  and {len(cast.people) - _PEOPLE_LISTED} more in screen-time.csv")
    links, names = cast.corrections.links, cast.corrections.named_tracks
    if links or names:
        k = args.k
        count = f" They make {len(cast.people)} of -k {k}." if k and k != len(cast.people) else ""
        print(f"In force: {counted(len(links), 'link')} and {counted(len(names), 'name')}.{count}")
    for remark in cast.remarks:
        print(shown(remark))
    broken = cast.broken_links
    if cast.people and (broken or args.preset == "paper"):
        print(f"{counted(len(broken), 'cannot-link')} broken (broken-links.csv).")
    for a, b, frame in broken[:_LINKS_LISTED]:
        print(f"  tracks {a} and {b} share {cast.footage.frame_name(a, frame)} but got one person")
    print(f"Open {args.output / 'index.html'}")
    if cast.footage.tracks:
        print(f"To name and correct: pairclust review {shlex.quote(str(args.output))}")
