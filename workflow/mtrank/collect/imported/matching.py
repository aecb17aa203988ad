"""Lining imported scores up with a pair's systems and segments."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mtrank.collect.formats.inputs import DocumentKey, Testset
from mtrank.collect.imported.reading import Place, RawScores, Unit
from mtrank.metrics.base import Metric
from mtrank.metrics.sampling import unsampled
from mtrank.metrics.summary import sample_mark, summarize
from mtrank.model.board import Board
from mtrank.model.scores import Scores
from mtrank.model.segments import Segments
from mtrank.problems import MtrankError, Problem, count, gather, some, stop_on_errors, suggest

# WMT25's released scores drop this prefix from the names of speech documents.
_DROPPED_PREFIX = "vid_"


@dataclass(frozen=True)
class SegmentIndex:
    """A pair's segments, and where each line or document of a score file falls among them."""

    segments: Segments
    positions: dict[Unit, list[int]]  # empty for what is not scored
    gapped: dict[Unit, list[int | None]] = field(default_factory=dict)  # as in Testset

    @classmethod
    def of_testset(cls, testset: Testset) -> "SegmentIndex":
        positions: dict[Unit, list[int]] = {n + 1: [] for n in range(testset.line_count)}
        for at, line in enumerate(testset.lines):
            positions[line] = [at]
        documents: dict[DocumentKey, list[int]] = {key: [] for key in testset.unscored}
        documents |= testset.documents
        index = cls(testset.segments, positions)
        for key, indices in documents.items():
            short = (key[0], key[1].removeprefix(_DROPPED_PREFIX))
            for name in [key] if short in documents else [key, short]:
                positions[name] = indices
                if key in testset.gapped:
                    index.gapped[name] = testset.gapped[key]
        return index

    @classmethod
    def of_scores(
        cls, givens: Iterable[RawScores], is_unscored: Callable[[str, str], bool] = lambda *_: False
    ) -> "SegmentIndex":
        """Index scores with no test set: a document has the length of most of its score lists."""
        seen: Counter[tuple[Unit, int]] = Counter()
        for shape, times in Counter(map(_shape, givens)).items():
            seen.update(dict.fromkeys(zip(*shape, strict=True), times))
        lengths = {unit: length for (unit, length), _ in reversed(seen.most_common())}
        documents = sorted(unit for unit in lengths if isinstance(unit, tuple))
        lines = sorted(unit for unit in lengths if isinstance(unit, int))
        segments, positions = Segments([], []), {}
        units: list[Unit] = [*(documents or lines)]
        for unit in units:
            domain, name = unit if isinstance(unit, tuple) else ("", "")
            length = 0 if is_unscored(domain, name) else lengths[unit]
            positions[unit] = list(range(len(segments), len(segments) + length))
            segments.domains.extend([domain] * length)
            segments.documents.extend([name] * length)
        return cls(segments, positions)

    def document(self, domain: str, name: str) -> Sequence[int | None] | None:
        """Give the positions of a document as it is written. Its domain may be left empty."""
        for own in (name, name.removeprefix(_DROPPED_PREFIX)):
            key = (domain, own) if (domain, own) in self.positions else self._by_name.get(own)
            if key and own:
                return self.gapped.get(key) or self.positions[key]
        return None

    @cached_property
    def _by_name(self) -> dict[str, DocumentKey]:
        return {unit[1]: unit for unit in self.positions if isinstance(unit, tuple)}

    def fits(self, by_metric: dict[str, dict[str, RawScores]]) -> bool:
        """Tell whether the scores are for exactly these segments."""
        scored = self.of_scores(g for by_system in by_metric.values() for g in by_system.values())
        return len(scored.segments) == len(self.segments) and all(
            len(self.positions.get(unit, ())) == len(positions)
            for unit, positions in scored.positions.items()
        )


def line_up(
    metric: Metric,
    board: Board,
    systems: list[str],
    given: dict[str, RawScores],
    index: SegmentIndex,
    left_out: Sequence[int] = (),
    sources: list[str] | None = None,
) -> Scores:
    problems = []
    for system in systems:
        if system not in given:
            cause = (
                f"data/scores/ has {metric.id} scores for other systems, but not for '{system}'."
            )
            cure = suggest(
                system,
                given.keys() - systems,
                "Add its scores or exclude it: all systems are ranked on the same metrics.",
            )
            problems.append(Problem("no-scores", cause, cure, pair=board.pair, system=system))
    present = {system: given[system] for system in systems if system in given}
    by_system = all(set(own.units) == {None} for own in present.values())
    index = _WHOLE_SYSTEM if by_system else index
    rows = []
    orders = {}  # most systems list the same documents in the same order
    for system, own in present.items():
        with gather(problems, board.pair, system):
            subject = f"{metric.id} of '{system}'"
            if (shape := _shape(own)) not in orders:
                orders[shape] = np.array(_order(metric, subject, own, index), np.intp)
            _check_range(metric, subject, own)
            rows.append(np.frombuffer(own.values)[orders[shape]])
    stop_on_errors(problems)
    signature = f"{metric.id}|origin:imported|level:{'system' if by_system else 'segment'}"
    if by_system:
        means = {system: float(row[0]) for system, row in zip(systems, rows, strict=True)}
        return Scores(metric.id, board, signature, means)
    skipped = unsampled(metric, board.pair, index.segments, sources)
    scores = summarize(metric, board, signature, systems, np.stack(rows), left_out, skipped)
    mark = sample_mark(metric, scores.sample_size, scores.sample_size + len(scores.unsampled))
    return replace(scores, signature=signature + mark * bool(scores.unsampled))


