"""The subcommands: each has `add_arguments` and `run`, and imports its work inside `run`."""

import shlex
from argparse import ArgumentParser
from pathlib import Path


def add_set_option(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--set", metavar="NAME", help=f"the test set; default: {default}")


def announce_task(task: Path) -> None:
    print(f"The task is ready. Rank it with: mtrank run {shlex.quote(str(task))}")


def print_table(rows: list[list[str]]) -> None:
    """Print a table, with the first column to the left and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")
