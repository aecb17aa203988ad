"""A pair's human ranking, arranged as the pages and the tables need it."""

from dataclasses import dataclass

from mtrank.model.human import HumanRanking, HumanResult
from mtrank.model.plan import SystemInfo
from mtrank.model.ranking import Standing
from mtrank.render.display import heat, interval

_LABELS = {"ESA": "Human ESA", "DA": "Human DA", "MQM": "Human MQM", "scores": "Human score"}
_PROTOCOLS = {
    "ESA": "Error Span Annotation (ESA)",
    "DA": "Direct Assessment (DA)",
    "MQM": "Multidimensional Quality Metrics (MQM)",
    "HTER": "human-targeted translation edit rate (HTER)",
}


@dataclass(frozen=True)
class HumanRow:
    system: str
    info: SystemInfo
    result: HumanResult
    standing: Standing | None  # None for a reference, which has no AutoRank
    heat: int
    starts_cluster: bool


class HumanTable:
    def __init__(self, ranking: HumanRanking, standings: list[Standing], is_final: bool) -> None:
        self.ranking, results = ranking, list(ranking.results.values())
        self.leads = is_final or ranking.is_substantial
        self._is_hter = ranking.protocol == "HTER"
        self.is_negated = self._is_hter or ranking.is_negated
        self.label = _LABELS.get(ranking.protocol, "HTER") + " (z)" * ranking.is_standardized
        self.protocol = _PROTOCOLS.get(ranking.protocol, "")
        self.arrow = "↓" if self.is_negated else "↑"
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
        comparable = self.rows if ranking.is_linked else []
        self.best_system = next((row for row in comparable if not row.info.is_reference), None)
        modest = (row for row in comparable if row.info.constrained)
        self.best_constrained = (
            next(modest, None) if any(r.info.constrained is False for r in self.rows) else None
        )

    def shown(self, score: float) -> float:
        """Give a score as people gave it or know it, where lower is better."""
        return -score if self.is_negated else score

    def interval(self, result: HumanResult) -> str:
        return (
            interval(sorted(map(self.shown, result.interval)), self.decimals)
            if result.interval
            else ""
        )

    def tied_with(self, row: HumanRow) -> int:
        return sum(other.result.place == row.result.place for other in self.rows) - 1

    def _heat_in(self, domain: str) -> dict[str, int]:
        results = self.ranking.results.items()
        scores = {system: r.by_domain[domain] for system, r in results if domain in r.by_domain}
        return dict(zip(scores, heat(list(scores.values()), higher_is_better=True), strict=True))
