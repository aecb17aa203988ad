"""The settings that say how data/ is taken in."""

from collections.abc import Mapping
from typing import Any, Literal

from mtrank.config.base import Exclusions, Layered, Names, Settings
from mtrank.config.human import HumanSettings, PairHumanSettings
from mtrank.config.metrics import MetricSettings, PairMetricSettings, PairResourceSettings
from mtrank.model.methods import Unicode


class Unscored(Settings):
    collections: Names = []
    domains: Names = []
    documents: Names = []


class PairIntakeSettings(PairResourceSettings):
    references: bool | None = None
    exclude: Exclusions = {}
    unscored: Unscored = Unscored()
    rank_references: Names = []


class IntakeSettings(Layered):
    """The settings that decide which texts are scored."""

    invalid_submissions: Literal["stop", "exclude"] = "stop"
    exclude: Exclusions = {}
    realign: bool = False
    unicode: Unicode = "match"
    unscored: Unscored = Unscored()
    score_test_suites: bool = False
    rank_references: Names = []
    pairs: Mapping[str, PairIntakeSettings] = {}

    def of_pair(self, pair: str) -> PairIntakeSettings:
        return self.pairs.get(pair) or PairIntakeSettings()

    def excluded_from(self, pair: str) -> dict[str, str]:
        """Map each system that the organizers exclude to their reason."""
        return self.exclude | self.of_pair(pair).exclude

    def ranked_references(self, pair: str) -> set[str]:
        return {*self.rank_references, *self.of_pair(pair).rank_references}


class PairCollectSettings(PairIntakeSettings, PairMetricSettings, PairHumanSettings):
    pass


class CollectSettings(IntakeSettings, MetricSettings, HumanSettings):
    baselines: dict[str, dict[str, Any]] = {}
    pairs: Mapping[str, PairCollectSettings] = {}
