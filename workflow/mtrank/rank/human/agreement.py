"""How far each metric agrees with people. Resamples draw both the documents and the systems."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
from scipy.special import ndtr

from mtrank.config.rank import RankSettings
from mtrank.metrics.summary import system_scores
from mtrank.model.arrays import Flags, Floats, Ints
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
from mtrank.rank.human.statistics import Pairs
from mtrank.rank.ranker import AutoRanker
from mtrank.rank.resample import Draws
from mtrank.rank.significance import TAIL, intervals

FEWEST_SYSTEMS = 3
_DECIMALS = 6
_ROUNDING = 1e-9
_PAIRS_RESAMPLED = 1000  # of systems; in a larger field, resamples follow about so many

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
        judged = [
            at
            for at in judged
            if given.systems[at] in plan.systems
            and given.is_well_judged[at]
            and not given.groups[at]
        ]
        if len(judged) < FEWEST_SYSTEMS:
            continue
        by_segment, resampled = given.by_segment, []
        if by_segment is not None:
            by_segment = by_segment if within is None else np.where(within, by_segment, np.nan)
            resampled = [given.scores(domain, draws)] if draws else []
        people = Rater(np.vstack([observed, *resampled]), by_segment, by_segment).of(judged)
        weights = _weights(config, plan.board.pair, len(judged))
        documents = (
            given.documents if given.test == "documents" else np.arange(len(given.documents))
        )
        comparison = _Comparison(people, weights, draws, documents)
        same = [systems.index(given.systems[at]) for at in judged]
        samples[domain or ALL_DOMAINS] = {
            name: comparison.with_metric(rater.of(same))
            for name, rater in automatic_raters(ranker, scores, systems, within, draws).items()
        }
    return samples


def _weights(config: RankSettings, pair: str, systems: int) -> Floats:
    """Draw how often each system counts. The first row is the task as it is."""
    random = np.random.RandomState([config.bootstrap.seed, crc32(pair.encode())])
    picks = random.randint(systems, size=(config.bootstrap.resamples, systems), dtype=np.int32)
    return np.vstack([np.ones(systems), *(np.bincount(row, minlength=systems) for row in picks)])


@dataclass
class _Comparison:
    people: Rater
    weights: Floats
    draws: Draws | None
    documents: Ints  # each segment's number, by which the tests of soft accuracy go

    def with_metric(self, metric: Rater) -> dict[Statistic, Floats]:
        x, y, weights = metric.by_system, self.people.by_system, self.weights

        def accuracy(pairs: Pairs, rows: int) -> Floats:
            return statistics.pairwise_accuracy(x[:rows], y[:rows], weights[:rows], pairs)

        found: dict[Statistic, Floats] = {
            "accuracy": self._over_pairs(accuracy),
            "spearman": statistics.pearson(statistics.midranks(x, weights), self._ranks, weights),
            "pearson": statistics.pearson(x, y, weights),
        }
        human = self.people.by_segment
        if human is not None and metric.by_segment is not None and metric.contributions is not None:
            judged = np.where(np.isnan(human), np.nan, metric.contributions)

            def soft_accuracy(pairs: Pairs, rows: int) -> Floats:
                if rows not in self._by_people:
                    self._by_people[rows] = self._chance_ahead(human, pairs, rows)
                gaps = np.abs(self._chance_ahead(judged, pairs, rows) - self._by_people[rows])
                return 1 - statistics.mean_over_pairs(gaps, weights[:rows], pairs)

            found["soft_accuracy"] = self._over_pairs(soft_accuracy)
            found["kendall"] = self._kendall(metric.by_segment, human)
        return {name: values for name, values in found.items() if not np.isnan(values[0])}

    def _over_pairs(self, statistic: Callable[[Pairs, int], Floats]) -> Floats:
        """Compute a mean over all pairs of systems, and its resamples over an even share."""
        rows, systems = self.weights.shape
        one, other = np.triu_indices(systems, 1)
        if len(one) <= _PAIRS_RESAMPLED:
            return statistic((one, other), rows)
        # Systems are in order, so every distance around the ring keeps near and far pairs alike.
        distances = np.minimum(other - one, systems - (other - one))
        step = len(one) // _PAIRS_RESAMPLED + 1
        kept = distances % step == step // 2
        resampled = statistic((one[kept], other[kept]), rows)
        return np.asarray(resampled - resampled[0] + statistic((one, other), 1))

    @cached_property
    def _ranks(self) -> Floats:
        return statistics.midranks(self.people.by_system, self.weights)

    @cached_property
    def _by_people(self) -> dict[int, Floats]:
        return {}

    def _chance_ahead(self, by_segment: Floats, pairs: Pairs, rows: int) -> Floats:
        """Give each pair's p in a sign-flip test over documents, by normal approximation."""
        is_judged = ~np.isnan(by_segment)
        values, judged = np.where(is_judged, by_segment, 0), is_judged.astype(np.float64)
        sums, squares = np.zeros((2, len(values), len(values)))
        for document in np.unique(self.documents[is_judged.any(axis=0)]):
            own = np.flatnonzero(self.documents == document)
            shared = values.take(own, axis=1) @ judged.take(own, axis=1).T
            sums += (lead := shared - shared.T)
            squares += lead**2
        totals, spread = sums[pairs][None], np.sqrt(squares[pairs])
        if rows > 1:
            gaps = by_segment[pairs[0]] - by_segment[pairs[1]]
            totals = self._sums(np.nan_to_num(gaps))
        chances = ndtr(totals / np.where(spread > _ROUNDING, spread, np.inf))
        return np.where((judged @ judged.T)[pairs] > 0, chances, np.nan)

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
    tables: AgreementTables = {}
    for domain in sorted({domain for samples in by_pair.values() for domain in samples}):
        found: dict[str, dict[str, dict[Statistic, Floats]]] = defaultdict(dict)
        for pair, samples in by_pair.items():
            for metric, values in samples.get(domain, {}).items():
                found[metric][pair] = values
        tables[domain] = {}
        for metric, own in found.items():
            # Its rivals are the metrics that have all its pairs, on those pairs alone.
            rivals = (other for other in found.values() if other.keys() >= own.keys())
            peers = [_mean([other[pair] for pair in own]) for other in rivals]
            estimates = _estimates(_mean(list(own.values())), peers)
            tables[domain][metric] = MetricAgreement(list(own), estimates)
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
            value, (low, high) if low < high else None, bool(is_behind), bool(best[0] == values[0])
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
