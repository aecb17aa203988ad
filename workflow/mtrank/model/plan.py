"""What the collect stage found and decided: who is ranked in each pair, and on what."""

from dataclasses import dataclass, field
from typing import Any

from mtrank.config.task import Config
from mtrank.model.segments import Segments
from mtrank.problems import Problem


@dataclass(frozen=True)
class SystemInfo:
    """A system's metadata, as it holds in one pair. None means unknown."""

    display_name: str
    constrained: bool | None = None
    track: str = ""
    organizer: bool = False
    supported: bool | None = None
    params_b: str = ""  # as printed: whole billions, or "<1"
    description: str = ""
    is_reference: bool = False  # a human translation, ranked among the systems


@dataclass(frozen=True)
class MetricChoice:
    ranked: list[str]
    extra: list[str]
    rule: str  # the sentences that explain the choice on the pair's page

    @property
    def shown(self) -> list[str]:
        return self.ranked + self.extra


@dataclass(frozen=True)
class PairPlan:
    pair: str
    title: str
    systems: dict[str, SystemInfo]
    segments: Segments
    metrics: MetricChoice
    imported: list[str]  # the metrics whose scores come from data/scores/


@dataclass(frozen=True)
class Exclusion:
    pair: str  # empty for a file that belongs to no known pair
    system: str
    reason: str


@dataclass(frozen=True)
class Plan:
    config: Config
    pairs: list[PairPlan]
    exclusions: list[Exclusion] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    display_names: dict[str, list[str]] = field(default_factory=dict)  # of the excluded, too
    overrides: dict[str, Any] = field(default_factory=dict)  # from the run's options

    def pairs_to_compute(self, metric: str) -> list[PairPlan]:
        return [p for p in self.pairs if metric in p.metrics.shown and metric not in p.imported]
