"""``pairclust review``."""

import argparse
from pathlib import Path

from pairclust.cli.video import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder from pairclust video")
    parser.add_argument(
        "--port", type=int, default=0, metavar="N", help="the port (default: any that is free)"
    )


def run(args: argparse.Namespace) -> None:
    require("flask")
    from pairclust.cast.review import opened_review
    from pairclust.cast.server import review_server

    with opened_review(args.folder) as review:
        review_server(review, args.port).serve("Each correction is saved at once. Ctrl+C ends.")
        review.lock.acquire()  # A correction under way ends first, and no other begins.
