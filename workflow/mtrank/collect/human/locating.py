"""Finding the segment of each judgment, however its tool counts."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import get_args

from mtrank.collect.formats.inputs import letters
from mtrank.collect.human.judgment import Judgment
from mtrank.collect.imported.matching import SegmentIndex
from mtrank.model.methods import Numbering
from mtrank.problems import MtrankError, Problem, gather

WHOLE_SYSTEM = -1
_WAYS: dict[Numbering, str] = {
    "from-0": "from 0, as WMT24's do",
    "from-1": "from 1, as WMT22's do",
    "in-document": "from 1 in each document, as WMT23's do",
}

Located = list[tuple[Judgment, int]]


@dataclass
class Locator:
    index: SegmentIndex
    sources: list[str]
    lines: list[int]  # where each source stands in a line-aligned file
    numbering: Numbering | None  # Appraise's, if the task states it

    def locate(self, judgments: list[Judgment], problems: list[Problem]) -> Located:
        """Give each judgment its segment, and drop those of segments that are not scored."""
        files: dict[Path, list[Judgment]] = defaultdict(list)
        for judgment in judgments:
            files[judgment.file].append(judgment)
        located: Located = []
        for own in files.values():
            with gather(problems):
                numbering = self._numbering_of(own) if own[0].number is not None else None
                anchors = self._anchors(own)
                for judgment in own:
                    with gather(problems):
                        found = self._positions(judgment, numbering, anchors)
                        located += [(judgment, position) for position in found]
        self._check_sources(located, problems)
        return located

    def _positions(
        self, judgment: Judgment, numbering: Numbering | None, anchors: dict[str, dict[int, int]]
    ) -> list[int]:
        if judgment.is_of_system:
            return [WHOLE_SYSTEM]
        if numbering:
            return self._numbered(judgment, numbering)
        # A tool's own numbers may skip the canary or the test suites; the text cannot.
        if judgment.source and (alike := self._by_source.get(letters(judgment.source))):
            return [self._choose_among(alike, judgment, anchors[judgment.document])]
        return self._at_line(judgment, judgment.segment)

    def _at_line(self, judgment: Judgment, line: int | None) -> list[int]:
        if (positions := self.index.positions.get(line or 0)) is None:
            which = "a text" if line is None else f"line {line}"
            cause = f"It judges {which} of the source, which the test set lacks."
            raise judgment.fault("unknown-segment", cause, "Use the test set that people saw.")
        return positions

    def _numbering_of(self, judgments: list[Judgment]) -> Numbering:
        """Find the one way to count that fits all of a file's rows, or else the closest."""
        if not any(self.index.segments.documents) and _counts_in_documents(judgments):
            cause = "It counts segments within documents, and the test set has none."
            cure = f"Add data/documents/{judgments[0].pair}.docs."
            raise MtrankError(Problem("numbering", cause, cure, judgments[0].file))
        if stated := judgments[0].numbering or self.numbering:
            return stated
        samples = {(j.number, j.document): j for j in judgments}.values()
        readings = {way: [self._try(j, way) for j in samples] for way in get_args(Numbering)}
        fitting = [way for way, found in readings.items() if None not in found]
        if any(readings[way] != readings[fitting[0]] for way in fitting):
            cause = f"Its segments may count {' or '.join(_WAYS[way] for way in fitting)}."
            cure = f"Say which: 'human: {{numbering: …}}', with {' or '.join(fitting)}."
            raise MtrankError(Problem("numbering", cause, cure, judgments[0].file))
        closest: Numbering = min(readings, key=lambda way: readings[way].count(None))
        return closest

    def _try(self, judgment: Judgment, numbering: Numbering) -> list[int] | None:
        try:
            return self._numbered(judgment, numbering)
        except MtrankError:
            return None

    def _numbered(self, judgment: Judgment, numbering: Numbering) -> list[int]:
        number, document = judgment.number or 0, judgment.whole_document
        if numbering == "in-document":
            slots = self.index.document(judgment.domain, document)
            if slots is None or (slots and not 0 < number <= len(slots)):
                cause = (
                    f"It judges segment {number} of '{document[:200]}', which the test set lacks."
                )
                raise judgment.fault("unknown-segment", cause, "Use the test set that people saw.")
            return [at for at in slots[number - 1 : number] if at is not None]
        line = number + (numbering == "from-0")
        positions = self._at_line(judgment, line)
        own = self.index.segments.documents[positions[0]] if positions else ""
        if document and not (document.endswith(own) or judgment.document.endswith(own)):
            cause = f"Line {line} of the source is in another document than it names."
            cure = f"Its segments were taken to count {_WAYS[numbering]}, a canary included."
            raise judgment.fault("unknown-segment", cause, cure)
        return positions

    def _anchors(self, judgments: list[Judgment]) -> dict[str, dict[int, int]]:
        """Map the file's numbers to lines, by document, wherever its sources settle that."""
        numbers = defaultdict(set)
        for judgment in judgments:
            if judgment.source and judgment.segment:
                numbers[judgment.document, judgment.source].add(judgment.segment)
        anchors: dict[str, dict[int, int]] = defaultdict(dict)
        for (document, source), own in numbers.items():
            if len(alike := self._by_source.get(letters(source), [])) == len(own):
                lines = (self.lines[at] for at in alike)
                anchors[document].update(zip(sorted(own), lines, strict=True))
        return anchors

    def _choose_among(self, alike: list[int], judgment: Judgment, anchors: dict[int, int]) -> int:
        """Choose among equal sources, by how the file's numbers run near this one."""
        if len(alike) == 1:
            return alike[0]
        if not (line := judgment.segment):
            cause = "The test set has its source several times, and it does not say which is meant."
            cure = "Give the item a 'segment': its line in the source, from 1."
            raise judgment.fault("unknown-segment", cause, cure)
        if anchors:
            nearest = min(anchors, key=lambda number: abs(number - (judgment.segment or 0)))
            line += anchors[nearest] - nearest
        return min(alike, key=lambda position: abs(self.lines[position] - line))

    @cached_property
    def _by_source(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, source in enumerate(self.sources):
            positions[letters(source)].append(position)
        return positions

    def _check_sources(self, located: Located, problems: list[Problem]) -> None:
        """Refuse judgments that mostly quote other sources: a number is safe for a few only."""
        quoting = [judgment for judgment, _ in located if judgment.source]
        foreign = [j for j in quoting if letters(j.source or "") not in self._by_source]
        if self.sources and 2 * len(foreign) > len(quoting):
            cause = f"{len(foreign)} of {len(quoting)} judgments quote a source that is not there."
            cure = "Use the test set that people saw."
            problems += foreign[0].fault("unknown-segment", cause, cure).problems


def _counts_in_documents(judgments: list[Judgment]) -> bool:
    """Tell whether most of a system's numbers occur in several documents."""
    documents = defaultdict(set)
    for judgment in judgments:
        documents[judgment.system, judgment.number].add(judgment.whole_document)
    return 2 * sum(len(own) > 1 for own in documents.values()) > len(documents)
