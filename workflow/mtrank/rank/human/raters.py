"""People, each metric and AutoRank, in one form: scores for the same systems and segments."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mtrank.metrics.base import Metric
from mtrank.metrics.summary import segment_scores
from mtrank.model.arrays import Flags, Floats
from mtrank.model.human import AUTORANK
from mtrank.model.scores import Scores
from mtrank.rank.human.scores import scores_within
from mtrank.rank.ranker import AutoRanker
from mtrank.rank.resample import Draws


@dataclass(frozen=True)
class Rater:
    """The scores of people, a metric or AutoRank. Higher is better."""

    by_system: Floats  # the observed scores in the first row, then any resamples
    by_segment: Floats | None = None
    # What each segment adds to the system score, up to a factor. For a mean, that is its score.
    contributions: Floats | None = None

    def of(self, systems: list[int]) -> "Rater":
        parts = (self.by_segment, self.contributions)
        return Rater(self.by_system[:, systems], *(p if p is None else p[systems] for p in parts))


def automatic_raters(
    ranker: AutoRanker,
    scores: Mapping[str, Scores],
    systems: list[str],
    within: Flags | None,
    draws: Draws | None,
) -> dict[str, Rater]:
    """Make a rater of each metric and of AutoRank. `within` has one domain's segments."""
    raters = {}
    for name, metric in ranker.metrics.items():
        given, sign = scores[name], 1 if metric.higher_is_better else -1
        if given.by_segment is None:
            if within is None:
                raters[name] = Rater(sign * np.array([[given.by_system[s] for s in systems]]))
            continue
        values, own_draws = given.term_rows(systems), draws and draws.of_sample(given)
        mask = np.ones(values.shape[1], bool) if within is None else within
        if np.isfinite(observed := scores_within(metric, values, mask)).all():
            resampled = [scores_within(metric, values, mask, own_draws)] if draws else []
            by_system = np.vstack([observed, *resampled])
            own, contributions = _by_segment(metric, values, mask)
            parts = (by_system, given.rows(systems) if given.unsampled else own, contributions)
            raters[name] = Rater(*(sign * part for part in parts))
    if raters.keys() >= set(ranker.ranked):
        return {AUTORANK: _autorank(ranker, raters)} | raters
    return raters


def _by_segment(metric: Metric, values: Floats, within: Flags) -> tuple[Floats, Floats]:
    if not metric.is_corpus_level:
        return values, values
    # The corpus score of an average system, with one of its segments replaced.
    average = values.mean(axis=0)
    totals = average[within].sum(axis=0)
    own, contributions = np.full((2, *values.shape[:2]), np.nan)
    own[:, within] = segment_scores(metric, values[:, within])
    replaced = metric.from_totals(totals + (values - average)[:, within])
    contributions[:, within] = within.sum() * (replaced - metric.from_totals(totals))
    return own, contributions


def _autorank(ranker: AutoRanker, raters: dict[str, Rater]) -> Rater:
    """Make AutoRank a rater: with its scales set, it is a weighted sum of segment scores."""
    ranked = [raters[name] for name in ranker.ranked]
    signs = [1 if ranker.metrics[name].higher_is_better else -1 for name in ranker.ranked]
    tables = np.broadcast_arrays(*(s * r.by_system for s, r in zip(signs, ranked, strict=True)))
    columns = dict(zip(ranker.ranked, tables, strict=True))
    shares = ranker.shares({name: table[0] for name, table in columns.items()})
    weights = [np.ptp(shares[name]) / (np.ptp(columns[name][0]) or 1) for name in ranker.ranked]

    def combined(parts: list[Floats | None]) -> Floats | None:
        terms = [w * part for w, part in zip(weights, parts, strict=True) if part is not None]
        return np.sum(terms, axis=0) if len(terms) == len(parts) else None

    return Rater(
        -ranker.autorank(columns),
        combined([rater.by_segment for rater in ranked]),
        combined([rater.contributions for rater in ranked]),
    )
