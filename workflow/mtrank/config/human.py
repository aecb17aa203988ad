"""The settings that say how people's judgments are read and compared."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import FiniteFloat, model_validator

from mtrank.config.base import Settings
from mtrank.model.methods import HumanTest, Numbering


class Human(Settings):
    """None leaves a pair with the task's value."""

    test: HumanTest | None = None
    standardize: bool | None = None
    scale: tuple[FiniteFloat, FiniteFloat] | None = None
    higher_is_better: bool | None = None
    numbering: Numbering | None = None
    blank_post_edits: Literal["unchanged", "skip"] | None = None

    @model_validator(mode="after")
    def _check_scale(self) -> Self:
        if self.scale and self.scale[0] >= self.scale[1]:
            raise ValueError("Write the scale as [LOW, HIGH]; 'higher_is_better' turns it round.")
        return self


class PairHumanSettings(Settings):
    human: Human = Human()


class HumanSettings(Settings):
    human: Human = Human()
    pairs: Mapping[str, PairHumanSettings] = {}

    def human_of(self, pair: str) -> Human:
        own = self.pairs.get(pair, PairHumanSettings()).human
        return self.human.model_copy(update=own.model_dump(exclude_none=True))
