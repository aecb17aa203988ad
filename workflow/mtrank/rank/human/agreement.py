"""How far each metric agrees with people. Resamples draw both the documents and the systems."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.special import ndtr

from mtrank.config.rank import RankSettings
from mtrank.metrics.summary import system_scores
from mtrank.model.arrays import Flags, Floats
from mtrank.model.human import (
    ALL_DOMAINS,
    Agreement,
    AgreementTables,
    AgreementValue,
    MetricAgreement,
    Statistic,
)
from mtrank.model.plan import BoardPlan
from mtrank.model.scores import Scores
from mtrank.rank.human import statistics
from mtrank.rank.human.raters import Rater, automatic_raters
from mtrank.rank.human.scores import MEAN, HumanScores
from mtrank.rank.ranker import AutoRanker
from mtrank.rank.resample import Draws
from mtrank.rank.significance import TAIL, intervals

FEWEST_SYSTEMS = 3
_DECIMALS = 6

# By domain, metric and statistic: the observed value, then its resamples.
Samples = dict[str, dict[str, dict[Statistic, Floats]]]


def sample(
    config: RankSettings, plan: BoardPlan, scores: Mapping[str, Scores], given: HumanScores
) -> Samples:
    systems, ranker = sorted(plan.systems), AutoRanker.of(config, plan)
    draws, scores = Draws.of(plan.segments, config.bootstrap), ranker.complete(scores)
    samples = {}
    for domain in [None, *given.named_domains]:
        observed, within = given.scores(domain), given.domains[domain] if domain else None
        # In the order of their scores, so that no draw depends on a name.
        judged = [at for at in np.argsort(observed).tolist() if not np.isnan(observed[at])]
        judged = [at for at in judged if given.systems[at] in plan.systems]
        if len(judged) < FEWEST_SYSTEMS:
            continue
        by_segment, resampled = given.by_segment, []
        if by_segment is not None:
            by_segment = by_segment if within is None else np.where(within, by_segment, np.nan)
            resampled = [given.scores(domain, draws)] if draws else []
        people = Rater(np.vstack([observed, *resampled]), by_segment, by_segment).of(judged)
        comparison = _Comparison(people, _weights(config, plan.board.pair, len(judged)), draws)
        same = [systems.index(given.systems[at]) for at in judged]
        samples[domain or ALL_DOMAINS] = {
            name: comparison.with_metric(rater.of(same))
            for name, rater in automatic_raters(ranker, scores, systems, within, draws).items()
        }
    return samples


def _weights(config: RankSettings, pair: str, systems: int) -> Floats:
    """Draw how often each system counts. The first row is the task as it is."""
    random = np.random.RandomState([config.bootstrap.seed, crc32(pair.encode())])
    picks = random.randint(systems, size=(config.bootstrap.resamples, systems, 1), dtype=np.int32)
    return np.vstack([np.ones(systems), (picks == np.arange(systems)).sum(axis=1)])


@dataclass
class _Comparison:
    people: Rater
    weights: Floats
    draws: Draws | None

    def with_metric(self, metric: Rater) -> dict[Statistic, Floats]:
        x, y, weights = metric.by_system, self.people.by_system, self.weights
        found: dict[Statistic, Floats] = {
            "accuracy": statistics.pairwise_accuracy(x, y, weights),
            "spearman": statistics.pearson(statistics.midranks(x, weights), self._ranks, weights),
            "pearson": statistics.pearson(x, y, weights),
        }
        human = self.people.by_segment
        if human is not None and metric.by_segment is not None and metric.contributions is not None:
            ahead = self._chance_ahead(np.where(np.isnan(human), np.nan, metric.contributions))
            gaps = np.abs(ahead - self._ahead_by_people)
            found["soft_accuracy"] = 1 - statistics.mean_over_pairs(gaps, weights)
            found["kendall"] = self._kendall(metric.by_segment, human)
        return {name: values for name, values in found.items() if not np.isnan(values[0])}

    @cached_property
    def _ranks(self) -> Floats:
        return statistics.midranks(self.people.by_system, self.weights)

    @cached_property
    def _ahead_by_people(self) -> Floats:
        return self._chance_ahead(np.asarray(self.people.by_segment))

    def _chance_ahead(self, by_segment: Floats) -> Floats:
        """Give a paired permutation test's p for every two systems, by normal approximation."""
        differences = statistics.differences(by_segment.T).T
        is_paired = ~np.isnan(differences)
        differences = np.where(is_paired, differences, 0)
        spread = np.sqrt((differences**2).sum(axis=1))
        chances = ndtr(self._sums(differences) / np.where(spread, spread, 1))
        return np.where(is_paired.any(axis=1), chances, np.nan)

    def _kendall(self, x: Floats, y: Floats) -> Floats:
        both: Flags = ~np.isnan(x + y)
        influence = np.zeros(x.shape)
        tau, influence[both] = statistics.kendall(x[both], y[both])
        return np.asarray(tau + (self.weights * self._sums(influence)).sum(axis=1))

    def _sums(self, by_segment: Floats) -> Floats:
        """Sum each row: as observed, and in each resample of the documents."""
        means = system_scores(MEAN, by_segment)
        resampled = [self.draws.system_scores(MEAN, by_segment, means)] if self.draws else []
        return np.asarray(by_segment.shape[1] * np.vstack([means, *resampled]))


