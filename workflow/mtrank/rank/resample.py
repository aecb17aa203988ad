"""A paired bootstrap of system scores: every system and metric sees the same draws."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import ndtri, stdtrit

from mtrank.config.rank import Bootstrap
from mtrank.metrics.base import Metric
from mtrank.model.arrays import Floats, Ints
from mtrank.model.ranking import Resampling
from mtrank.model.scores import Scores
from mtrank.model.segments import Segments
from mtrank.rank.ranker import AutoRanker, observed_columns
from mtrank.rank.significance import TAIL

_RESAMPLES_AT_ONCE = 250


@dataclass(frozen=True)
class Draws:
    summary: Resampling
    order: Ints  # the segments, unit after unit
    starts: Ints  # where each unit begins in that order
    times_drawn: Ints  # by resample and unit

    @classmethod
    def of(cls, segments: Segments, settings: Bootstrap) -> "Draws | None":
        """Draw the resamples, or give None where there is too little to resample."""
        units = sampling_units(segments)
        return cls.over(units, draw_counts(len(units), settings))

    @classmethod
    def over(cls, units: list[list[int]], times_drawn: Ints) -> "Draws | None":
        if len(units) < 2:
            return None
        sizes = np.array([len(unit) for unit in units])
        by_document = len(units) < sizes.sum()
        summary = Resampling("document" if by_document else "segment", len(units), widening(sizes))
        return cls(summary, np.concatenate(units), sizes.cumsum() - sizes, times_drawn)

    def of_sample(self, scores: Scores) -> "Draws":
        """Widen further for an estimate, which rests on fewer units."""
        if not scores.unsampled:
            return self
        is_scored = ~np.isin(self.order, [*scores.unsampled, *scores.left_out])
        factor = max(self.summary.widening, widening(np.add.reduceat(1.0 * is_scored, self.starts)))
        return replace(self, summary=replace(self.summary, widening=factor))

    def system_scores(self, metric: Metric, by_segment: Floats, observed: Floats) -> Floats:
        """Give scores by resample and system. `observed` has those on the whole test set."""
        if metric.is_corpus_level:
            totals = self._totals(by_segment)
            is_scored = (
                np.abs(totals).sum(axis=(1, 2))[:, None] > 0
            )  # a draw may have no reference at all
            shifts = np.where(is_scored, metric.from_totals(totals) - observed, 0)
        else:
            scored = ~np.isnan(by_segment)
            sums = self._totals(np.where(scored, by_segment - observed[:, None], 0))
            counts = self._totals((scored[:1] if scored.all() else scored).astype(np.float64))
            shifts = sums / np.maximum(counts, 1)
        return observed + self.summary.widening * shifts

    def _totals(self, by_segment: Floats) -> Floats:
        by_unit = np.add.reduceat(by_segment.swapaxes(0, 1)[self.order], self.starts)
        flat = _on_exact_grid(by_unit.reshape(len(by_unit), -1))
        batches = np.array_split(self.times_drawn, len(self.times_drawn) // _RESAMPLES_AT_ONCE)
        totals = np.concatenate([batch.astype(np.float64) @ flat for batch in batches])
        return totals.reshape(-1, *by_unit.shape[1:])


@lru_cache(maxsize=2)
def draw_counts(units: int, settings: Bootstrap) -> Ints:
    """Give how often each unit is drawn, by resample."""
    # Unlike NumPy's newer generators, this one gives the same numbers in every version.
    random = np.random.RandomState(settings.seed)
    picks = random.randint(max(units, 1), size=(settings.resamples, units), dtype=np.int32)
    return np.array([np.bincount(row, minlength=units) for row in picks])


def resampled_columns(
    ranker: AutoRanker, scores: Mapping[str, Scores], systems: list[str], draws: Draws
) -> dict[str, Floats]:
    """Resample each metric that has scores by segment."""
    return {
        name: draws.of_sample(scores[name]).system_scores(
            ranker.metrics[name], scores[name].term_rows(systems), observed
        )
        for name, observed in observed_columns(scores, systems).items()
        if scores[name].by_segment is not None
    }


def sampling_units(segments: Segments) -> list[list[int]]:
    """List the positions of each document or, where there is only one, of each segment."""
    # In the order of their names, so that no draw depends on the order of a file.
    names = list(zip(segments.domains, segments.documents, strict=True))
    units = sorted(segments.groups(), key=lambda unit: names[unit[0]])
    return [[at] for at in units[0]] if len(units) == 1 else units


def _on_exact_grid(by_unit: Floats) -> Floats:
    """Drop the last few bits, so that every weighted sum is exact.

    The matrix product then gives the same bytes in any order of addition, and so for any BLAS
    library and thread count.
    """
    _, exponent = math.frexp(float(np.abs(by_unit).max()) * len(by_unit))
    return np.asarray(np.ldexp(np.rint(np.ldexp(by_unit, 52 - exponent)), exponent - 52))


def widening(sizes: Ints | Floats) -> float:
    """Say how much too narrow a plain bootstrap is on so few units, or on such uneven ones."""
    effective = max(2.0, float(sizes.sum() ** 2 / (sizes**2).sum()))
    ratio = float(stdtrit(effective - 1, TAIL) / ndtri(TAIL))
    return round(ratio * math.sqrt(effective / (effective - 1)), 3)
