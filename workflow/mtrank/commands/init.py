"""Start a task folder from the demo."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import announce_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", type=Path, metavar="DIR")


def run(arguments: Namespace) -> None:
    from mtrank.tools.tasks import copy_demo

    copy_demo(arguments.dir)
    announce_task(arguments.dir)
