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
    for plan in collected.plan.boards:
        if plan.metrics.notice:
            print(f"{plan.board.id}: {plan.metrics.notice}", file=sys.stderr)
    if problems:
        print(f"\nA run would stop here:\n{format_report(problems)}", file=sys.stderr)