def summarize(by_pair: dict[str, Samples]) -> Agreement | None:
    by_pair = {pair: samples for pair, samples in by_pair.items() if samples}
    own = {pair: _tables({pair: samples}) for pair, samples in by_pair.items()}
    return Agreement(_tables(by_pair), own) if by_pair else None


def _tables(by_pair: dict[str, Samples]) -> AgreementTables:
    tables = {}
    for domain in sorted({domain for samples in by_pair.values() for domain in samples}):
        found: dict[str, dict[str, dict[Statistic, Floats]]] = defaultdict(dict)
        for pair, samples in by_pair.items():
            for metric, values in samples.get(domain, {}).items():
                found[metric][pair] = values
        means = {metric: _mean(list(of_pairs.values())) for metric, of_pairs in found.items()}
        tables[domain] = {
            metric: MetricAgreement(
                list(found[metric]),
                _estimates(
                    own, [means[m] for m in found if found[m].keys() == found[metric].keys()]
                ),
            )
            for metric, own in means.items()
        }
    return tables


def _mean(of_pairs: list[dict[Statistic, Floats]]) -> dict[Statistic, Floats]:
    """Average the statistics that all the pairs have."""
    shared = [name for name in of_pairs[0] if all(name in values for values in of_pairs)]
    return {name: np.mean([values[name] for values in of_pairs], axis=0) for name in shared}


def _estimates(
    own: dict[Statistic, Floats], peers: list[dict[Statistic, Floats]]
) -> dict[Statistic, AgreementValue]:
    estimates = {}
    for name, values in own.items():
        best = max((peer[name] for peer in peers if name in peer), key=lambda rival: rival[0])
        possible = (0 if name in ("accuracy", "soft_accuracy") else -1, 1)
        resampled, leads = np.clip(_centred(values), *possible), _centred(best - values)
        low = high = 0.0
        if TAIL * len(resampled) >= 1:
            low, high = intervals(values[0], resampled).round(_DECIMALS).tolist()
        is_behind = np.count_nonzero(leads <= 10**-_DECIMALS) < TAIL * len(leads)
        value = round(float(values[0]), _DECIMALS)
        estimates[name] = AgreementValue(
            value, (low, high) if low < high else None, bool(is_behind)
        )
    return estimates


def _centred(values: Floats) -> Floats:
    """Move the resamples to the observed value.

    They hold the noise of the test set twice, which lowers every agreement. Over many pairs, an
    interval would miss the observed value itself.
    """
    resampled = np.sort(values[1:][~np.isnan(values[1:])])
    if not len(resampled):
        return resampled
    return np.asarray(resampled - resampled[len(resampled) // 2] + values[0])
