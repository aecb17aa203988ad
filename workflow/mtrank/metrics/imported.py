"""Metrics whose scores always come from data/scores/."""

import math
import re
from dataclasses import dataclass

from mtrank.metrics.base import Family, Metric, References

METRICX = re.compile(r"metric[ _-]?x(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Imported(Metric):
    family: Family = Family.REFERENCE
    references: References = References.REQUIRED
    higher_is_better: bool = True
    bounds: tuple[float, float] = (-math.inf, math.inf)
    is_corpus_level: bool = False
    is_learned: bool = True
    repeats_hybrids: bool = False

    def __post_init__(self) -> None:
        # MetricX is published both raw and negated. Its range tells which of them the scores are.
        if METRICX.search(f"{self.id} {self.label}") and self.bounds == Metric.bounds:
            object.__setattr__(self, "bounds", (-25, 0) if self.higher_is_better else (0, 25))

    def obstacle(self) -> str:
        return "mtrank does not compute this metric"

    def settings(self) -> dict[str, object]:
        return {"origin": "imported"}
