"""Line-aligned files that belong to no task, for `mtrank score`."""

import sys
from pathlib import Path

from mtrank.collect import plaintext
from mtrank.corpus import Corpus
from mtrank.problems import MtrankError, Problem, gather, stop_on_errors
from mtrank.textfiles import read_lines, without_trailing_blanks


def read_corpus(
    pair: str, source: Path | None, references: list[str], hypotheses: list[str]
) -> Corpus:
    if not source and not references:
        raise MtrankError(Problem("usage", "Give a reference (-r), the source (-s), or both."))
    problems: list[Problem] = []
    if source:
        testset = plaintext.read_testset(pair, source, {}, None, problems)
    else:
        # A reference stands in for the source, but its last segments may be empty.
        needed = len(without_trailing_blanks(read_lines(Path(hypotheses[0]))))
        testset = plaintext.read_testset(pair, Path(references[0]), {}, None, problems, needed)
    texts = {}
    for path in [*references, *hypotheses]:
        with gather(problems):
            texts[path] = plaintext.read_aligned(Path(path), testset)
    stop_on_errors(problems)
    if testset.canary:
        print("The first line is a canary, and is not scored.", file=sys.stderr)
    return Corpus(
        pair,
        sources=testset.sources if source else None,
        references={path: texts[path] for path in references},
        translations={path: texts[path] for path in hypotheses},
    )
