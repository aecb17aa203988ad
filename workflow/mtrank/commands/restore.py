"""Bring back an earlier file, by its number in received/ledger.tsv."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands.add import show


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("number", metavar="NUMBER")
    parser.add_argument(
        "--task", type=Path, default=Path(), metavar="DIR", help="default: this folder"
    )
    parser.add_argument("-n", "--dry-run", action="store_true", help="change nothing")


def run(arguments: Namespace) -> None:
    from mtrank.tools.inbox.intake import restore

    show(restore(arguments.number, arguments.task, arguments.dry_run), arguments.dry_run)
