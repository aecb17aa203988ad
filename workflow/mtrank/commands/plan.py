"""Show what a run would score, and what the judges would cost."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import print_table
from mtrank.problems import Problem, format_report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=Path, default=Path(), metavar="DIR")
    parser.add_argument("--configfile", type=Path, metavar="FILE", help="as for a run")


def run(arguments: Namespace) -> None:
    from mtrank.collect.stage import collect
    from mtrank.files import layout
    from mtrank.files.yamlfiles import read_yaml
    from mtrank.llm.budget import dollars
    from mtrank.scoring.preflight import survey
    from mtrank.tools.tasks import inside

    problems: list[Problem] = []
    overrides = read_yaml(arguments.configfile) if arguments.configfile else {}
    with inside(arguments.dir, overrides) as config:
        collected = collect(config, layout.DATA)
        work = {
            metric: [collected.corpora[plan.board] for plan in boards]
            for name, metric in config.active_metrics().items()
            if (boards := collected.plan.boards_to_compute(name))
        }
        estimates = survey(work, config.cache.expanduser(), config.budget_usd, problems)

    rows = [["metric", "segments", "uncached", "calls", "tokens", "dollars", "hours"]]
    for metric in config.active_metrics().values():
        if metric in work:
            found = estimates.get(metric)
            cells = [
                f"{sum(c.size for c in work[metric]):,}",
                f"{found.segments:,}" if found else "?",
            ]
            if found and found.calls:
                cells += [f"{found.calls:,}", f"{found.tokens:,}", dollars(found.usd)]
                cells.append(f"{found.hours:.2f}")
            rows.append([metric.id, *cells])
        elif any(metric.id in plan.imported for plan in collected.plan.boards):
            rows.append([metric.id, "imported"])
    print_table([row + [""] * (len(rows[0]) - len(row)) for row in rows])
    problems += collected.stale
    total = sum(estimate.usd for estimate in estimates.values())
    print(f"\nEstimated cost: {dollars(total)}. Budget: {dollars(config.budget_usd)}.")
    for plan in collected.plan.boards:
        if plan.metrics.notice:
            print(f"{plan.board.id}: {plan.metrics.notice}", file=sys.stderr)
    if problems:
        print(f"\nA run would stop here:\n{format_report(problems)}", file=sys.stderr)
