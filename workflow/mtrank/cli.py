"""The `mtrank` command. Each module in mtrank.commands is one of its subcommands."""

import argparse
import pkgutil
import sys
from importlib import import_module

from mtrank import commands
from mtrank.problems import MtrankError, explaining_os_errors
from mtrank.runtime.package import VERSION
from mtrank.runtime.process import set_up_process


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["run"] and not {"-h", "--help"} & set(argv):
        argv = ["run", "--", *argv[1:]]  # the options are Snakemake's
    arguments = _parser().parse_args(argv)
    set_up_process()
    try:
        with explaining_os_errors():
            arguments.command(arguments)
    except MtrankError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mtrank", description="Rank machine-translation systems with WMT's AutoRank."
    )
    parser.add_argument("--version", action="version", version=f"mtrank {VERSION}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        name = found.name.removesuffix("_")
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(command=module.run)
    return parser
