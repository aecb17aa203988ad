"""Start a task folder: a copy of the demo, or an empty one."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import announce_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", type=Path, metavar="DIR")
    parser.add_argument("--empty", action="store_true", help="with a config, and no data")


def run(arguments: Namespace) -> None:
    from mtrank.tools.tasks import copy_demo, start_empty

    if arguments.empty:
        start_empty(arguments.dir)
        task = shlex.quote(str(arguments.dir))
        print(f"Add the test set with: mtrank add FILE --task {task} --as source --pair PAIR")
    else:
        copy_demo(arguments.dir)
        announce_task(arguments.dir)
