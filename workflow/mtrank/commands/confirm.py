"""State that the imported scores are still right, although their texts have changed."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.problems import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")


def run(arguments: Namespace) -> None:
    from mtrank.collect.stage import collect
    from mtrank.files import layout
    from mtrank.tools.freshness import last_overrides
    from mtrank.tools.tasks import inside, require_task

    require_task(arguments.dir)
    with inside(arguments.dir, last_overrides(arguments.dir)) as config:
        collected = collect(config, layout.DATA)
        collected.history.save()
    for found in collected.stale:
        print(printable(f"{found.pair}: {found.cause} They now count for the present text."))
    if not collected.stale:
        print("No imported scores needed confirming.")
