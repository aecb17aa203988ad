"""Show what a run would score, and what the judges would cost."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrank.commands import print_table
from mtrank.problems import Problem, format_report

if TYPE_CHECKING:
    from mtrank.config.task import Config
    from mtrank.metrics.base import Metric
    from mtrank.model.corpus import Corpus
    from mtrank.model.plan import Plan

_SHARES = (1, 0.5, 0.25, 0.125, 0.1)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    parser.add_argument("--configfile", type=Path, metavar="FILE", help="as for a run")


def run(arguments: Namespace) -> None:
    from mtrank.collect.stage import collect
    from mtrank.files import layout
    from mtrank.files.yamlfiles import read_yaml
    from mtrank.llm.budget import dollars
    from mtrank.metrics.base import Family
    from mtrank.scoring.preflight import survey
    from mtrank.scoring.stage import variants
    from mtrank.tools.tasks import inside

    problems: list[Problem] = []
    overrides = read_yaml(arguments.configfile) if arguments.configfile else {}
    with inside(arguments.dir, overrides) as config:
        collected = collect(config, layout.DATA)
        work = {
            metric: [collected.corpora[plan.board] for plan in boards]
            for name in config.active_metrics()
            for metric, boards in variants(config, collected.plan, name).items()
        }
        estimates = survey(work, config.cache.expanduser(), config.budget_usd, problems)
        # Judges are what is worth sampling. A task that has none waits for its models.
        judges = [metric for metric in estimates if metric.family is Family.JUDGE]
        costly = {m: work[m] for m in judges or [m for m in estimates if m.is_costly]}
        shares = _shares(config, collected.plan, costly) if costly else []

    rows = [["metric", "segments", "uncached", "calls", "tokens", "dollars", "hours"]]
    for name in config.active_metrics():
        for metric in (own := [metric for metric in work if metric.id == name]):
            found = estimates.get(metric)
            cells = [
                f"{sum(c.size for c in work[metric]):,}",
                f"{found.segments:,}" if found else "?",
            ]
            if found and found.calls:
                cells += [f"{found.calls:,}", f"{found.tokens:,}", dollars(found.usd)]
                cells.append(f"{found.hours:.2f}")
            rows.append([f"{name} ({work[metric][0].board.id}…)" if own[1:] else name, *cells])
        if not own and any(name in plan.imported for plan in collected.plan.boards):
            rows.append([name, "imported"])
    print_table([row + [""] * (len(rows[0]) - len(row)) for row in rows])
    problems += collected.stale
    total = sum(estimate.usd for estimate in estimates.values())
    print(f"\nEstimated cost: {dollars(total)}. Budget: {dollars(config.budget_usd)}.")
    if shares:
        print(f"\nWith 'sample' for {', '.join(dict.fromkeys(m.id for m in costly))}:")
        print_table(shares)
    for plan in collected.plan.boards:
        if plan.metrics.notice:
            print(f"{plan.board.id}: {plan.metrics.notice}", file=sys.stderr)
    if problems:
        print(f"\nA run would stop here:\n{format_report(problems)}", file=sys.stderr)


def _shares(config: Config, plan: Plan, work: dict[Metric, list[Corpus]]) -> list[list[str]]:
    """Tabulate what these metrics would take, and how the intervals would widen, by share."""
    from statistics import fmean

    from mtrank.llm.budget import dollars
    from mtrank.scoring.shares import expected_widening, work_at

    ids, boards = {m.id for m in work}, {c.board for own in work.values() for c in own}
    designs = [
        (own.segments, {n: config.at(own.board).weights.get(n, 1) for n in own.metrics.ranked})
        for own in plan.boards
        if own.board in boards
    ]
    rows = [["share", "uncached", "dollars", "hours", "expected widening"]]
    for share in _SHARES:
        found = work_at(share, work, config.cache.expanduser())
        wider = fmean(expected_widening(share, *design, ids) for design in designs)
        hours = f"{found.hours:.2f}" if found.hours else ""
        rows.append(
            [f"{share:g}", f"{found.segments:,}", dollars(found.usd), hours, f"{wider - 1:+.0%}"]
        )
    return rows
