"""What the collect stage found and decided: who is ranked on each board, and on what."""

from dataclasses import dataclass, field

from mtrank.model.board import Board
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
    is_track_unknown: bool = False  # although the pair's other systems have theirs
    team: str = ""
    is_primary: bool = True


@dataclass(frozen=True)
class MetricChoice:
    ranked: list[str]
    extra: list[str]
    rule: str  # the sentences that explain the choice on the pair's page
    optional: list[str] = field(default_factory=list)  # extras that are shown only if at hand
    notice: str = ""  # for the organizer, where the configured metrics do not rank
    reason: str = ""  # why the rule leaves out what it does

    @property
    def shown(self) -> list[str]:
        return self.ranked + self.extra


@dataclass(frozen=True)
class BoardPlan:
    board: Board
    systems: dict[str, SystemInfo]
    segments: Segments
    metrics: MetricChoice
    imported: list[str]  # the metrics whose scores come from data/scores/
    lines: list[int] = field(default_factory=list)  # each segment's, in a line-aligned source
    # Where there are no documents: a number for each segment that other boards share with it.
    origins: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Exclusion:
    pair: str  # empty for a file that belongs to no known pair
    system: str
    reason: str
    is_invalid: bool = False  # or else the organizers named it
    test_set: str = ""
    display_name: str = ""  # on the site


@dataclass(frozen=True)
class Plan:
    boards: list[BoardPlan]
    exclusions: list[Exclusion] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    display_names: dict[str, list[str]] = field(default_factory=dict)  # of the excluded, too
    teams: dict[str, str] = field(default_factory=dict)  # likewise
    # Each system and team that any row joins, in any set.
    memberships: list[tuple[str, str]] = field(default_factory=list)

    def boards_to_compute(self, metric: str) -> list[BoardPlan]:
        return [b for b in self.boards if metric in b.metrics.shown and metric not in b.imported]
