"""The settings that say how data/ is taken in."""

from typing import Literal

from mtrank.config.base import Exclusions, Names, Settings


class Unscored(Settings):
    collections: Names = []
    domains: Names = []
    documents: Names = []


class IntakeSettings(Settings):
    invalid_submissions: Literal["stop", "exclude"] = "stop"
    exclude: Exclusions = {}
    realign: bool = False
    unscored: Unscored = Unscored()
    score_test_suites: bool = False
    rank_references: Names = []


class PairIntakeSettings(Settings):
    references: bool | None = None
    exclude: Exclusions = {}
    unscored: Unscored = Unscored()
    rank_references: Names = []
