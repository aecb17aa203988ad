"""Compare a metric's scores with a task's imported ones, on a sample."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import add_set_option, print_table
from mtrank.problems import MtrankError, Problem


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dir", type=Path, metavar="DIR", help="such as an imported WMT25")
    parser.add_argument("-m", "--metric", required=True, metavar="ID")
    parser.add_argument("--sample", type=int, default=10, help="segments a pair (default: 10)")
    parser.add_argument("--pair", action="append", default=[], help="default: every pair")
    add_set_option(parser, "all")
    parser.add_argument(
        "--tolerance", type=float, default=1e-3, help="for the median difference (default: 0.001)"
    )


def run(arguments: Namespace) -> None:
    import numpy as np

    from mtrank.tools.tasks import inside
    from mtrank.tools.verify import differences

    with inside(arguments.dir) as config:
        by_pair = differences(
            config, arguments.metric, arguments.pair, max(arguments.sample, 1), arguments.set
        )
    rows = [
        [pair, str(len(gaps)), *(f"{gap:.6f}" for gap in np.percentile(gaps, [50, 100]))]
        for pair, gaps in by_pair.items()
    ]
    print_table([["pair", "segments", "median difference", "largest"], *rows])
    limit = arguments.tolerance
    if failed := [pair for pair, gaps in by_pair.items() if not np.median(gaps) <= limit]:
        raise MtrankError(Problem("scores-differ", f"The scores differ in {', '.join(failed)}."))
