"""Test sets and submissions that come as documents, whatever their format."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from mtrank.collect.formats.inputs import CANARY, DocumentKey, Submission, Testset, letters
from mtrank.collect.formats.markup import Markup
from mtrank.collect.formats.subsets import Subsets, without_unscored
from mtrank.files import limits
from mtrank.model.segments import Segments
from mtrank.problems import REPEATS_SHOWN, MtrankError, Problem, count, gather, some, suggest

_FAULTS_KEPT = 200


@dataclass(frozen=True)
class SourceDocument:
    line: int
    collection: str
    key: DocumentKey
    sources: list[str]
    references: dict[str, list[str]]
    markup: Markup = field(default_factory=Markup)


def build_testset(
    pair: str,
    path: Path,
    documents: Iterable[SourceDocument],
    subsets: Subsets,
    problems: list[Problem],
) -> Testset:
    scored: dict[DocumentKey, SourceDocument] = {}
    unscored, canary = set(), None
    lines: list[int] = []
    line_count = 0
    for document in documents:
        first, line_count = line_count + 1, line_count + len(document.sources)
        if len(document.sources) == 1 and CANARY.search(document.sources[0]):
            canary = document.sources[0]
            unscored.add(document.key)
        elif subsets.leaves_out(pair, document.collection, *document.key) or not document.sources:
            unscored.add(document.key)
        elif document.key in scored:
            fault = _repeated(document.key[1], scored[document.key].line)
            problems.append(replace(fault, file=path, line=document.line, pair=pair))
        else:
            scored[document.key] = document
            lines += range(first, line_count + 1)

    names = sorted({name for document in scored.values() for name in document.references})
    references: dict[str, list[str]] = {name: [] for name in names}
    sources, segments = [], Segments([], [])
    for (domain, name), document in scored.items():
        sources += document.sources
        segments.domains.extend([domain] * len(document.sources))
        segments.documents.extend([name] * len(document.sources))
        with gather(problems, pair):
            texts = [text for own in document.references.values() for text in own]
            texts += document.sources
            limits.check_segments(texts, path, [document.line] * len(texts))
        for reference, column in references.items():
            given, size = document.references.get(reference, []), len(document.sources)
            if any(map(str.strip, given)) and len(given) != size:
                cause = _count_mismatch(
                    f"'{reference}' of '{_label(document.key)}'", len(given), size
                )
                cure = "Give it the segments of the source."
                problems.append(Problem("segment-count", cause, cure, path, document.line, pair))
                given = ["?"] * size  # so that a faulty one is not also called absent
            column += given if len(given) == size else [""] * size
    if len(collections := sorted({document.collection for document in scored.values()})) > 1:
        cause = f"The collections {some(collections)} are scored together."
        cure = "To leave one out, list it under 'unscored: {collections: […]}'."
        problems.append(Problem("collections", cause, cure, path, pair=pair, severity="warning"))
    markup = {key: document.markup for key, document in scored.items()}
    apart = frozenset(unscored - scored.keys())
    whole = Testset(
        pair, path, sources, references, segments, lines, line_count, canary, apart, markup
    )
    return without_unscored(whole, subsets)


class Assembly:
    """Puts one system's documents, which come in any order, into a pair's order of segments."""

    def __init__(self, system: str, path: Path, testset: Testset, realign: bool) -> None:
        size = len(testset.sources)
        self._submission = Submission(testset.pair, system, path, [""] * size, [], [0] * size)
        self._testset, self._realign = testset, realign
        self._lines: dict[DocumentKey, int] = {}
        self._unknown: list[tuple[str, int]] = []
        self._quoted, self._foreign = 0, list[int]()  # sources in the file; the lines of others

    def add(self, key: DocumentKey, line: int, text: str | list[str] | None) -> None:
        """Place a document: its segments, or its whole text, which is cut like the source."""
        if key in self._lines:
            self.blame(replace(_repeated(key[1], self._lines[key]), line=line))
        elif key in self._testset.documents:
            self._lines[key] = line
            try:
                self._place(key, line, text)
            except MtrankError as error:
                self.blame(replace(error.problems[0], line=line))
        elif key not in self._testset.unscored and len(self._unknown) < _FAULTS_KEPT:
            self._unknown.append((_label(key), line))

    def quote(self, key: DocumentKey, line: int, source: str | list[str]) -> None:
        """Compare the source that the file gives for a document with the test set's."""
        if key not in self._testset.documents:
            return
        own = {self._testset.sources[at] for at in self._testset.documents[key]}
        markup = self._testset.markup.get(key) or Markup()
        quoted = [
            *filter(str.strip, source if isinstance(source, list) else markup.split(source, 1))
        ]
        self._quoted += len(quoted)
        if others := [text for text in quoted if text not in own]:
            whole = letters(
                "".join(self._testset.sources[at] for at in self._testset.documents[key])
            )
            foreign = [line for text in others if letters(text) not in whole]
            self._foreign += foreign
            if len(foreign) == len(quoted) > 2:
                cause = f"The sources of '{_label(key)}' are not the test set's."
                self.blame(Problem("other-test-set", cause, "Translate this task's.", line=line))

    def blame(self, fault: Problem) -> None:
        own = self._submission
        if len(own.faults) < _FAULTS_KEPT:
            own.faults.append(replace(fault, file=own.file, pair=own.pair, system=own.system))

    def finish(self) -> list[Submission]:
        """Give the submission, or nothing if it has only documents that are not scored."""
        if not (self._lines or self._unknown or self._submission.faults):
            return []
        if 2 * len(self._foreign) > self._quoted:
            cause = (
                f"Its sources are not the test set's: {len(self._foreign):,} of the "
                f"{self._quoted:,} segments that it quotes differ."
            )
            cure = "Translate this task's test set."
            self._submission.faults.clear()  # any others follow from this one
            self.blame(Problem("other-test-set", cause, cure, line=self._foreign[0]))
            return [self._submission]
        has_unread_lines = any(f.code in ("bad-json", "bad-field") for f in self._submission.faults)
        missing = [_label(key) for key in self._testset.documents if key not in self._lines]
        for index, (name, line) in enumerate(self._unknown):
            near = missing[:50] if index < REPEATS_SHOWN else []
            cure = suggest(name, near, "Remove it, or correct its id.")
            cause = f"The test set has no document '{name}'."
            self.blame(Problem("unknown-document", cause, cure, line=line))
        if missing and not has_unread_lines:
            total = count(len(self._testset.documents), "document")
            cause = f"It lacks {len(missing):,} of {total}: {some(missing, 2)}."
            self.blame(Problem("missing-document", cause, "Add each; its text may be empty."))
        return [self._submission]

    def _place(self, key: DocumentKey, line: int, text: str | list[str] | None) -> None:
        own, positions = self._submission, self._testset.documents[key]
        markup = self._testset.markup.get(key) or Markup()
        written = self._testset.as_written(key)
        segments = text if isinstance(text, list) else markup.split(text, len(written))
        if len(segments) == len(written):
            segments = [
                segment for segment, at in zip(segments, written, strict=True) if at is not None
            ]
        if len(segments) != len(positions):
            if not self._realign:
                cause = _count_mismatch(f"'{_label(key)}'", len(segments), len(written))
                cure = "Keep one <seg> for each." if isinstance(text, list) else markup.cure
                cure += " The organizers can also set 'realign: true'."
                raise MtrankError(Problem("segment-count", cause, cure))
            from mtrank.collect.formats.realign import realign

            segments = realign(segments, [self._testset.sources[index] for index in positions])
            own.realigned.append(positions[0])
        limits.check_segments(segments, own.file, [line] * len(segments))
        for position, segment in zip(positions, segments, strict=True):
            own.translations[position], own.lines[position] = segment, line


def unusable(system: str, path: Path, faults: Iterable[Problem], pair: str = "") -> Submission:
    blamed = [replace(fault, pair=pair, system=system) for fault in faults]
    return Submission(pair, system, path, faults=blamed)


def translates_nothing(path: Path) -> Problem:
    cure = "Add the translations, or remove the file."
    return Problem("empty-file", "It translates no scored document.", cure, path)


def unknown_pair(pair: str, known: Iterable[str], path: Path, line: int | None = None) -> Problem:
    cure = suggest(pair, known, "Use one of the task's pairs, or add this one's sources.")
    return Problem("unknown-pair", f"The task has no sources for '{pair}'.", cure, path, line)


def _count_mismatch(subject: str, found: int, expected: int) -> str:
    return f"{subject} has {count(found, 'segment')}; its source has {expected:,}."


def _repeated(name: str, earlier: int) -> Problem:
    cause = f"The document '{name}' is already on line {earlier}."
    return Problem("repeated-document", cause, "Keep one of the two.")


def _label(key: DocumentKey) -> str:
    return "/".join(filter(None, key))[:200]
