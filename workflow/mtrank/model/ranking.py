"""The outcome of a task: all that the tables and the site show."""

from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from mtrank.model.human import Agreement, HumanRanking
from mtrank.model.plan import BoardPlan, Exclusion, SystemInfo
from mtrank.problems import Problem

# The trained metrics put a system "far above" the judges from this share of the field on, and at
# least this many places.
FAR_SHARE, FAR_PLACES = 0.2, 3


@dataclass(frozen=True)
class Resampling:
    unit: Literal["document", "segment"]
    count: int
    widening: float


@dataclass(frozen=True)
class Certainty:
    """What the bootstrap says about a system's AutoRank."""

    interval: tuple[float, float]
    rank_low: int
    rank_high: int
    cluster: int
    ahead_of: dict[str, float]  # by rival: the share of resamples in which this system is ahead
    beats: list[str]  # the rivals that it is significantly ahead of
    humeval_chance: float | None


@dataclass(frozen=True)
class MetricResult:
    place: int
    interval: tuple[float, float] | None
    share: float | None  # of AutoRank - 1; None for a metric that does not rank
    place_without: int | None  # the system's place when this metric is left out


@dataclass(frozen=True)
class DomainResult:
    autorank: float
    place: int
    scores: dict[str, float]


@dataclass(frozen=True)
class FamilyResult:
    """A system's result by the lexical metrics, the trained ones or the judges alone."""

    autorank: float
    place: int


@dataclass(frozen=True)
class FamilyPlaces:
    """A system's places by the trained metrics alone, and by the judges alone."""

    trained: int
    judges: int
    is_far_apart: bool  # the trained metrics put it far higher


@dataclass(frozen=True)
class Standing:
    system: str
    info: SystemInfo
    autorank: float
    place: int
    humeval: bool | None
    passed_over: bool
    certainty: Certainty | None  # None unless every ranked metric has segment scores
    scores: dict[str, float]
    by_metric: dict[str, MetricResult]
    by_domain: dict[str, DomainResult]
    families: FamilyPlaces | None
    missing: dict[str, int]  # segments without a score, by metric
    cut: dict[str, int]  # segments past the model's limit, by metric
    # By domain and metric, where some ranked metric has no domains, so that AutoRank has none.
    domain_scores: dict[str, dict[str, float]] = field(default_factory=dict)
    by_family: dict[str, FamilyResult] = field(default_factory=dict)  # if there are several


@dataclass(frozen=True)
class Run:
    """A run with no place: it is put on the scale of the ranked ones, and moves none of them."""

    system: str
    info: SystemInfo
    autorank: float | None  # None where the ranked ones are level, and so give no scale
    interval: tuple[float, float] | None
    scores: dict[str, float]
    order: int = 0  # among such runs
    missing: dict[str, int] = field(default_factory=dict)
    cut: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class BoardRanking:
    plan: BoardPlan
    standings: list[Standing]  # best first
    signatures: dict[str, str]
    costs_usd: dict[str, float]  # of the replies that a judge's scores rest on
    resampling: Resampling | None
    correlations: dict[str, dict[str, float | None]]  # Pearson's r between segment scores
    human: HumanRanking | None = None
    left_out: dict[str, int] = field(default_factory=dict)  # for want of a reference, by metric
    other_runs: list[Run] = field(default_factory=list)  # best first
    samples: dict[str, int] = field(default_factory=dict)  # segments scored, for each estimate

    @property
    def runs(self) -> list[Standing | Run]:
        return [*self.standings, *self.other_runs]


@dataclass(frozen=True)
class Place:
    place: int
    rank_low: int | None  # None unless every board has intervals
    rank_high: int | None


@dataclass(frozen=True)
class OverallRow:
    system: str  # or a team, where its runs differ by pair
    runs: dict[str, str]  # the system that stands for it, by board
    track: str
    score: float | None = None  # None if it is not ranked
    interval: tuple[float, float] | None = None
    among_all: Place | None = None
    in_track: Place | None = None
    by_family: dict[str, int] = field(default_factory=dict)  # its place, on the boards that have it


@dataclass(frozen=True)
class OverallRanking:
    test_set: str
    by: str  # a metric's id, or "autorank"
    boards: list[str]
    rows: list[OverallRow]  # best first, and then those that are not ranked


@dataclass(frozen=True)
class Ranking:
    boards: list[BoardRanking]
    exclusions: list[Exclusion]
    problems: list[Problem]
    agreement: Agreement | None = None
    display_names: dict[str, list[str]] = field(default_factory=dict)  # of the excluded, too
    overall: list[OverallRanking] = field(default_factory=list)  # for each set
    teams: dict[str, str] = field(default_factory=dict)  # by system, the excluded too
    memberships: list[tuple[str, str]] = field(default_factory=list)  # as in Plan

    def typical_places(self) -> dict[str, float]:
        """Give each ranked system its mean place, as a share of each board's systems."""
        shares = defaultdict(list)
        for board in self.boards:
            for row in board.standings:
                shares[row.system].append((row.place - 0.5) / len(board.standings))
        return {system: fmean(own) for system, own in shares.items()}
