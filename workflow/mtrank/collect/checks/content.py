"""Warnings about well-formed submissions: what was repaired, and what looks wrong."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from mtrank.collect.checks.findings import Finding, lengths_of, share
from mtrank.collect.checks.plainness import check_plainness
from mtrank.collect.checks.samples import Sample
from mtrank.collect.formats.inputs import Submission, Testset
from mtrank.problems import Problem, some
from mtrank.runtime.progress import progress

_COPIED_SHARE = 0.5
# Strong systems, too, drop the odd segment or add a remark to it.
_EMPTY_SHARE, _TOO_LONG_SHARE = 0.003, 0.01
_RUNAWAY_FACTOR, _RUNAWAY_EXCESS = 3, 200  # times the usual length, and characters on top of that
_LOOP_COMPRESSION = 0.25
_NEAR_COPY_SIMILARITY, _NEAR_COPY_SHARE, _NEAR_COPIES = 0.9, 0.4, 8
_CLOSE_ENOUGH = 0.4  # a mean similarity that text in another language does not reach


def check_content(
    submissions: list[Submission], testsets: Mapping[str, Testset], every_slip: bool = False
) -> list[Problem]:
    """Warn of what looks wrong. `every_slip` reports single segments too, to be mended."""
    samples = {pair: Sample.of(testset) for pair, testset in testsets.items()}
    twins = defaultdict(list)
    for submission in submissions:
        twins[tuple(submission.translations)].append(submission)
    problems = []
    for submission in progress(submissions, "Checking content"):
        testset, sample = testsets[submission.pair], samples[submission.pair]
        findings = [
            *_realigned(submission, testset),
            *_empty(submission, testset, 0 if every_slip else _EMPTY_SHARE),
            *(list(_copied_source(submission, testset)) or _wrong_language(submission, sample)),
            *_runaway(submission, sample, 0 if every_slip else _TOO_LONG_SHARE),
            *sample.order.check(submission.translations, submission.lines),
            *check_plainness(
                submission.translations,
                testset.sources * testset.has_sources,
                [*testset.references.values()],
                sample.positions,
            ),
            *_duplicates(submission, twins[tuple(submission.translations)]),
            *_resemblances(submission, samples),
        ]
        for code, cause, cure, segment in findings:
            line = None if segment is None else submission.lines[segment]
            where = (submission.file, line, submission.pair, submission.system)
            shown = sample.positions[0] if segment is None else segment
            problems.append(Problem(code, cause, cure, *where, severity="warning", segment=shown))
    return problems


def _realigned(submission: Submission, testset: Testset) -> Iterator[Finding]:
    if submission.realigned:
        part = share(len(submission.realigned), len(testset.documents), "document")
        cause = f"{part} realigned, for having the wrong number of segments."
        yield Finding("realigned", cause, "No text was lost or moved.", submission.realigned[0])


def _empty(submission: Submission, testset: Testset, tolerated: float) -> Iterator[Finding]:
    empty = [at for at, text in enumerate(submission.translations) if not text or text.isspace()]
    if len(empty) > tolerated * len(testset.sources):
        cause = f"{share(len(empty), len(testset.sources), 'translation')} empty."
        yield Finding("empty", cause, "An empty translation is scored like any other.", empty[0])


def _copied_source(submission: Submission, testset: Testset) -> Iterator[Finding]:
    if not testset.has_sources:
        return
    pairs = zip(testset.sources, submission.translations, strict=True)
    copied = sum(source.strip() == text.strip() != "" for source, text in pairs)
    if copied > _COPIED_SHARE * len(testset.sources):
        cause = f"This is the source text: {copied:,} of {len(testset.sources):,} segments match."
        yield Finding("copied-source", cause, "Send the translations.")


def _wrong_language(submission: Submission, sample: Sample) -> Iterator[Finding]:
    texts = sample.take(submission.translations)
    if cause := sample.expectation.other_language(texts):
        yield Finding("wrong-language", cause, "Check the file and the target language.")
    if cause := sample.expectation.other_script(texts):
        yield Finding("wrong-script", cause, "Check the file and the target script.")


def _runaway(submission: Submission, sample: Sample, tolerated: float) -> Iterator[Finding]:
    source, target = sample.source_lengths, lengths_of(submission.translations)
    usual = target if sample.reference_lengths is None else sample.reference_lengths
    ratios = ((usual + 1) / (source + 1))[usual > 0]
    expected = source * max(np.median(ratios) if len(ratios) else 0, 0.3)
    found = defaultdict(list)
    for index in np.flatnonzero(target > _RUNAWAY_FACTOR * expected + _RUNAWAY_EXCESS).tolist():
        text = submission.translations[index].encode()
        found[len(zlib.compress(text)) < _LOOP_COMPRESSION * len(text)].append(index)
    for is_loop, indices in sorted(found.items()):
        part = share(len(indices), len(source), "translation")
        if is_loop:
            yield Finding(
                "repetition", f"{part} stuck in a loop.", "Check how decoding ends.", indices[0]
            )
        elif len(indices) > tolerated * len(source):
            yield Finding(
                "too-long", f"{part} far too long.", "Look for added remarks.", indices[0]
            )


def _duplicates(submission: Submission, twins: list[Submission]) -> Iterator[Finding]:
    if len(twins) == 1 or not any(map(str.strip, submission.translations)):
        return
    others = [twin for twin in twins if twin is not submission]
    if pairs := sorted({twin.pair for twin in others} - {submission.pair}):
        cause = f"It is identical to a submission for {some(pairs)}."
        yield Finding("other-pair", cause, "One of the two is another pair's file.")
    if systems := [f"'{twin.system}'" for twin in others if twin.pair == submission.pair]:
        yield Finding("duplicate", f"It is a duplicate of {some(systems)}.", "")


def _resemblances(submission: Submission, samples: Mapping[str, Sample]) -> Iterator[Finding]:
    own = samples[submission.pair]
    if not own.references:
        return
    grams = own.trigrams(submission.translations)
    similarities, size = own.similarities(grams), len(own.positions)
    copies = np.count_nonzero(similarities >= _NEAR_COPY_SIMILARITY)
    if copies >= max(_NEAR_COPIES, _NEAR_COPY_SHARE * size):
        cause = f"{share(int(copies), size, 'sampled segment')} all but equal to a reference."
        yield Finding("near-reference", cause, "Check whether the system had seen the references.")
    if similarities.mean() > _CLOSE_ENOUGH:
        return
    closeness = {
        pair: sample.similarities(grams).mean()
        for pair, sample in samples.items()
        if sample.positions == own.positions and sample.references
    }
    likeliest = max(closeness, key=closeness.__getitem__)
    if closeness[likeliest] > max(0.2, 1.5 * similarities.mean()):
        cause = f"It is much closer to the references of {likeliest} than to this pair's."
        yield Finding("other-pair", cause, "Is it another pair's file?")
