"""Take files, folders and archives into a task, and print a receipt for each team."""

from __future__ import annotations

import signal
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import TYPE_CHECKING

from mtrank.commands import add_arrival_options, labelling_of
from mtrank.problems import MtrankError, Problem, count

if TYPE_CHECKING:
    from mtrank.tools.inbox.placement import Placement


def add_arguments(parser: ArgumentParser) -> None:
    add_arrival_options(parser)
    parser.add_argument(
        "--as",
        metavar="KIND",
        help="submission (default), source, reference, or documents for their list",
    )
    parser.add_argument("--primary", metavar="yes|no", help="no makes it a contrastive run")
    parser.add_argument("--from", metavar="SENDER", help="for the ledger; default: the team")
    parser.add_argument(
        "--take", metavar="PATH", help="for each match of the pattern, add this file in its place"
    )
    parser.add_argument(
        "--received", metavar="TIME", help="when it came, as 2027-03-01T18:00+01:00; default: now"
    )
    parser.add_argument(
        "--admit", default="", metavar="REASON", help="waive the deadline and the limit on runs"
    )
    parser.add_argument("-n", "--dry-run", action="store_true", help="change nothing")


def run(arguments: Namespace) -> None:
    from datetime import UTC, datetime

    from mtrank.config.inbox import parse_time
    from mtrank.tools.inbox.intake import Terms, add

    try:
        time = parse_time(arguments.received or datetime.now(UTC))
    except ValueError as error:
        raise MtrankError(Problem("usage", f"--received: {error}")) from None
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it is undone
    try:
        terms = Terms(time, arguments.admit, arguments.dry_run)
        placements = add(arguments.paths, labelling_of(arguments), arguments.task, terms)
    finally:
        signal.signal(signal.SIGTERM, previous)
    show(placements, arguments.dry_run)


def show(placements: list[Placement], is_dry_run: bool) -> None:
    """Print the receipts, and then what is for the organizer alone."""
    from mtrank.tools.inbox.receipt import receipts

    print("\n\n".join(receipts(placements, is_dry_run)))
    outcomes = Counter(each.entry.outcome for each in placements)
    said = (
        f"{count(len(placements), 'file')}: {', '.join(f'{n} {o}' for o, n in outcomes.items())}."
    )
    if is_dry_run:
        said += " This was a dry run, and nothing has changed."
    elif outcomes["replaced"]:
        said += " 'mtrank restore NUMBER' brings an earlier file back."
    if outcomes["refused"]:
        raise MtrankError(Problem("refused", said))
    print(said, file=sys.stderr)
