"""The settings that say which metrics a task has, and how they are run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from mtrank.config.base import Layered, Names, Settings, merged
from mtrank.config.define import define_metric
from mtrank.languages import Language
from mtrank.llm.budget import DEFAULT_BUDGET_USD
from mtrank.metrics.base import DEFAULT_MISSING_SHARE, Metric
from mtrank.metrics.catalog import find_metric
from mtrank.metrics.lexical.chrf import Chrf
from mtrank.model.board import Board


def _each_once(ids: list[str]) -> list[str]:
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise ValueError(f"'{repeated[0]}' is listed twice. List each metric once.")
    return ids


Ids = Annotated[Names, AfterValidator(_each_once)]
Weights = dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]]


class PairDefinitions(Settings):
    define: dict[str, dict[str, Any]] = {}


class MetricDefinitions(Layered):
    define: dict[str, dict[str, Any]] = {}
    max_missing_share: Annotated[float, Field(ge=0, lt=1)] = DEFAULT_MISSING_SHARE
    pairs: Mapping[str, PairDefinitions] = {}

    def at(self, board: Board) -> Self:
        """Give the settings of one board: its set's, with its pair's metrics laid over them."""
        settings = self.of_set(board.test_set)
        pair = settings.pairs.get(board.pair)
        own = {key: getattr(pair, key, None) for key in _BY_PAIR}
        if not (own := {key: value for key, value in own.items() if value not in (None, {})}):
            return settings
        below = {key: getattr(settings, key) for key in own}
        return settings.model_copy(update=merged(below, own))

    def scopes(self) -> dict[Board, Self]:
        """Map the task, its sets, and each pair that has metrics of its own to their settings."""
        return {
            board: own
            for name in ("", *self.sets)
            for pair in ("", *self.of_set(name).pairs)
            if (own := self.at(board := Board(pair, name))) is not self.of_set(name) or not pair
        }

    def metric(self, name: str) -> Metric:
        if name in self.define:
            return define_metric(name, self.define[name])
        return find_metric(name, also_known=self.define)


_BY_PAIR = ("define", "metrics", "extra_metrics", "weights")


class PairResourceSettings(Settings):
    low_resource: bool | None = None


class PairMetricSettings(PairDefinitions, PairResourceSettings):
    metrics: Annotated[Ids, Field(min_length=1)] | None = None
    extra_metrics: Ids | None = None
    weights: Weights = {}


class MetricSettings(MetricDefinitions):
    metrics: Annotated[Ids, Field(min_length=1)]
    extra_metrics: Ids = []
    weights: Weights = {}
    low_resource_metric: str | None = None
    low_resource_extras: bool = True
    languages: dict[str, str] = {}
    pairs: Mapping[str, PairMetricSettings] = {}

    @model_validator(mode="after")
    def _check_repeats(self) -> Self:
        _each_once([*self.metrics, *self.extra_metrics])
        return self

    def fallback_metric(self) -> str:
        """Name the metric that ranks a low-resource pair: by default, the task's own chrF."""
        own = (n for n in (*self.metrics, *self.extra_metrics) if isinstance(self.metric(n), Chrf))
        return self.low_resource_metric or next(own, "chrf++")

    def own_metrics(self) -> dict[str, Metric]:
        """Give the metrics that a board with just these settings may use."""
        ids = [*self.metrics, *self.extra_metrics]
        declared = any(pair.low_resource for pair in self.pairs.values())
        if declared or any(self.metric(name).is_learned for name in self.metrics):
            ids.append(self.fallback_metric())
        return {name: self.metric(name) for name in ids}

    def active_metrics(self) -> dict[str, Metric]:
        """Give the metrics that some board may use, each as the first such scope defines it."""
        found: dict[str, Metric] = {}
        for scope in self.scopes().values():
            found |= {name: own for name, own in scope.own_metrics().items() if name not in found}
        return found

    def name_of(self, language: Language) -> str:
        """Name a language in the task's own words, if it has any for it."""
        return next(filter(None, map(self.languages.get, language.spellings)), "") or language.name


class ScoreSettings(MetricDefinitions):
    cache: Path = Path("cache")


class PreflightSettings(ScoreSettings, MetricSettings):
    budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] = DEFAULT_BUDGET_USD
    pairs: Mapping[str, PairMetricSettings] = {}
