"""The settings that say how scores become a ranking."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from mtrank.config.base import Names, Settings, as_mapping
from mtrank.config.human import HumanSettings, PairHumanSettings
from mtrank.config.metrics import MetricSettings, PairMetricSettings
from mtrank.model.board import Board
from mtrank.model.methods import DEFAULT_METHOD, Method, MissingScores
from mtrank.problems import Problem


class Bootstrap(Settings):
    resamples: Annotated[int, Field(ge=1000, le=100_000)] = 1000
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1


class Humeval(Settings):
    enabled: bool = True
    constrained: NonNegativeInt | None = None
    total: NonNegativeInt | None = None
    pass_over: Names = []


class Overall(Settings):
    enabled: bool = True
    by: str = "autorank"
    missing: Literal["apart", "zero"] = "apart"


class Quotas(NamedTuple):
    pass_over: list[str]
    constrained: int = 8
    total: int = 18


_SWITCH = BeforeValidator(lambda v: {"enabled": v} if isinstance(v, str | bool) else v)
HumevalOrSwitch = Annotated[Humeval, _SWITCH]


# By a warning's code, the systems for which it is dismissed. An empty list stands for all.
Dismissals = Annotated[dict[str, Names], BeforeValidator(as_mapping)]


class PairRankSettings(PairMetricSettings, PairHumanSettings):
    humeval: HumevalOrSwitch | None = None
    scale_to: PositiveInt | None = None
    dismiss: Dismissals = {}


class RankSettings(MetricSettings, HumanSettings):
    ranking: Method = DEFAULT_METHOD
    missing_scores: MissingScores = "worst"
    bootstrap: Bootstrap = Bootstrap()
    runs: Literal["primary", "best"] = "primary"
    overall: Annotated[Overall, _SWITCH] = Overall()
    dismiss: Dismissals = {}
    humeval: HumevalOrSwitch | None = None
    pairs: Mapping[str, PairRankSettings] = {}

    @model_validator(mode="after")
    def _check_quotas(self) -> Self:
        for pair in ["", *self.pairs]:
            quotas = self.quotas_of(Board(pair))
            if quotas and quotas.constrained > quotas.total:
                raise ValueError(
                    f"{pair and f'pairs.{pair}.'}humeval: 'constrained' ({quotas.constrained}) "
                    f"is above 'total' ({quotas.total}). Set both."
                )
        return self

    def dismisses(self, warning: Problem) -> bool:
        settings = self.of_set(warning.test_set)
        own = settings.pairs.get(warning.pair, PairRankSettings()).dismiss
        lists = [layer[warning.code] for layer in (settings.dismiss, own) if warning.code in layer]
        return any(not systems or warning.system in systems for systems in lists)

    def scale_of(self, board: Board) -> int | None:
        return self.pairs.get(board.pair, PairRankSettings()).scale_to

    def quotas_of(self, board: Board) -> Quotas | None:
        """Overlay the task's quotas with the pair's. The systems passed over add up."""
        own = self.pairs.get(board.pair, PairRankSettings()).humeval
        layers = [layer for layer in (self.humeval, own) if layer]
        if not layers or not layers[-1].enabled:
            return None
        given = {key: n for layer in layers for key, n in layer if type(n) is int}
        return Quotas([name for layer in layers for name in layer.pass_over], **given)
