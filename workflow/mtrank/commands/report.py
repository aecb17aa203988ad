"""Write a private page for each team, to be sent before the results are published."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.problems import count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")


def run(arguments: Namespace) -> None:
    from mtrank.files.layout import REPORTS
    from mtrank.tools.reports.pages import write_reports
    from mtrank.tools.tasks import inside

    with inside(arguments.dir):
        written = write_reports()
    print(f"{count(written, 'report')} in {arguments.dir / REPORTS}. Send each team only its own.")
