"""Line-aligned files that belong to no task, for `mtrank score`."""

import sys
from functools import cache
from pathlib import Path

from mtrank.collect.formats import plaintext
from mtrank.files.textfiles import read_lines, without_trailing_blanks
from mtrank.model.corpus import Corpus
from mtrank.problems import MtrankError, Problem, gather, stop_on_errors


def read_corpus(
    pair: str, source: Path | None, references: list[str], hypotheses: list[str]
) -> Corpus:
    if not source and not references:
        raise MtrankError(Problem("usage", "Give a reference (-r), the source (-s), or both."))
    read = cache(read_lines)  # a pipe can be read only once
    first = source or Path(references[0])
    # A reference stands in for the source, but its last segments may be empty.
    needed = 0 if source else len(without_trailing_blanks(read(Path(hypotheses[0]))))
    testset = plaintext.bare_testset(pair, first, without_trailing_blanks(read(first), needed))
    problems: list[Problem] = []
    texts = {}
    for name in [*references, *hypotheses]:
        with gather(problems):
            texts[name], _ = plaintext.align(read(Path(name)), Path(name), testset)
    stop_on_errors(problems)
    if testset.canary:
        print("The first line is a canary, and is not scored.", file=sys.stderr)
    return Corpus.loose(
        pair,
        sources=testset.sources if source else None,
        references={path: texts[path] for path in references},
        translations={path: texts[path] for path in hypotheses},
    )
