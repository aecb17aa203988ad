"""Record the present ranking as published, so that the site tells of every later change."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("label", metavar="LABEL", help="the version's name, such as v1")
    parser.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    parser.add_argument(
        "--note", metavar="TEXT", help="for readers; default: the config's site.note"
    )


def run(arguments: Namespace) -> None:
    from mtrank.tools.snapshots import take_snapshot
    from mtrank.tools.tasks import inside

    with inside(arguments.dir):
        path = take_snapshot(arguments.label, arguments.note)
    command = shlex.join(["mtrank", "run", str(arguments.dir)])
    print(f"Recorded {arguments.dir / path}. Let the pages name this version with: {command}")
