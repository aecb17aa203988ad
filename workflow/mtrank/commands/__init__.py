"""The subcommands: each has `add_arguments` and `run`, and imports its work inside `run`."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrank.problems import require

if TYPE_CHECKING:
    from mtrank.collect.arrivals import Labelling


def add_arrival_options(parser: ArgumentParser) -> None:
    """Add the arguments that say which files are meant, and what they are."""
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a file, a folder, a zip or a tar")
    add("--task", type=Path, default=Path(), metavar="DIR", help="default: this folder")
    add("--pair", action="append", help="such as en-de; needed where the file does not say")
    add("--set", action="append", metavar="NAME", help="the test set; default: the only one")
    add("--system", metavar="NAME", help="or the reference's name; default: from the file's")
    add("--team", metavar="NAME")
    add("--field", metavar="KEY", help="the JSON key or the column that holds the text")
    add(
        "--pattern",
        default="",
        help="the files to take, below PATH, with wildcards as in Snakemake: '{system}/{pair}.txt'."
        " A wildcard that is named like an option fills it, and any option may use one",
    )
    add("--rename", action="append", default=[], metavar="OLD=NEW", help="a wildcard's value")


def labelling_of(arguments: Namespace) -> Labelling:
    from mtrank.collect.arrivals import LABELS, Labelling

    given = {key: value for key in LABELS if (value := getattr(arguments, key, None))}
    require(all("=" in own for own in arguments.rename), "Write it as --rename OLD=NEW.")
    return Labelling(
        {key: own if isinstance(own, list) else [own] for key, own in given.items()},
        arguments.pattern,
        dict(own.split("=", 1) for own in arguments.rename),
    )


def add_set_option(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--set", metavar="NAME", help=f"the test set; default: {default}")


def announce_task(task: Path) -> None:
    print(f"The task is ready. Rank it with: mtrank run {shlex.quote(str(task))}")


def print_table(rows: list[list[str]]) -> None:
    """Print a table, with the first column to the left and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")
