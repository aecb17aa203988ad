"""How one board's system scores become AutoRanks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mtrank.config.rank import RankSettings
from mtrank.metrics.base import Metric
from mtrank.metrics.summary import fill_missing
from mtrank.model.arrays import Floats
from mtrank.model.methods import Method, MissingScores
from mtrank.model.plan import BoardPlan
from mtrank.model.scores import Scores
from mtrank.rank.autorank import autorank, metric_shares

# System scores by metric. Systems run along the last axis, after any axis of resamples.
Columns = Mapping[str, Floats]


@dataclass(frozen=True)
class AutoRanker:
    metrics: dict[str, Metric]  # all that are shown
    ranked: list[str]
    method: Method
    scale_to: int | None
    missing_scores: MissingScores

    @classmethod
    def of(cls, config: RankSettings, plan: BoardPlan) -> "AutoRanker":
        metrics = {name: config.metric(name) for name in plan.metrics.shown}
        scale = config.scale_of(plan.board)
        return cls(metrics, plan.metrics.ranked, config.ranking, scale, config.missing_scores)

    def complete(self, scores: Mapping[str, Scores]) -> dict[str, Scores]:
        """Apply the task's rule for missing scores to each metric."""
        return {n: fill_missing(m, scores[n], self.missing_scores) for n, m in self.metrics.items()}

    def autorank(self, columns: Columns, metrics: Sequence[str] | None = None) -> Floats:
        return autorank(self._table(columns, metrics or self.ranked), self.method, self.scale_to)

    def shares(self, columns: Columns) -> dict[str, Floats]:
        shares = metric_shares(self._table(columns, self.ranked), self.method, self.scale_to)
        return dict(zip(self.ranked, shares.T, strict=True))

    def merit(self, columns: Columns, metric: str) -> Floats:
        """Give the metric's scores, signed so that higher is better."""
        return columns[metric] if self.metrics[metric].higher_is_better else -columns[metric]

    def _table(self, columns: Columns, metrics: Sequence[str]) -> Floats:
        # With the systems contiguous in memory, sorts and extremes over them are much quicker.
        return np.stack([self.merit(columns, name) for name in metrics], axis=-2).swapaxes(-1, -2)
