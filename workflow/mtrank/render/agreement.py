"""The agreement with people, arranged for its page and its download."""

import math
from dataclasses import dataclass

from mtrank.model.human import AUTORANK, Agreement, MetricAgreement, Statistic
from mtrank.render.human import HumanRow
from mtrank.render.site import BoardView, Site

STATISTICS: dict[Statistic, str] = {
    "accuracy": "Pairwise accuracy",
    "soft_accuracy": "Soft pairwise accuracy",
    "spearman": "Spearman",
    "pearson": "Pearson",
    "kendall": "Kendall",
}
COLUMNS = ("pair", "domain", "metric", "statistic", "value", "low", "high", "is_behind", "pairs")
_MARGIN = 0.06


@dataclass(frozen=True)
class Axis:
    """A plot's axis, from the worst value to the best, with a margin."""

    worst: float
    best: float

    def share(self, value: float) -> float:
        span = self.best - self.worst
        return _MARGIN + (1 - 2 * _MARGIN) * ((value - self.worst) / span if span else 0.5)

    def ticks(self) -> list[tuple[float, str]]:
        low, high = sorted((self.worst, self.best))
        if low == high:
            return [(0.5, f"{low:z.4g}")]
        power = 10.0 ** math.floor(math.log10((high - low) / 4))
        step = next(power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) <= 5)
        values = (step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1))
        return [(self.share(value), f"{value:z.6g}") for value in values]


@dataclass(frozen=True)
class Scatter:
    x: Axis
    y: Axis
    decimals: int
    points: list[tuple[HumanRow, float, float]]  # with the metric's score and the human one


def scatter(board: BoardView, metric: str) -> Scatter:
    assert board.human
    is_rank = metric == AUTORANK
    points = [
        (row, own.autorank if is_rank else own.scores[metric], board.human.shown(row.result.score))
        for row in board.human.rows
        if (own := row.standing) and row.result.is_well_judged
    ]
    scores = sorted(score for _, score, _ in points)
    if is_rank or not board.metrics[metric].higher_is_better:
        scores.reverse()
    decimals = 1 if is_rank else board.metrics[metric].decimals
    return Scatter(Axis(scores[0], scores[-1]), Axis(points[-1][2], points[0][2]), decimals, points)


def label(site: Site, metric: str) -> str:
    return "AutoRank" if metric == AUTORANK else site.metrics[metric].label


def best_first(table: dict[str, MetricAgreement]) -> list[tuple[str, MetricAgreement]]:
    """Sort the metrics, those with most pairs first: means over other pairs do not compare."""
    return sorted(
        table.items(),
        key=lambda item: (-len(item[1].pairs), item[1].pairs, -item[1].estimates["accuracy"].value),
    )


def rows(agreement: Agreement) -> list[list[object]]:
    """List the download's rows. An empty pair is the mean of all, as is an empty domain."""
    return [
        [
            *(board, domain, metric, name, found.value, *(found.interval or (None, None))),
            *(found.is_behind, " ".join(of_metric.pairs)),
        ]
        for board, tables in ({"": agreement.overall} | agreement.by_pair).items()
        for domain, table in tables.items()
        for metric, of_metric in table.items()
        for name, found in of_metric.estimates.items()
    ]
