"""The settings that say how scores become a ranking."""

from typing import Annotated, Literal

from pydantic import Field

from mtrank.config.base import Settings


class Bootstrap(Settings):
    resamples: Annotated[int, Field(ge=1000, le=100_000)] = 1000
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1


class RankSettings(Settings):
    ranking: Literal["wmt25", "wmt24"] = "wmt25"
    bootstrap: Bootstrap = Bootstrap()
