"""Texts that belong to no task, for `mtrank score` and `mtrank.score`."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from mtrank.collect.checks.findings import sample_positions
from mtrank.collect.checks.order import OrderCheck
from mtrank.collect.checks.plainness import check_plainness
from mtrank.collect.checks.unicode import match_unicode
from mtrank.collect.formats import plaintext
from mtrank.files.textfiles import read_lines, without_trailing_blanks
from mtrank.model.corpus import Corpus
from mtrank.model.methods import Unicode
from mtrank.problems import MtrankError, Problem, count, gather, stop_on_errors


def read_corpus(
    pair: str,
    source: Path | None,
    references: list[str],
    hypotheses: list[str],
    documents: Path | None = None,
) -> Corpus:
    if not source and not references:
        raise MtrankError(Problem("usage", "Give a reference (-r), the source (-s), or both."))
    read = cache(read_lines)  # a pipe can be read only once
    first = source or Path(references[0])
    # A reference stands in for the source, but its last segments may be empty.
    others = [] if source else [*references[1:], hypotheses[0]]
    needed = max((len(without_trailing_blanks(read(Path(name)))) for name in others), default=0)
    testset = plaintext.bare_testset(pair, first, without_trailing_blanks(read(first), needed))
    problems: list[Problem] = []
    texts = {}
    for name in [*references, *hypotheses]:
        with gather(problems):
            texts[name], _ = plaintext.align(read(Path(name)), Path(name), testset)
            if all(line.startswith('{"') and line.endswith("}") for line in texts[name]):
                cause, cure = "This is JSON Lines.", "Unwrap it to one segment a line."
                raise MtrankError(Problem("not-plain-text", cause, cure, Path(name)))
            if name in references:
                plaintext.refuse_columns(texts[name], testset.sources if source else [], Path(name))
    stop_on_errors(problems)
    if testset.canary:
        print("The first line is a canary, and is not scored.", file=sys.stderr)
    corpus = Corpus.loose(
        pair,
        sources=testset.sources if source else None,
        references={path: texts[path] for path in references},
        translations={path: texts[path] for path in hypotheses},
    )
    segments = plaintext.read_documents(documents, testset) if documents else corpus.segments
    return replace(corpus, canary=testset.canary, segments=segments)


def review(corpus: Corpus, unicode: Unicode) -> tuple[Corpus, list[Problem]]:
    """Bring the translations into the references' Unicode form, and warn of what looks wrong."""
    corpus, warnings = match_unicode(corpus, unicode)
    sources, references = corpus.sources or [], list(corpus.references.values())
    if guide := sources or (references and references[0]):
        order, positions = OrderCheck(guide), sample_positions(guide)
        lines = [at + 1 + bool(corpus.canary) for at in range(len(guide))]
        warnings += [
            Problem(found.code, found.cause, found.cure, system=system)
            for system, texts in corpus.translations.items()
            for found in [
                *order.check(texts, lines),
                *check_plainness(texts, sources, references, positions),
            ]
        ]
    warnings = [replace(w, cause=f"{w.system}: {w.cause}", pair="") for w in warnings]
    for name, texts in corpus.references.items():
        with gather(warnings):
            plaintext.refuse_columns(texts, sources, Path(name))
    beside = zip(sources, corpus.references_at(), strict=False)
    if blank := sum(not (source.strip() or names) for source, names in beside):
        warnings.append(Problem("blank-source", f"Left out: {count(blank, 'blank source line')}."))
    if references and (bare := corpus.references_at().count(())):
        cause = f"Metrics that need a reference leave out {count(bare, 'segment')} with none."
        warnings.append(Problem("empty-reference", cause))
    return corpus, [warning.as_warning() for warning in warnings]
