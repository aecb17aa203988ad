"""Rank line-aligned files, with intervals and paired tests. The first is the baseline."""

import json
import sys
from argparse import ArgumentParser, Namespace

from mtrank.commands import print_table, score
from mtrank.problems import count, printable


def add_arguments(parser: ArgumentParser) -> None:
    score.add_file_arguments(parser)


def run(arguments: Namespace) -> None:
    from mtrank.render.display import fixed, interval, rank_range
    from mtrank.tools.loose import compare

    corpus, results, config = score.score_files(arguments)
    found = compare(corpus, results, config)
    several = len(results) > 1
    rows = [["file", "place", "range", *["autorank"] * several]]
    rows[0] += [word for metric in results for word in (metric.id, "95% interval", "p")]
    for row in found.ranking.standings:
        cells = [
            printable(row.system),
            str(row.place),
            rank_range(row.certainty) if row.certainty else "",
        ]
        cells += [fixed(row.autorank)] * several
        for metric in results:
            ends, p = row.by_metric[metric.id].interval, found.p_values[row.system][metric.id]
            cells.append(fixed(row.scores[metric.id], metric.decimals + 1))
            cells += [interval(ends, metric.decimals) if ends else "", f"{p:.3f}" if p else ""]
        rows.append(cells)
    if arguments.json:
        print(json.dumps(found.rows(), indent=2))
    else:
        print_table(rows)
    if resampling := found.ranking.resampling:
        baseline = printable(next(iter(corpus.translations)))
        print(
            f"From resamples of {count(resampling.count, resampling.unit)}. A range has the places "
            f"that two-sided tests at 5% leave open.\np is against {baseline}, as in sacreBLEU: "
            "in effect one-sided, so double it for a two-sided test.",
            file=sys.stderr,
        )
    else:
        print("There are no intervals or tests: one segment cannot be resampled.", file=sys.stderr)
    for scores in results.values():
        print(scores.signature, file=sys.stderr)
