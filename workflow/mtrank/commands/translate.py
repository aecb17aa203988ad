"""Collect one of the organizers' baselines from an LLM."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import add_set_option


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM", help="a name under 'baselines' in the config")
    parser.add_argument("--task", type=Path, default=Path(), metavar="DIR")
    parser.add_argument("--pair", action="append", default=[], help="default: every pair")
    add_set_option(parser, "the only one")
    parser.add_argument("--overwrite", action="store_true", help="replace its earlier submission")


def run(arguments: Namespace) -> None:
    from mtrank.tools.baselines import collect_baseline
    from mtrank.tools.tasks import inside

    with inside(arguments.task) as config:
        for line in collect_baseline(
            config, arguments.system, arguments.pair, arguments.overwrite, arguments.set
        ):
            print(line)
