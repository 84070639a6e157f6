"""``pairclust review``."""

import argparse
import signal
from contextlib import suppress
from pathlib import Path

from pairclust.cli.video import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder from pairclust video")
    parser.add_argument(
        "--port", type=int, default=0, metavar="N", help="the port (default: any that is free)"
    )


def run(args: argparse.Namespace) -> None:
    require("flask")
    if not 0 <= args.port < 2**16:
        raise ValueError(f"--port must be from 1 to 65535, not {args.port}")
    from pairclust.cast.review import opened_review
    from pairclust.cast.server import review_server

    with opened_review(args.folder) as review:
        server, address = review_server(review, args.port)
        # Either signal ends the server in good order, so that the last results are written.
        earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
        with server, suppress(KeyboardInterrupt):
            print(f"{address}\nEach correction is saved at once. Ctrl+C ends.", flush=True)
            server.serve_forever()
        signal.signal(signal.SIGTERM, earlier)
        review.turn.acquire()  # A correction under way ends first, and no other begins.
