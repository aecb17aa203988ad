"""One metric's scores in one pair."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from mtrank.metrics.base import Measurement, Metric
from mtrank.model.arrays import Floats, StoredFloats
from mtrank.problems import Problem


@dataclass(frozen=True)
class Scores:
    metric: str
    pair: str
    signature: str
    by_system: dict[str, float]
    # What Metric.measure gives, with the systems in the order of `by_system`.
    by_segment: StoredFloats | None = None
    cut: dict[str, int] = field(default_factory=dict)  # segments past the model's limit, by system
    cost_usd: float = 0.0

    def rows(self, systems: list[str]) -> Floats:
        """These systems' part of `by_segment`, in this order."""
        assert self.by_segment is not None
        places = {system: at for at, system in enumerate(self.by_system)}
        return self.by_segment[[places[system] for system in systems]]

    def missing(self) -> dict[str, int]:
        """The number of segments without a score, for each system that has any."""
        if self.by_segment is None or self.by_segment.ndim > 2:
            return {}
        counts = np.isnan(self.by_segment).sum(axis=1).tolist()
        return {system: n for system, n in zip(self.by_system, counts, strict=True) if n}

    def coverage_problems(self, max_share: float) -> list[Problem]:
        problems = []
        total = 0 if self.by_segment is None else self.by_segment.shape[1]
        for system, missing in self.missing().items():
            share = missing / total
            cause = f"'{system}' has no {self.metric} score for {missing} of {total} segments"
            found = partial(Problem, "missing-scores", pair=self.pair, system=system)
            if share > max_share:
                cause += f" ({share:.1%}), above max_missing_share ({max_share:.1%})."
                cure = "Supply the scores, exclude the system, or raise the setting."
                problems.append(found(cause, cure))
            else:
                problems.append(found(f"{cause}; its mean leaves them out.", severity="warning"))
        return problems


def system_scores(metric: Metric, by_segment: Floats) -> Floats:
    if metric.is_corpus_level:
        return metric.from_totals(by_segment.sum(axis=1))
    # A contiguous copy makes the sums, to the last bit, independent of how the array was built.
    by_segment = np.ascontiguousarray(by_segment)
    scored = (~np.isnan(by_segment)).sum(axis=1)
    return np.asarray(np.nansum(by_segment, axis=1) / np.where(scored, scored, np.nan))


def summarize(
    metric: Metric, pair: str, signature: str, systems: list[str], by_segment: Floats
) -> Scores:
    by_system = dict(zip(systems, system_scores(metric, by_segment).tolist(), strict=True))
    return Scores(metric.id, pair, signature, by_system, by_segment)


def from_measurement(
    metric: Metric, pair: str, systems: list[str], measured: Measurement
) -> Scores:
    scores = summarize(metric, pair, measured.signature, systems, measured.values)
    counts = [] if measured.cut is None else measured.cut.sum(axis=1).tolist()
    cut = {system: count for system, count in zip(systems, counts, strict=False) if count}
    return replace(scores, cut=cut, cost_usd=measured.cost_usd)
