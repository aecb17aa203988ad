"""Lining one pair's judgments up with its systems and segments."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mtrank.collect.formats.inputs import letters
from mtrank.collect.human.judgment import Judgment
from mtrank.collect.imported.matching import SegmentIndex
from mtrank.files.tables import is_summary
from mtrank.model.judgments import Judgments, PostEdit, Protocol
from mtrank.model.spans import ErrorSpans, Span
from mtrank.problems import MtrankError, Problem, count, suggest

_WHOLE_SYSTEM = -1

# By system and segment.
Cells = dict[tuple[str, int], list[Judgment]]


@dataclass
class JudgmentMatcher:
    index: SegmentIndex
    sources: list[str]
    lines: list[int]  # where each source stands in a line-aligned file
    texts: dict[str, list[str]]  # of the systems and the references
    ranked: Collection[str]
    excluded: Collection[str]
    problems: list[Problem]

    def sort(self, judgments: list[Judgment]) -> Cells:
        """Sort judgments by system and segment. Of an annotator's repeats, the latest counts."""
        known = {*self.ranked, *self.texts}
        unknown: dict[str, Judgment] = {}
        latest: dict[tuple[str, int, object, bool], Judgment] = {}
        for number, judgment in enumerate(sorted(judgments, key=lambda j: j.time)):
            if judgment.system not in known:
                unknown.setdefault(judgment.system, judgment)
                continue
            try:
                for position in self._positions(judgment):
                    who = judgment.annotator or number
                    latest[judgment.system, position, who, judgment.score is None] = judgment
            except MtrankError as error:
                self.problems += error.problems
        for system, first in unknown.items():
            if system not in self.excluded and not is_summary(system):
                cause = f"'{system}' has judgments, but is no system or reference of the pair."
                cure = suggest(system, known, "Add its submission, or name it under 'exclude'.")
                self.problems += first.fault("unknown-system", cause, cure).problems
        cells: Cells = {}
        for (system, position, _, _), judgment in latest.items():
            cells.setdefault((system, position), []).append(judgment)
        self._check_sources(cells)
        self._check_translations(cells)
        return cells

    def _positions(self, judgment: Judgment) -> list[int]:
        """Find the judgment's segment. The list is empty for one that is not scored."""
        if judgment.segment is None and judgment.source is None:
            return [_WHOLE_SYSTEM]
        positions = self.index.positions.get(judgment.segment or 0)
        if judgment.source:
            # A tool's own numbers may skip the canary or the test suites; the text cannot.
            alike = self._by_source.get(letters(judgment.source), [])
            if alike and not (positions and positions[0] in alike):
                return self._choose_among(alike, judgment)
        if positions is None:
            which = f"line {judgment.segment}" if judgment.segment else "a text"
            cause = f"It judges {which} of the source, which the test set lacks."
            raise judgment.fault("unknown-segment", cause, "Use the test set that people saw.")
        document = self.index.segments.documents[positions[0]] if positions else ""
        if judgment.document and not judgment.document.endswith(document):
            cause = f"Line {judgment.segment} of the source is in another document than it names."
            cure = "Appraise counts the source's lines from 0, a canary included."
            raise judgment.fault("unknown-segment", cause, cure)
        return positions

    def _choose_among(self, alike: list[int], judgment: Judgment) -> list[int]:
        if len(alike) > 1 and judgment.segment:
            line = judgment.segment
            return [min(alike, key=lambda position: abs(self.lines[position] - line))]
        if len(alike) > 1:
            cause = "The test set has its source several times, and it does not say which is meant."
            cure = "Give the item a 'segment': its line in the source, from 1."
            raise judgment.fault("unknown-segment", cause, cure)
        return alike

    @cached_property
    def _by_source(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, source in enumerate(self.sources):
            positions[letters(source)].append(position)
        return positions

    def _check_sources(self, cells: Cells) -> None:
        """Refuse judgments that mostly quote other sources: a number is safe for a few only."""
        quoting = [j for judgments in cells.values() for j in judgments if j.source]
        foreign = [j for j in quoting if letters(j.source or "") not in self._by_source]
        if self.sources and 2 * len(foreign) > len(quoting):
            cause = f"{len(foreign)} of {len(quoting)} judgments quote a source that is not there."
            cure = "Use the test set that people saw."
            self.problems += foreign[0].fault("unknown-segment", cause, cure).problems

    def _check_translations(self, cells: Cells) -> None:
        """Report judgments of another version of a submission, which say nothing of this one."""
        compared: Counter[str] = Counter()
        different = defaultdict(list)
        for (system, position), judgments in cells.items():
            for judgment in judgments:
                seen = judgment.translation
                if seen is not None and system in self.texts and position != _WHOLE_SYSTEM:
                    compared[system] += 1
                    sent = self.texts[system][position]
                    if seen != sent and letters(seen) != letters(sent):
                        different[system].append(judgment)
        for system, (first, *others) in different.items():
            cause = (
                f"In {len(others) + 1} of {count(compared[system], 'judgment')} of '{system}', "
                "people saw another translation than the submitted one."
            )
            cure = "Restore the submission that was judged, or remove the judgments."
            [problem] = first.fault("other-translation", cause, cure).problems
            is_most = 2 * (len(others) + 1) > compared[system]
            self.problems.append(problem if is_most else replace(problem, cure="").as_warning())

    def summarize(self, cells: Cells) -> Judgments:
        everything = [judgment for judgments in cells.values() for judgment in judgments]
        scores = {
            key: math.fsum(given) / len(given)
            for key, judgments in cells.items()
            if (given := [j.score for j in judgments if j.score is not None])
        }
        systems = sorted({system for system, _ in scores})
        by_system, by_segment = None, None
        if any(position == _WHOLE_SYSTEM for _, position in scores):
            by_system = [scores.get((system, _WHOLE_SYSTEM), math.nan) for system in systems]
        elif scores:
            by_segment = np.full((len(systems), len(self.index.segments)), np.nan)
            rows = dict(zip(systems, by_segment, strict=True))
            for (system, position), score in scores.items():
                rows[system][position] = score
        annotators = len({judgment.annotator for judgment in everything} - {""})
        edits = self._post_edits(cells)
        protocol = _protocol(everything)
        return Judgments(
            protocol, systems, by_system, by_segment, edits, len(everything), annotators
        )

    def _post_edits(self, cells: Cells) -> list[PostEdit]:
        edits = []
        for (system, position), judgments in sorted(cells.items()):
            for judgment in judgments:
                if judgment.post_edit is None:
                    continue
                text = (
                    self.texts[system][position] if system in self.texts else judgment.translation
                )
                if text is None:
                    cause = f"There is a post-edit, but no translation by '{system}'."
                    raise judgment.fault("no-translation", cause, "Add its submission.")
                edits.append(PostEdit(system, position, text, judgment.post_edit))
        return edits

    def spans(self, cells: Cells) -> ErrorSpans:
        """Gather all annotators' spans."""
        found: dict[str, list[list[Span]]] = {}
        for (system, position), judgments in cells.items():
            if system in self.texts and any(judgment.spans for judgment in judgments):
                if system not in found:
                    found[system] = [[] for _ in self.texts[system]]
                text = self.texts[system][position]
                placed = (_place(s, j.translation, text) for j in judgments for s in j.spans)
                found[system][position] = list(dict.fromkeys(placed))
        return ErrorSpans(found)


def _protocol(judgments: list[Judgment]) -> Protocol:
    """Name the protocol, and raise if the scores are on scales that cannot be averaged."""
    scored = [judgment for judgment in judgments if judgment.score is not None]
    scales = {(j.protocol == "MQM", j.segment is None and j.source is None): j for j in scored}
    if len(scales) > 1:
        one, other, *_ = scales.values()
        cause = f"Its scores cannot be averaged with those in {other.file}."
        cure = "Keep one kind for a pair: MQM, other scores by segment, or scores by system."
        raise one.fault("mixed-judgments", cause, cure)
    used = {judgment.protocol for judgment in scored}
    order: list[Protocol] = ["MQM", "scores", "ESA", "DA"]
    return next((protocol for protocol in order if protocol in used), "HTER")


def _place(span: Span, seen: str | None, text: str) -> Span:
    """Find the marked words in the submitted text: a tool may have changed spaces or quotes."""
    start, end = span.start, min(span.end, len(text))
    if seen is not None and seen != text:
        marked = seen[span.start : span.end]
        starts = [at for at in range(len(text)) if text.startswith(marked, at)]
        start = min(starts, key=lambda at: abs(at - span.start), default=-1)
        end = start + len(marked)
    if not 0 <= start < end:
        start = end = 0
    return Span(start, end, span.severity, span.category)
