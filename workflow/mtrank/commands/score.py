"""Score line-aligned files, with no task folder."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mtrank.commands import add_set_option, print_table
from mtrank.problems import MtrankError, Problem, print_report, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("hypotheses", nargs="*", metavar="HYP", help="a system's translations")
    parser.add_argument(
        "-m",
        "--metric",
        action="append",
        required=True,
        metavar="ID",
        help="such as chrf++ or bleu; repeat it for several",
    )
    parser.add_argument("--pair", required=True, help="such as en-de")
    parser.add_argument("-s", "--source", type=Path, metavar="SRC")
    parser.add_argument(
        "-r",
        "--reference",
        action="append",
        nargs="+",
        default=[],
        metavar="REF",
        help="a reference; for several, repeat it, or list them and close the list with --",
    )
    parser.add_argument(
        "--task", type=Path, metavar="DIR", help="use its metrics, cache and budget"
    )
    add_set_option(parser, "none; with --task, its options for the metrics apply")
    parser.add_argument("--budget-usd", type=float, metavar="USD", help="the most to pay judges")
    parser.add_argument(
        "--unicode",
        choices=["match", "keep"],
        help="match (default) converts a file that is in another form than the references",
    )
    parser.add_argument("--json", action="store_true", help="print {file: {metric: score}}")


def run(arguments: Namespace) -> None:
    from mtrank.collect.loose import read_corpus, review
    from mtrank.languages import find_pair
    from mtrank.scoring.standalone import score_corpus
    from mtrank.tools.tasks import settings_of

    references, hypotheses = _split_files(arguments.reference, arguments.hypotheses)
    corpus = read_corpus(find_pair(arguments.pair), arguments.source, references, hypotheses)
    with settings_of(arguments.task, arguments.set) as config:
        corpus, warnings = review(corpus, arguments.unicode or getattr(config, "unicode", "match"))
        print_report(warnings)
        results = score_corpus(arguments.metric, corpus, config, arguments.budget_usd)
    by_file = {
        file: {metric.id: scores.by_system[file] for metric, scores in results.items()}
        for file in hypotheses
    }
    if arguments.json:
        print(json.dumps(by_file, indent=2))
    else:
        rows = [
            [printable(file), *(f"{row[m.id]:.{m.decimals + 1}f}" for m in results)]
            for file, row in by_file.items()
        ]
        print_table([["file", *(metric.id for metric in results)], *rows])
    for scores in results.values():
        print(scores.signature, file=sys.stderr)


def _split_files(lists: list[list[str]], hypotheses: list[str]) -> tuple[list[str], list[str]]:
    """Tell references from hypotheses: in `-r REF HYP...`, the option takes one file."""
    if not hypotheses and lists:
        *earlier, (reference, *hypotheses) = lists
        lists = [*earlier, [reference]]
    if not hypotheses:
        raise MtrankError(Problem("usage", "Name at least one file of translations."))
    return [path for paths in lists for path in paths], hypotheses