_WHOLE_SYSTEM = SegmentIndex(Segments.unlabelled(1), {None: [0]})


def _shape(given: RawScores) -> tuple[tuple[Unit, ...], tuple[int, ...]]:
    return tuple(given.units), tuple(given.lengths)


def _order(metric: Metric, subject: str, given: RawScores, index: SegmentIndex) -> list[int]:
    """Find, for each of the board's segments, the place of its score among the given values."""
    order: dict[int, int] = {}
    seen: dict[Unit, Place] = {}
    start = 0
    for unit, length, place in zip(given.units, given.lengths, given.places, strict=True):
        if unit is not None and metric.is_corpus_level:
            cause = f"{metric.id} is a corpus score, not a mean of segment scores."
            raise _fault("corpus-metric", cause, "Import it by system.", place)
        if (positions := index.positions.get(unit)) is None:
            raise _fault("unknown-segment", *_not_in_index(subject, unit), place)
        written = index.gapped.get(unit, ())
        if positions and length not in (len(positions), len(written) or None):
            cause = f"{subject} has {count(length, 'score')} for {len(positions)} segments."
            raise _fault("segment-count", cause, "Give each a score, or null.", place)
        if unit in seen or (positions and positions[0] in order):
            also = "{}:{}".format(*seen[unit]) if unit in seen else "another line"
            cure = "Keep one. A table by segment needs a 'segment' column."
            raise _fault("repeated-score", f"This {subject} is also at {also}.", cure, place)
        seen[unit] = place
        slots = enumerate(written if len(written) == length else positions, start)
        order.update((position, at) for at, position in slots if position is not None)
        start += length
    if absent := set(range(len(index.segments))) - order.keys():
        raise _fault("segment-count", *_lacking(subject, absent, index), given.places[-1])
    if not order:
        cause = f"{subject} has no score for a segment that is scored."
        raise _fault("no-scores", cause, "Add scores, or check 'unscored'.", given.places[-1])
    return [order[position] for position in range(len(order))]


def _check_range(metric: Metric, subject: str, given: RawScores) -> None:
    values, (low, high) = np.frombuffer(given.values), metric.bounds
    # The slack lets through what float32 or an average leaves just past a bound.
    outside = np.isinf(values) | (values < low - 1e-4) | (values > high + 1e-4)
    if outside.any():
        value = values[at := outside.argmax()]
        place = given.places[np.searchsorted(np.cumsum(given.lengths), at, "right")]
        cause = f"{subject} is {value:g}, outside its range of {low:g} to {high:g}."
        cure = "Negate the scores." if low <= -value <= high else "Check the metric and its scale."
        raise _fault("out-of-range", cause, cure, place)


def _not_in_index(subject: str, unit: Unit) -> tuple[str, str]:
    if unit is None:
        cure = "Give a metric in one form for all systems of a pair."
        return f"{subject} is given by system, and other scores by segment.", cure
    if isinstance(unit, int):
        cure = "Number segments by their line in the source, from 1."
        return f"{subject} has a score for segment {unit}, which the pair lacks.", cure
    cure = "Use the test set's domains and document ids."
    return f"{subject} has scores for the document '{'/'.join(unit)}', which the pair lacks.", cure


def _lacking(subject: str, absent: set[int], index: SegmentIndex) -> tuple[str, str]:
    lines = [
        str(unit)
        for unit, positions in index.positions.items()
        if isinstance(unit, int) and absent.intersection(positions)
    ]
    documents = sorted({index.segments.documents[at] for at in absent})
    where = f"segment {some(lines)}" if lines else f"document {some(documents)}"
    cause = f"{subject} has no entry for {count(len(absent), 'segment')}: {where}."
    return cause, "Add them; a score that is missing is written as null or an empty cell."


def _fault(code: str, cause: str, cure: str, place: Place) -> MtrankError:
    return MtrankError(Problem(code, cause, cure, place.file, place.line))
