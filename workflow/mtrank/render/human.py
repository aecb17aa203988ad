"""A pair's human ranking, arranged as the pages and the tables need it."""

from dataclasses import dataclass

from mtrank.model.human import HumanRanking, HumanResult
from mtrank.model.plan import SystemInfo
from mtrank.model.ranking import Standing
from mtrank.render.display import heat

_LABELS = {"ESA": "Human ESA", "DA": "Human DA", "MQM": "Human MQM", "scores": "Human score"}


@dataclass(frozen=True)
class HumanRow:
    system: str
    info: SystemInfo
    result: HumanResult
    standing: Standing | None  # None for a reference, which has no AutoRank
    heat: int
    starts_cluster: bool


class HumanTable:
    def __init__(self, ranking: HumanRanking, standings: list[Standing]) -> None:
        self.ranking, results = ranking, list(ranking.results.values())
        self._is_hter = ranking.protocol == "HTER"
        self.label = _LABELS.get(ranking.protocol, "HTER")
        self.arrow = "↓" if self._is_hter else "↑"
        largest = max(abs(result.score) for result in results)
        self.decimals = 3 if largest <= 1 else 2 if largest < 10 or ranking.protocol == "MQM" else 1
        self.has_ranges = results[0].certainty is not None
        self.has_hter = bool(ranking.hter_signature) and not self._is_hter
        self.unjudged = [row for row in standings if row.system not in ranking.results]

        automatic = {row.system: row for row in standings}
        steps = heat([result.score for result in results], higher_is_better=True)
        clusters = [result.certainty and result.certainty.cluster for result in results]
        self.rows = [
            HumanRow(
                system,
                automatic[system].info
                if system in automatic
                else SystemInfo(system, is_reference=True),
                result,
                automatic.get(system),
                steps[at],
                starts_cluster=at > 0 and clusters[at] != clusters[at - 1],
            )
            for at, (system, result) in enumerate(ranking.results.items())
        ]
        self.by_system = {row.system: row for row in self.rows}
        self.domain_heat = {
            domain: self._heat_in(domain)
            for domain in sorted({domain for result in results for domain in result.by_domain})
        }

    def shown(self, score: float) -> float:
        """Give a score as readers know it: HTER is a rate, in which lower is better."""
        return -score if self._is_hter else score

    def level_with(self, row: HumanRow) -> int:
        """Count the systems that cannot be told apart from this one."""
        if sure := row.result.certainty:
            return sure.rank_high - sure.rank_low
        return sum(other.result.place == row.result.place for other in self.rows) - 1

    def _heat_in(self, domain: str) -> dict[str, int]:
        results = self.ranking.results.items()
        scores = {system: r.by_domain[domain] for system, r in results if domain in r.by_domain}
        return dict(zip(scores, heat(list(scores.values()), higher_is_better=True), strict=True))
