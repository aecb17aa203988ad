"""From a metric's segment scores to its system scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mtrank.metrics.base import Measurement, Metric
from mtrank.metrics.sampling import extrapolate
from mtrank.model.arrays import Floats
from mtrank.model.board import Board
from mtrank.model.methods import MissingScores
from mtrank.model.scores import Scores


def system_scores(metric: Metric, by_segment: Floats) -> Floats:
    if metric.is_corpus_level:
        totals = by_segment.sum(axis=1)
        return metric.from_totals(totals) if totals.any() else np.full(len(totals), np.nan)
    # A contiguous copy makes the sums, to the last bit, independent of how the array was built.
    by_segment = np.ascontiguousarray(by_segment)
    scored = (~np.isnan(by_segment)).sum(axis=1)
    return np.asarray(np.nansum(by_segment, axis=1) / np.where(scored, scored, np.nan))


def segment_scores(metric: Metric, by_segment: Floats) -> Floats:
    """Give scores by system and segment. A corpus metric scores each segment alone."""
    if not metric.is_corpus_level:
        return by_segment
    return np.where(by_segment.any(axis=(0, 2)), metric.of_segments(by_segment), np.nan)


def summarize(
    metric: Metric,
    board: Board,
    signature: str,
    systems: list[str],
    by_segment: Floats,
    left_out: Sequence[int] = (),
    unsampled: Sequence[int] = (),
) -> Scores:
    missing, skipped = {}, sorted({*unsampled} - {*left_out})
    if not metric.is_corpus_level:
        by_segment[:, [*left_out, *skipped]] = np.nan
        counts = (np.isnan(by_segment).sum(axis=1) - len(left_out) - len(skipped)).tolist()
        missing = {system: n for system, n in zip(systems, counts, strict=True) if n}
    by_system = dict(zip(systems, system_scores(metric, by_segment).tolist(), strict=True))
    return Scores(
        metric.id,
        board,
        signature,
        by_system,
        by_segment,
        left_out=[*left_out],
        missing=missing,
        unsampled=skipped,
    )


def fill_missing(metric: Metric, scores: Scores, rule: MissingScores) -> Scores:
    """Give a segment without a score the worst one there, so that no system gains from a gap."""
    if rule == "skip" or not scores.missing or scores.by_segment is None:
        return scores
    worst = (np.fmin if metric.higher_is_better else np.fmax).reduce(scores.by_segment, axis=0)
    filled = np.where(np.isnan(scores.by_segment), worst, scores.by_segment)
    by_system = dict(zip(scores.by_system, system_scores(metric, filled).tolist(), strict=True))
    return replace(scores, by_system=by_system, by_segment=filled)


def sharpen(metric: Metric, scores: Scores, guides: Sequence[Floats]) -> Scores:
    """Estimate from a sample with the help of other metrics' scores, in the same order."""
    if not scores.unsampled or scores.by_segment is None:
        return scores
    terms = extrapolate(scores.by_segment, guides, scores.left_out)
    means = np.nanmean(terms, axis=1)
    possible = np.clip(means, *metric.bounds)
    by_system = dict(zip(scores.by_system, possible.tolist(), strict=True))
    return replace(scores, by_system=by_system, terms=terms + (possible - means)[:, None])


def sample_mark(metric: Metric, scored: int, segments: int) -> str:
    """Give the end of an estimate's signature."""
    return f"|estimate:{scored}/{segments}|sample:{metric.sample:g}|seed:{metric.sample_seed}"


def from_measurement(
    metric: Metric, board: Board, systems: list[str], measured: Measurement
) -> Scores:
    values = np.array(measured.values, np.float64)
    scores = summarize(
        metric, board, measured.signature, systems, values, measured.left_out, measured.unsampled
    )
    counts = [] if measured.cut is None else measured.cut.sum(axis=1).tolist()
    cut = {system: count for system, count in zip(systems, counts, strict=False) if count}
    return replace(scores, cut=cut, cost_usd=measured.cost_usd)
