"""Showing a metric only its sample and no blank reference, and joining its scores again."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mtrank.metrics.base import Measurement, Metric, References
from mtrank.metrics.sampling import unsampled
from mtrank.metrics.summary import sample_mark
from mtrank.model.corpus import Corpus
from mtrank.model.spans import Span
from mtrank.model.work import Job


class _Cut(NamedTuple):
    """How one corpus was cut."""

    portions: list[list[int]]
    left_out: list[int]
    unsampled: list[int]


@dataclass
class Portions:
    """Each corpus, in portions whose segments have the same references. Most are one portion."""

    metric: Metric
    corpora: Iterable[Corpus]
    _cuts: dict[int, _Cut] = field(default_factory=dict)  # by the number of their last portion

    def __iter__(self) -> Iterator[Corpus]:
        made, ignores = 0, self.metric.references is References.UNUSED
        for corpus in map(self.metric.view_of, self.corpora):
            left_out, groups = set(self.metric.leaves_out(corpus)), defaultdict(list)
            skipped = {*unsampled(self.metric, corpus.pair, corpus.segments, corpus.sources)}
            skipped -= left_out
            if len(skipped) + len(left_out) == corpus.segment_count:
                skipped.clear()  # the few that can be scored all lie outside the sample
            for at, names in enumerate(corpus.references_at()):
                if at not in left_out and at not in skipped:
                    groups[tuple(corpus.references) if ignores else names].append(at)
            if groups:
                made += len(groups)
                self._cuts[made] = _Cut(list(groups.values()), sorted(left_out), sorted(skipped))
            for names, positions in groups.items():
                own = replace(corpus, references={name: corpus.references[name] for name in names})
                yield own if len(positions) == corpus.segment_count else own.select(positions)

    def measure(self, job: Job) -> Iterator[Measurement]:
        """Measure each corpus that has anything to score."""
        parts = []
        for number, measured in enumerate(self.metric.measure_all(self, job), 1):
            parts.append(measured)
            if cut := self._cuts.get(number):
                absent = len(cut.left_out) + len(cut.unsampled)
                job.advance(absent * len(measured.values))
                whole = self._join(parts, cut) if parts[1:] or absent else measured
                yield replace(whole, signature=whole.signature + self._marks(cut))
                parts = []

    def _marks(self, cut: _Cut) -> str:
        chosen, scored = ",".join(self.metric.use_references), sum(map(len, cut.portions))
        estimate = sample_mark(self.metric, scored, scored + len(cut.unsampled))
        return f"|refs:{chosen}" * bool(chosen) + estimate * bool(cut.unsampled)

    def _join(self, parts: list[Measurement], cut: _Cut) -> Measurement:
        systems, _, *statistics = parts[0].values.shape
        shape = (systems, sum(map(len, cut.portions)) + len(cut.left_out) + len(cut.unsampled))
        values = np.full((*shape, *statistics), 0.0 if statistics else np.nan)
        is_cut = np.zeros(shape, bool)
        spans: list[list[list[Span]]] = [[[] for _ in range(shape[1])] for _ in range(systems)]
        for part, positions in zip(parts, cut.portions, strict=True):
            values[:, positions] = part.values
            is_cut[:, positions] = False if part.cut is None else part.cut
            for row, found in zip(spans, part.spans or [], strict=False):
                for at, marked in zip(positions, found, strict=True):
                    row[at] = marked
        signature = parts[0].signature
        if any(part.signature != signature for part in parts):
            signature = re.sub(r"\bnrefs:\d+", "nrefs:var", signature)
        has_spans = any(part.spans is not None for part in parts)
        cost = sum(part.cost_usd for part in parts)
        return Measurement(
            values,
            signature,
            is_cut,
            spans if has_spans else None,
            cost,
            cut.left_out,
            cut.unsampled,
        )
