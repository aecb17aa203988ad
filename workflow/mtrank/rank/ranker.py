"""One pair's systems, and how their scores become AutoRanks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mtrank.config.task import Config
from mtrank.metrics.base import Metric
from mtrank.model.arrays import Floats
from mtrank.model.plan import PairPlan
from mtrank.rank.autorank import Method, autorank, metric_shares

# System scores by metric. Systems run along the last axis, after any axis of resamples.
Columns = Mapping[str, Floats]


@dataclass(frozen=True)
class Field:
    metrics: dict[str, Metric]  # all that are shown
    ranked: list[str]
    method: Method
    scale_to: int | None

    @classmethod
    def of(cls, config: Config, pair: PairPlan) -> "Field":
        catalog = config.active_metrics()
        metrics = {name: catalog[name] for name in pair.metrics.shown}
        return cls(metrics, pair.metrics.ranked, config.ranking, config.of_pair(pair.pair).scale_to)

    def autorank(self, columns: Columns, metrics: Sequence[str] | None = None) -> Floats:
        return autorank(self._table(columns, metrics or self.ranked), self.method, self.scale_to)

    def shares(self, columns: Columns) -> dict[str, Floats]:
        shares = metric_shares(self._table(columns, self.ranked), self.method, self.scale_to)
        return dict(zip(self.ranked, shares.T, strict=True))

    def merit(self, columns: Columns, metric: str) -> Floats:
        """The metric's scores, signed so that higher is better."""
        return columns[metric] if self.metrics[metric].higher_is_better else -columns[metric]

    def _table(self, columns: Columns, metrics: Sequence[str]) -> Floats:
        # With the systems contiguous in memory, sorts and extremes over them are much quicker.
        return np.stack([self.merit(columns, name) for name in metrics], axis=-2).swapaxes(-1, -2)
