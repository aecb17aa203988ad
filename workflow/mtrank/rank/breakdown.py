"""Why a system stands where it does: by metric, by domain and by family of metrics."""

from itertools import combinations_with_replacement

import numpy as np

from mtrank.metrics.base import Family
from mtrank.metrics.summary import system_scores
from mtrank.model.arrays import Floats
from mtrank.model.ranking import (
    FAR_PLACES,
    FAR_SHARE,
    DomainResult,
    FamilyPlaces,
    FamilyResult,
    MetricResult,
)
from mtrank.model.segments import Segments
from mtrank.rank.ranker import AutoRanker, Columns
from mtrank.rank.significance import TAIL, intervals, places


def by_metric(
    ranker: AutoRanker, observed: Columns, resampled: Columns
) -> dict[str, list[MetricResult]]:
    shares, results = ranker.shares(observed), {}
    for name, metric in ranker.metrics.items():
        unknown = [None] * len(observed[name])
        bounds, without = unknown, unknown
        if name in resampled:
            possible = np.clip(resampled[name], *metric.bounds)
            bounds = intervals(observed[name], possible).tolist()
        if name in ranker.ranked and (others := [m for m in ranker.ranked if m != name]):
            without = places(ranker.autorank(observed, others)).tolist()
        columns = (
            places(-ranker.merit(observed, name)).tolist(),
            [ends and tuple(ends) for ends in bounds],
            shares[name].tolist() if name in shares else unknown,
            without,
        )
        results[name] = [MetricResult(*row) for row in zip(*columns, strict=True)]
    return results


def scores_by_domain(
    ranker: AutoRanker, segments: Segments, terms: Columns, given: Columns
) -> dict[str, Columns]:
    """Give each domain the system scores of the metrics on which every system has one there."""
    names, domains, results = sorted(set(segments.domains)), np.array(segments.domains), {}
    for domain in filter(None, names if len(names) > 1 else []):
        columns = {
            name: np.clip(
                system_scores(ranker.metrics[name], values[:, domains == domain]),
                *ranker.metrics[name].bounds,
            )
            for name, values in terms.items()
            if not np.isnan(given[name][:, domains == domain]).all()  # no mere prediction
        }
        results[domain] = {name: own for name, own in columns.items() if np.isfinite(own).all()}
    return dict(results)


def by_domain(ranker: AutoRanker, scores: dict[str, Columns]) -> dict[str, list[DomainResult]]:
    """Rank each domain that has scores on all the ranked metrics."""
    results = {}
    for domain, columns in scores.items():
        if columns.keys() >= set(ranker.ranked):
            ranks = ranker.autorank(columns)
            rows = np.stack(list(columns.values()), axis=-1).tolist()
            results[domain] = [
                DomainResult(rank, place, dict(zip(columns, row, strict=True)))
                for rank, place, row in zip(
                    ranks.tolist(), places(ranks).tolist(), rows, strict=True
                )
            ]
    return results


def by_family(ranker: AutoRanker, observed: Columns) -> dict[str, list[FamilyResult]]:
    """Rank by each family of metrics alone, if the board has more than one."""
    ranks = {family: ranker.autorank(observed, ids) for family, ids in _families(ranker).items()}
    return {
        family: list(map(FamilyResult, own.tolist(), places(own).tolist()))
        for family, own in ranks.items()
        if len(ranks) > 1
    }


def _families(ranker: AutoRanker) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {"lexical": [], "trained": [], "judges": []}
    for name, metric in ranker.metrics.items():
        is_judge = metric.family is Family.JUDGE
        found["judges" if is_judge else "trained" if metric.is_learned else "lexical"].append(name)
    return {family: ids for family, ids in found.items() if ids}


def against_judges(
    ranker: AutoRanker, observed: Columns, resampled: Columns
) -> list[FamilyPlaces] | None:
    """Tell whom the trained metrics put far above the judges, if the board has both."""
    trained, judges = map(_families(ranker).get, ("trained", "judges"))
    if not (trained and judges):
        return None
    by_trained, by_judges = (places(ranker.autorank(observed, ids)) for ids in (trained, judges))
    far = by_judges - by_trained >= max(FAR_PLACES, FAR_SHARE * len(by_judges))
    if resampled.keys() >= {*trained, *judges}:
        # In a crowded field, places are far apart by chance.
        drawn = [ranker.autorank(resampled, ids) for ids in (trained, judges)]
        for system in np.flatnonzero(far):
            trained_ahead, judged_ahead = ((r < r[:, [system]]).sum(axis=1) for r in drawn)
            far[system] = np.mean(judged_ahead <= trained_ahead) < TAIL
    rows = zip(by_trained.tolist(), by_judges.tolist(), far.tolist(), strict=True)
    return [FamilyPlaces(*row) for row in rows]


def correlations(ranker: AutoRanker, by_segment: Columns) -> dict[str, dict[str, float | None]]:
    """Correlate the metrics that have segment scores, over all systems' segments."""
    names = [name for name in by_segment if not ranker.metrics[name].is_corpus_level]
    table: dict[str, dict[str, float | None]] = {name: {} for name in names}
    for one, other in combinations_with_replacement(names, 2):
        table[one][other] = table[other][one] = _pearson(by_segment[one], by_segment[other])
    return table if len(names) > 1 else {}


def _pearson(one: Floats, other: Floats) -> float | None:
    """Compute Pearson's r without BLAS, whose last bits vary with the thread count."""
    both = ~np.isnan(one + other)
    x, y = one[both], other[both]
    if len(x) < 2 or not (np.ptp(x) and np.ptp(y)):
        return None
    x, y = x - x.mean(), y - y.mean()
    return float((x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum()))
