"""Show where a submission would rank. It changes no results."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from mtrank.commands import add_arrival_options, labelling_of, print_table
from mtrank.problems import print_report, printable

if TYPE_CHECKING:
    from mtrank.model.ranking import Standing
    from mtrank.tools.preview import Preview

_NEIGHBOURS = 2


def add_arguments(parser: ArgumentParser) -> None:
    add_arrival_options(parser)
    parser.add_argument(
        "-m",
        "--metric",
        action="append",
        metavar="ID",
        help="rank by this metric in place of the task's; repeat it for several",
    )


def run(arguments: Namespace) -> None:
    from mtrank.tools.preview import preview

    previews, warnings = preview(
        arguments.paths, labelling_of(arguments), arguments.task, arguments.metric
    )
    print_report(warnings)
    for index, found in enumerate(previews):
        print(end="\n" if index else "")
        _show(found)


def _show(found: Preview) -> None:
    standings = found.ranking.standings
    at = [standing.system for standing in standings].index(found.system)
    own = standings[at]
    summary = f"'{own.system}' would rank {own.place} of {len(standings)}"
    if own.certainty:
        summary += f" (rank range {own.certainty.rank_low}–{own.certainty.rank_high})"
    summary += ", in place of its earlier version." if found.replaces else "."
    if found.has_teams:
        summary += " It counts here as a primary run, beside any other of its team."
    print(printable(f"{found.ranking.plan.board.id}: {summary}"))
    labels = [m.label + " (est.)" * (m.id in found.ranking.samples) for m in found.metrics]
    rows = [["  System", "Rank", "AutoRank", *labels, "Gap"]]
    for other in standings[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]:
        rows.append(
            [
                f"{'>' if other is own else ' '} {printable(other.info.display_name)}",
                str(other.place),
                f"{other.autorank:.1f}",
                *(f"{other.scores[metric.id]:.{metric.decimals}f}" for metric in found.metrics),
                "" if other is own else _gap(own, other),
            ]
        )
    print_table(rows)


def _gap(own: Standing, other: Standing) -> str:
    if not own.certainty or not other.certainty:
        return "not tested"
    if own.system in other.certainty.beats:
        return "significantly better"
    return "significantly worse" if other.system in own.certainty.beats else "not significant"
