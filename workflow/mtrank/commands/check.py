"""Validate a submission. It needs only the task's sources."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import add_set_option
from mtrank.files.layout import CONFIG
from mtrank.problems import count, print_report, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="text, JSON Lines or XML")
    parser.add_argument(
        "--task", type=Path, default=Path(), metavar="DIR", help="default: this folder"
    )
    parser.add_argument("--pair", help="such as en-de; needed where the file does not say")
    add_set_option(parser, "the only one")


def run(arguments: Namespace) -> None:
    from mtrank.collect.candidate import read_candidate
    from mtrank.config.collect import IntakeSettings
    from mtrank.config.task import load_config
    from mtrank.model.board import Board

    # A participant may have the sources and nothing else.
    path = arguments.task / CONFIG
    config = load_config(path) if path.exists() else IntakeSettings()
    candidate = read_candidate(
        arguments.file, arguments.task, config, arguments.pair, arguments.set
    )
    print_report(candidate.warnings)
    for submission in candidate.submissions:
        size = count(len(submission.translations), "segment")
        board = Board(submission.pair, candidate.test_set)
        print(printable(f"{board.id}: '{submission.system}' would be accepted ({size})."))
