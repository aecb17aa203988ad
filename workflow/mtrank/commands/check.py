"""Validate submissions. It needs only the task's sources."""

from argparse import ArgumentParser, Namespace

from mtrank.commands import add_arrival_options, labelling_of
from mtrank.files.layout import CONFIG
from mtrank.problems import count, print_report, printable, stop_on_errors


def add_arguments(parser: ArgumentParser) -> None:
    add_arrival_options(parser)


def run(arguments: Namespace) -> None:
    from mtrank.collect.arrivals import arriving
    from mtrank.collect.candidate import read_candidates
    from mtrank.config.collect import IntakeSettings
    from mtrank.config.task import load_config
    from mtrank.model.board import Board

    # A participant may have the sources and nothing else.
    path = arguments.task / CONFIG
    config = load_config(path) if path.exists() else IntakeSettings()
    with arriving(arguments.paths, labelling_of(arguments)) as arrivals:
        candidates = read_candidates(arrivals, arguments.task, config)
    for found in candidates:
        print_report(found.arrival.named(found.warnings))
        for submission in found.submissions:
            size = count(len(submission.translations), "segment")
            board = Board(submission.pair, found.test_set)
            print(printable(f"{board.id}: '{submission.system}' would be accepted ({size})."))
    stop_on_errors([fault for each in arrivals for fault in each.named(each.faults)])
