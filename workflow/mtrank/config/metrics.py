"""The settings that say which metrics a task has, and how they are run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from mtrank.config.base import Names, Settings
from mtrank.config.define import define_metric
from mtrank.llm.budget import DEFAULT_BUDGET_USD
from mtrank.metrics.base import DEFAULT_MISSING_SHARE, Metric
from mtrank.metrics.catalog import find_metric
from mtrank.metrics.lexical.chrf import Chrf


class MetricDefinitions(Settings):
    define: dict[str, dict[str, Any]] = {}
    max_missing_share: Annotated[float, Field(ge=0, lt=1)] = DEFAULT_MISSING_SHARE

    def metric(self, name: str) -> Metric:
        if name in self.define:
            return define_metric(name, self.define[name])
        return find_metric(name, also_known=self.define)


class PairMetricSettings(Settings):
    low_resource: bool | None = None


class MetricSettings(MetricDefinitions):
    metrics: Annotated[Names, Field(min_length=1)]
    extra_metrics: Names = []
    low_resource_metric: str | None = None
    low_resource_extras: bool = True
    pairs: Mapping[str, PairMetricSettings] = {}

    @field_validator("metrics", "extra_metrics")
    @classmethod
    def _check_repeats(cls, ids: list[str], info: ValidationInfo) -> list[str]:
        listed = ids + info.data.get("metrics", [])
        if repeated := [name for name in ids if listed.count(name) > 1]:
            raise ValueError(f"'{repeated[0]}' is listed twice. List each metric once.")
        return ids

    def fallback_metric(self) -> str:
        """Name the metric that ranks a low-resource pair: by default, the task's own chrF."""
        own = (n for n in (*self.metrics, *self.extra_metrics) if isinstance(self.metric(n), Chrf))
        return self.low_resource_metric or next(own, "chrf++")

    def active_metrics(self) -> dict[str, Metric]:
        """Give the metrics that some pair may use."""
        ids = [*self.metrics, *self.extra_metrics]
        declared = any(pair.low_resource for pair in self.pairs.values())
        if declared or any(self.metric(name).is_learned for name in self.metrics):
            ids.append(self.fallback_metric())
        return {name: self.metric(name) for name in ids}


class ScoreSettings(MetricDefinitions):
    cache: Path = Path("cache")


class PreflightSettings(ScoreSettings, MetricSettings):
    budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] = DEFAULT_BUDGET_USD
