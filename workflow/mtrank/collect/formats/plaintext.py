"""Line-aligned text: one segment a line, in the same order in every file."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from mtrank.collect.formats.inputs import CANARY, Submission, Testset
from mtrank.files import limits
from mtrank.files.textfiles import read_lines, without_trailing_blanks
from mtrank.model.segments import Segments
from mtrank.problems import MtrankError, Problem, count, gather, some

_SGML = re.compile(
    r"\s*<(?:\?xml|(?:ref|src|tst)set\b|mteval\b|dataset\b|doc [^>]*docid=|seg id=)", re.IGNORECASE
)


def read_testset(
    pair: str,
    source: Path | None,
    references: dict[str, Path],
    documents: Path | None,
    problems: list[Problem],
) -> Testset:
    """Read a pair's files. Faults outside the sources go to `problems`, and stop nothing."""
    if source:
        bare = bare_testset(pair, source, without_trailing_blanks(read_lines(source)))
    else:
        rows = zip_longest(*map(read_lines, references.values()), fillvalue="")
        lines = without_trailing_blanks([next(filter(str.strip, row), "") for row in rows])
        bare = replace(bare_testset(pair, min(references.values()), lines), has_sources=False)
    texts = {}
    for name, path in references.items():
        texts[name] = ["?"] * len(bare.sources)  # so that a faulty one is not also called absent
        with gather(problems, pair):
            texts[name] = _read_aligned(path, bare)
            refuse_columns(texts[name], bare.sources if source else [], path)
    segments = bare.segments
    if documents:
        with gather(problems, pair):
            segments = read_documents(documents, bare)
    return replace(bare, references=texts, segments=segments)


def bare_testset(pair: str, source: Path, lines: list[str]) -> Testset:
    _refuse_markup(lines, source)
    canary = lines[0] if lines and CANARY.search(lines[0]) else None
    first = 2 if canary else 1
    if not (sources := lines[first - 1 :]):
        raise MtrankError(Problem("empty-file", "It holds no segment.", "Add the text.", source))
    numbers, segments = list(range(first, len(lines) + 1)), Segments.unlabelled(len(sources))
    limits.check_segments(sources, source, numbers)
    return Testset(pair, source, sources, {}, segments, numbers, len(lines), canary)


def read_submission(
    system: str, path: Path, testset: Testset, others: Iterable[Testset]
) -> Submission:
    faults: list[Problem] = []
    translations: list[str] = []
    lines: list[int] = []
    with gather(faults, testset.pair, system):
        translations, lines = align(read_lines(path), path, testset, others)
    return Submission(testset.pair, system, path, translations, faults, lines)


def align(
    written: list[str], path: Path, testset: Testset, others: Iterable[Testset] = ()
) -> tuple[list[str], list[int]]:
    """Give the file's line for each scored segment, and its number."""
    _refuse_markup(written, path)
    forms = [(testset.line_count, testset.lines)]
    if testset.markup:  # WMT unwraps its documents both with and without the test suites
        kept = (key for key in testset.markup if key in testset.gapped or key in testset.documents)
        slots = [None] * bool(testset.canary) + [
            at for key in kept for at in testset.as_written(key)
        ]
        forms.append((len(slots), [line for line, at in enumerate(slots, 1) if at is not None]))
    for expected, numbers in forms:
        if len(without_trailing_blanks(written, keep=expected)) == expected:
            texts = [written[number - 1] for number in numbers]
            limits.check_segments(texts, path, numbers)
            return texts, numbers
    expected = testset.line_count
    lines = without_trailing_blanks(written, keep=expected)
    cause = f"It has {count(len(lines), 'line')}, but {testset.file} has {expected:,} segments."
    cure = _cure_for_line_count(lines, testset, others)
    raise MtrankError(Problem("line-count", cause, cure, path, min(len(lines), expected) + 1))


def _read_aligned(path: Path, testset: Testset) -> list[str]:
    return align(read_lines(path), path, testset)[0]


def refuse_columns(reference: list[str], sources: list[str], path: Path) -> None:
    """Refuse a reference with tabs in most lines, which would be scored as one long text."""
    tabbed, usual = (sum("\t" in line.strip() for line in own) for own in (reference, sources))
    if tabbed > max(1, len(reference) / 4, 2 * usual):
        cause = f"It has several tab-separated columns, in {tabbed:,} of {len(reference):,} lines."
        cure = "Give each reference a file of its own, with nothing else in it: see 'cut -f'."
        raise MtrankError(Problem("not-plain-text", cause, cure, path))


def _refuse_markup(lines: list[str], path: Path) -> None:
    if _SGML.match("\n".join(lines[:3])):
        cause = "This is SGML or XML, whose tags would be scored as text."
        cure = "Unwrap it to one segment a line. In a task, end the name of WMT's XML in .xml."
        raise MtrankError(Problem("not-plain-text", cause, cure, path, 1))


def _cure_for_line_count(lines: list[str], testset: Testset, others: Iterable[Testset]) -> str:
    if lines and lines[0].startswith('{"'):
        return "If it is JSON Lines, end its name in .jsonl."
    has_canary = bool(lines and CANARY.search(lines[0]))
    surplus = len(lines) - testset.line_count
    if surplus == -1 and testset.canary and not has_canary:
        return "Copy the source's first line, the canary, to the top of the file."
    if surplus == 1 and has_canary and not testset.canary:
        return "Remove the first line: the source has no canary."
    if len(lines) == 1 and lines[0].count("\r") + 1 >= testset.line_count:
        return "Its lines end in CR alone. Save it with LF or CRLF line ends."
    cure = "Give each source segment exactly one line, an empty one if there is no text for it."
    if fitting := [other.pair for other in others if other.line_count == len(lines)]:
        return f"Its length fits {some(fitting)}: is it another pair's file? {cure}"
    return cure


def read_documents(path: Path, testset: Testset) -> Segments:
    rows = [line.strip().split("\t") for line in _read_aligned(path, testset)]
    rows = [
        row if source.strip() or len(row) == 2 else ["", ""]
        for row, source in zip(rows, testset.sources, strict=True)
    ]
    cause, cure = "This is not a domain and a document id.", "Write the two with a tab between."
    if faults := [
        Problem("bad-documents", cause, cure, path, line)
        for line, row in zip(testset.lines, rows, strict=True)
        if len(row) != 2
    ]:
        raise MtrankError(*faults)
    return Segments([row[0].strip() for row in rows], [row[1].strip() for row in rows])
