"""Lining one pair's judgments up with its systems and segments."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from mtrank.collect.formats.inputs import letters
from mtrank.collect.human import slips
from mtrank.collect.human.judgment import Judgment
from mtrank.collect.human.locating import WHOLE_SYSTEM, Locator
from mtrank.collect.human.spans import place_spans
from mtrank.collect.names import role_of
from mtrank.config.human import Human
from mtrank.files.tables import is_summary
from mtrank.model.judgments import Judgments, PostEdit, Protocol
from mtrank.model.spans import ErrorSpans, Span
from mtrank.problems import Problem, count, suggest

# By system and segment.
Cells = dict[tuple[str, int], list[Judgment]]


@dataclass
class JudgmentMatcher:
    locator: Locator
    settings: Human
    texts: dict[str, list[str]]  # of the systems and the references
    ranked: Collection[str]
    excluded: Collection[str]
    problems: list[Problem]

    def sort(self, judgments: list[Judgment]) -> Cells:
        """Sort judgments by system and segment. Of an annotator's repeats, the latest counts."""
        names = self._names(judgments)
        judgments = [judgment for judgment in judgments if judgment.system in names]
        for judgment in judgments:
            judgment.system = names[judgment.system]
        slips.refuse_scores_off_scale(judgments, self.settings.scale)
        located = self.locator.locate(judgments, self.problems)
        located = slips.settle_blank_post_edits(located, self.texts, self.settings)
        slips.refuse_copies(located)
        slips.refuse_errors_alone(located)
        if self.settings.standardize:
            slips.refuse_unnamed_annotators([j for j, at in located if at != WHOLE_SYSTEM])
        latest: dict[tuple[str, int, object, bool], Judgment] = {}
        for number, (judgment, position) in enumerate(sorted(located, key=lambda j: j[0].time)):
            who = judgment.annotator or number
            latest[judgment.system, position, who, judgment.score is None] = judgment
        cells: Cells = {}
        for (system, position, _, _), judgment in latest.items():
            cells.setdefault((system, position), []).append(judgment)
        self._check_translations(cells)
        return cells

    def _names(self, judgments: list[Judgment]) -> dict[str, str]:
        """Map the names that are written to the pair's own. Appraise may give a file's name."""
        known, names = {*self.ranked, *self.texts}, {}
        for written, first in {j.system: j for j in reversed(judgments)}.items():
            role = role_of(written.removesuffix(".txt"))
            name = role.name if role and role.kind in ("output", "reference") else written
            spellings = [written, name, re.sub(r"^(?:ref-?|translator-)", "", name), f"ref{name}"]
            if own := next((each for each in spellings if each in known), None):
                names[written] = own
            elif not self.locator.sources and re.fullmatch("ref[A-Z]", written):
                names[written] = written  # a pair of scores alone knows no references
            elif {written, name}.isdisjoint(self.excluded) and not is_summary(written):
                cause = f"'{written}' has judgments, but is no system or reference of the pair."
                cure = suggest(name, known, "Add its submission, or name it under 'exclude'.")
                self.problems += first.fault("unknown-system", cause, cure).problems
        return names

    def _check_translations(self, cells: Cells) -> None:
        """Report judgments of another version of a submission, which say nothing of this one."""
        compared: Counter[str] = Counter()
        different = defaultdict(list)
        for (system, position), judgments in cells.items():
            for judgment in judgments:
                seen = judgment.translation
                if seen is not None and system in self.texts and position != WHOLE_SYSTEM:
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
        protocol = _protocol(everything)
        is_negated = self.settings.higher_is_better is False and protocol == "scores"
        sign = -1 if is_negated else 1
        scores = {
            key: sign * math.fsum(given) / len(given)
            for key, judgments in cells.items()
            if (given := [j.score for j in judgments if j.score is not None])
        }
        systems = sorted({system for system, _ in scores})
        by_system, by_segment = None, None
        if any(position == WHOLE_SYSTEM for _, position in scores):
            by_system = [scores.get((system, WHOLE_SYSTEM), math.nan) for system in systems]
        elif scores:
            by_segment = np.full((len(systems), len(self.locator.index.segments)), np.nan)
            rows = dict(zip(systems, by_segment, strict=True))
            for (system, position), score in scores.items():
                rows[system][position] = score
        people = dict.fromkeys(judgment.annotator for judgment in everything if judgment.annotator)
        numbers, places = ({name: at for at, name in enumerate(own)} for own in (people, systems))
        ratings = [
            (places[system], position, numbers.get(j.annotator, -1), sign * j.score)
            for (system, position), judgments in cells.items()
            for j in judgments
            if j.score is not None and position != WHOLE_SYSTEM
        ]
        return Judgments(
            *(protocol, systems, by_system, by_segment, self._post_edits(cells)),
            *(len(everything), len(people), np.array(ratings) if ratings else None, is_negated),
            documents=self._documents(cells),
        )

    def _documents(self, cells: Cells) -> list[str]:
        """Give each segment the document that its judgments name, if the test set names none."""
        known = self.locator.index.segments.documents
        if any(known):
            return []
        named = {at: j.whole_document for (_, at), own in cells.items() for j in own if j.document}
        return [named.get(at, "") for at in range(len(known))] if named else []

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

    def spans(self, cells: Cells, shown: dict[str, list[str]]) -> ErrorSpans:
        """Gather all annotators' spans. `shown` has the translations as they are scored."""
        found: dict[str, list[list[Span]]] = {}
        for (system, at), judgments in cells.items():
            if system in self.texts and any(judgment.spans for judgment in judgments):
                if system not in found:
                    found[system] = [[] for _ in self.texts[system]]
                texts = self.texts[system][at], shown.get(system, self.texts[system])[at]
                placed = (span for judgment in judgments for span in place_spans(judgment, *texts))
                found[system][at] = list(dict.fromkeys(placed))
        return ErrorSpans(found)


def _protocol(judgments: list[Judgment]) -> Protocol:
    """Name the protocol, and raise if the scores are on scales that cannot be averaged."""
    scored = [judgment for judgment in judgments if judgment.score is not None]
    scales = {(j.protocol == "MQM", j.is_of_system): j for j in scored}
    if len(scales) > 1:
        one, other, *_ = scales.values()
        cause = f"Its scores cannot be averaged with those in {other.file}."
        cure = "Keep one kind for a pair: MQM, other scores by segment, or scores by system."
        raise one.fault("mixed-judgments", cause, cure)
    used = {judgment.protocol for judgment in scored}
    order: list[Protocol] = ["MQM", "scores", "ESA", "DA"]
    return next((protocol for protocol in order if protocol in used), "HTER")
