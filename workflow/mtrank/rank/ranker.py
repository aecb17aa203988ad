"""How one board's system scores become AutoRanks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mtrank.config.rank import RankSettings
from mtrank.metrics.base import Metric
from mtrank.metrics.summary import fill_missing, segment_scores, sharpen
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
    weights: dict[str, float]

    @classmethod
    def of(cls, config: RankSettings, plan: BoardPlan) -> "AutoRanker":
        config = config.at(plan.board)
        metrics = {name: config.metric(name) for name in plan.metrics.shown}
        scale = config.scale_of(plan.board)
        return cls(
            metrics,
            plan.metrics.ranked,
            config.ranking,
            scale,
            config.missing_scores,
            config.weights,
        )

    def complete(self, scores: Mapping[str, Scores]) -> dict[str, Scores]:
        """Apply the task's rule for missing scores, and let whole metrics sharpen sampled ones."""
        filled = {
            n: fill_missing(m, scores[n], self.missing_scores) for n, m in self.metrics.items()
        }
        whole = [
            n for n in self.ranked if filled[n].by_segment is not None and not filled[n].unsampled
        ]
        for name, own in filled.items():
            if own.unsampled:
                rows = {n: filled[n].rows(list(own.by_system)) for n in whole}
                filled[name] = sharpen(
                    self.metrics[name],
                    own,
                    [segment_scores(self.metrics[n], rows[n]) for n in whole],
                )
        return filled

    def autorank(
        self, columns: Columns, metrics: Sequence[str] | None = None, field: Columns | None = None
    ) -> Floats:
        names = metrics or self.ranked
        scale = self._table(field, names) if field else None
        return autorank(
            self._table(columns, names), self.method, self.scale_to, self._weights(names), scale
        )

    def shares(self, columns: Columns) -> dict[str, Floats]:
        table = self._table(columns, self.ranked)
        shares = metric_shares(table, self.method, self.scale_to, self._weights(self.ranked))
        return dict(zip(self.ranked, shares.T, strict=True))

    def merit(self, columns: Columns, metric: str) -> Floats:
        """Give the metric's scores, signed so that higher is better."""
        return columns[metric] if self.metrics[metric].higher_is_better else -columns[metric]

    def _weights(self, metrics: Sequence[str]) -> Floats | None:
        return np.array([self.weights.get(name, 1.0) for name in metrics]) if self.weights else None

    def _table(self, columns: Columns, metrics: Sequence[str]) -> Floats:
        # With the systems contiguous in memory, sorts and extremes over them are much quicker.
        return np.stack([self.merit(columns, name) for name in metrics], axis=-2).swapaxes(-1, -2)


def observed_columns(scores: Mapping[str, Scores], systems: list[str]) -> dict[str, Floats]:
    return {name: np.array([own.by_system[s] for s in systems]) for name, own in scores.items()}
