"""Make a task folder from a public release."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import announce_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("release", choices=["wmt24", "wmt25"])
    parser.add_argument("dir", type=Path, metavar="DIR")
    parser.add_argument(
        "--source",
        type=Path,
        metavar="PATH",
        help="a local copy to use in place of the download: a folder or an archive",
    )


def run(arguments: Namespace) -> None:
    from mtrank.tools.releases.importer import import_release

    for note in import_release(arguments.release, arguments.dir, arguments.source):
        print(note, file=sys.stderr)
    announce_task(arguments.dir)
