"""Each system's results by domain, from whatever has them: AutoRank or else metrics, and people."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mtrank.metrics.base import Metric
from mtrank.model.ranking import Standing
from mtrank.render.display import arrow, fixed, heat
from mtrank.render.human import HumanTable

ByDomain = Mapping[str, Mapping[str, float]]  # and then by system


class Cell(NamedTuple):
    text: str
    heat: int
    place: int
    field: int


@dataclass(frozen=True)
class DomainColumn:
    label: str
    cells: dict[str, dict[str, Cell]]  # by system and domain

    def weakest(self, system: str) -> list[str]:
        """List the domains in which the system has its lowest place, if it has several places."""
        shares = {name: own.place / own.field for name, own in self.cells.get(system, {}).items()}
        is_uneven = len({own.place for own in self.cells.get(system, {}).values()}) > 1
        return [name for name in shares if is_uneven and shares[name] == max(shares.values())]


def domain_columns(
    rows: list[Standing], metrics: Mapping[str, Metric], human: HumanTable | None
) -> list[DomainColumn]:
    ranks = {d: {r.system: r.by_domain[d].autorank for r in rows} for d in rows[0].by_domain}
    columns = [_column("AutoRank\xa0↓", ranks, False, 1)]
    for name, metric in metrics.items():
        domains = [domain for domain, own in rows[0].domain_scores.items() if name in own]
        scores = {d: {row.system: row.domain_scores[d][name] for row in rows} for d in domains}
        label = f"{metric.label}\xa0{arrow(metric)}"
        columns.append(_column(label, scores, metric.higher_is_better, metric.decimals))
    if human:
        judged: dict[str, dict[str, float]] = defaultdict(dict)
        for system, result in human.ranking.results.items():
            for domain, score in result.by_domain.items():
                judged[domain][system] = human.shown(score)
        label = f"{human.label}\xa0{human.arrow}"
        columns.append(_column(label, judged, not human.is_negated, human.decimals))
    return [column for column in columns if column.cells]


def _column(label: str, values: ByDomain, higher_is_better: bool, decimals: int) -> DomainColumn:
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    for domain, scores in sorted(values.items()):
        order = sorted((round(score, 9) for score in scores.values()), reverse=higher_is_better)
        steps = heat(list(scores.values()), higher_is_better)
        for (system, score), step in zip(scores.items(), steps, strict=True):
            place = 1 + order.index(round(score, 9))
            cells[system][domain] = Cell(fixed(score, decimals), step, place, len(order))
    return DomainColumn(label, dict(cells))
