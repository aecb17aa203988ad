"""From a metric's segment scores to its system scores."""

from dataclasses import replace

import numpy as np

from mtrank.metrics.base import Measurement, Metric
from mtrank.model.arrays import Floats
from mtrank.model.board import Board
from mtrank.model.scores import Scores


def system_scores(metric: Metric, by_segment: Floats) -> Floats:
    if metric.is_corpus_level:
        return metric.from_totals(by_segment.sum(axis=1))
    # A contiguous copy makes the sums, to the last bit, independent of how the array was built.
    by_segment = np.ascontiguousarray(by_segment)
    scored = (~np.isnan(by_segment)).sum(axis=1)
    return np.asarray(np.nansum(by_segment, axis=1) / np.where(scored, scored, np.nan))


def summarize(
    metric: Metric, board: Board, signature: str, systems: list[str], by_segment: Floats
) -> Scores:
    by_system = dict(zip(systems, system_scores(metric, by_segment).tolist(), strict=True))
    return Scores(metric.id, board, signature, by_system, by_segment)


def from_measurement(
    metric: Metric, board: Board, systems: list[str], measured: Measurement
) -> Scores:
    scores = summarize(metric, board, measured.signature, systems, measured.values)
    counts = [] if measured.cut is None else measured.cut.sum(axis=1).tolist()
    cut = {system: count for system, count in zip(systems, counts, strict=False) if count}
    return replace(scores, cut=cut, cost_usd=measured.cost_usd)
