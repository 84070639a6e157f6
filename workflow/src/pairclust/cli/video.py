"""``pairclust video``."""

import argparse
from importlib.util import find_spec
from pathlib import Path

_PEOPLE_LISTED = 10
_LINKS_LISTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("film", type=Path, metavar="FILM", help="a video file")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the results"
    )
    parser.add_argument("-k", type=int, help="the number of people (default: find it)")
    parser.add_argument(
        "--links", type=Path, metavar="FILE", help="corrections, as saved from DIR/index.html"
    )
    parser.add_argument(
        "--preset",
        choices=("default", "paper"),
        default="default",
        help="default: dlib's face embedding; paper: Cao et al. 2015, with -k and without models",
    )
    parser.add_argument(
        "--models",
        type=Path,
        metavar="DIR",
        help="a folder with dlib's two models, packed or not (default: download them once)",
    )
    parser.add_argument(
        "--min-face",
        type=int,
        metavar="PIXELS",
        help="the width of the smallest face to find; half the width takes four times as long",
    )


def run(args: argparse.Namespace) -> None:
    for module in ("jinja2", *(["dlib"] if args.preset == "default" else [])):
        if find_spec(module) is None:
            raise ValueError(f"{module} is missing; get it with: pip install 'pairclust[video]'")
    from pairclust.cast.footage import counted
    from pairclust.cast.pipeline import Request, find_cast

    cast = find_cast(
        Request(args.film, args.output, args.preset, args.k, args.links, args.models, args.min_face)
    )
    hint = "" if cast.people else "; --min-face finds smaller ones"
    print(f"{cast.summary}{hint}.")
    for number, tracks, seconds in cast.people[:_PEOPLE_LISTED]:
        print(f"  person {number:<3}{seconds:8.1f} s in {counted(len(tracks), 'track')}")
    if cast.people[_PEOPLE_LISTED:]:
        print(f"  and {len(cast.people) - _PEOPLE_LISTED} more in screen-time.csv")
    for remark in cast.remarks:
        print(remark)
    broken = cast.broken_links
    if cast.people and (broken or args.preset == "paper"):
        print(f"{counted(len(broken), 'cannot-link')} broken (broken-links.csv).")
    for a, b, frame in broken[:_LINKS_LISTED]:
        print(f"  tracks {a} and {b} share frame {frame} but got one person")
    print(f"Open {args.output / 'index.html'}")
