"""Score line-aligned files, with no task folder."""

from __future__ import annotations

import json
import math
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrank.commands import add_set_option, print_table
from mtrank.problems import MtrankError, Problem, print_report, printable

if TYPE_CHECKING:
    from mtrank.config.task import Config
    from mtrank.metrics.base import Metric
    from mtrank.model.corpus import Corpus
    from mtrank.model.scores import Scores


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--by-segment", action="store_true", help="print a row for each segment")


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "hypotheses", nargs="*", metavar="HYP", help="a system's translations; - for standard input"
    )
    parser.add_argument(
        "-m",
        "--metric",
        action="append",
        required=True,
        metavar="ID",
        help="such as corpus-chrf++, or with options bleu:tokenize=intl,lowercase; repeatable",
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
        "--documents",
        type=Path,
        metavar="FILE",
        help="a domain, a tab and a document for each line",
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
    parser.add_argument("--json", action="store_true", help="print JSON, by file and metric")


def score_files(arguments: Namespace) -> tuple[Corpus, dict[Metric, Scores], Config | None]:
    from mtrank.collect.loose import read_corpus, review
    from mtrank.languages import find_pair
    from mtrank.scoring.standalone import score_corpus
    from mtrank.tools.loose import with_options
    from mtrank.tools.tasks import settings_of

    references, hypotheses = _split_files(arguments.reference, arguments.hypotheses)
    pair = find_pair(arguments.pair)
    corpus = read_corpus(pair, arguments.source, references, hypotheses, arguments.documents)
    with settings_of(arguments.task, arguments.set) as own:
        names, config = with_options(arguments.metric, own)
        corpus, warnings = review(corpus, arguments.unicode or getattr(config, "unicode", "match"))
        print_report(warnings)
        return corpus, score_corpus(names, corpus, config, arguments.budget_usd), config


def run(arguments: Namespace) -> None:
    corpus, results, _ = score_files(arguments)
    if arguments.by_segment:
        _print_segments(corpus, results, arguments.json)
        return
    by_file = {
        file: {metric.id: scores.by_system[file] for metric, scores in results.items()}
        for file in corpus.translations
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


def _print_segments(corpus: Corpus, results: dict[Metric, Scores], as_json: bool) -> None:
    """Print TSV or JSON. A segment's number is its line, and one with no score has none."""
    from mtrank.files.tsv import as_text, table_bytes
    from mtrank.scoring.standalone import by_segment

    files, columns = list(corpus.translations), by_segment(results, list(corpus.translations))
    by_file = {
        file: {
            name: [None if math.isnan(score) else score for score in values[at].tolist()]
            for name, (values, _) in columns.items()
        }
        for at, file in enumerate(files)
    }
    rows = [
        [as_text(file) if file != "-" else file, number, *row]
        for file, own in by_file.items()
        for number, row in enumerate(zip(*own.values(), strict=True), 1 + bool(corpus.canary))
    ]
    text = table_bytes(["file", "segment", *columns], rows).decode()
    print(json.dumps(by_file) if as_json else text.removesuffix("\n"))
    for _, signature in columns.values():
        print(signature, file=sys.stderr)


def _split_files(lists: list[list[str]], hypotheses: list[str]) -> tuple[list[str], list[str]]:
    """Tell references from hypotheses: in `-r REF HYP...`, the option takes one file."""
    if not hypotheses and lists:
        *earlier, (reference, *hypotheses) = lists
        lists = [*earlier, [reference]]
        if hypotheses[1:] and not earlier:
            note = f"{printable(reference)} is the one reference. For several, repeat -r."
            print(note, file=sys.stderr)
    if not hypotheses:
        raise MtrankError(
            Problem("usage", "Name at least one file of translations, or - for a pipe.")
        )
    return [path for paths in lists for path in paths], hypotheses
