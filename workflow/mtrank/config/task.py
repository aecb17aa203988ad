"""A task's settings. config/README.md describes each of them."""

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from mtrank.config.base import Names, Settings, refuse_unknown_keys, validate, without_unset
from mtrank.config.collect import IntakeSettings, PairIntakeSettings
from mtrank.config.define import define_metric
from mtrank.config.overrides import blaming_overrides
from mtrank.config.rank import RankSettings
from mtrank.config.render import RenderSettings
from mtrank.files.yamlfiles import read_yaml
from mtrank.llm.budget import DEFAULT_BUDGET_USD
from mtrank.llm.endpoint import Translator
from mtrank.metrics.base import DEFAULT_MISSING_SHARE, Metric
from mtrank.metrics.catalog import find_metric
from mtrank.problems import MtrankError, Problem, gather, stop_on_errors, suggest


class Humeval(Settings):
    enabled: bool = True
    constrained: NonNegativeInt = 8
    total: NonNegativeInt = 18
    pass_over: Names = []


HumevalOrSwitch = Annotated[
    Humeval,
    BeforeValidator(lambda value: {"enabled": value} if isinstance(value, str | bool) else value),
]


class PairSettings(PairIntakeSettings):
    low_resource: bool | None = None
    humeval: HumevalOrSwitch | None = None
    scale_to: PositiveInt | None = None


class Config(IntakeSettings, RankSettings, RenderSettings):
    format: Literal["1", 1] = 1
    metrics: Annotated[Names, Field(min_length=1)]
    extra_metrics: Names = []
    low_resource_metric: str = "chrf++"
    max_missing_share: Annotated[float, Field(ge=0, lt=1)] = DEFAULT_MISSING_SHARE
    humeval: HumevalOrSwitch | None = None
    pairs: dict[str, PairSettings] = {}
    budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] = DEFAULT_BUDGET_USD
    cache: Path = Path("cache")
    baselines: dict[str, dict[str, Any]] = {}
    define: dict[str, dict[str, Any]] = {}

    @field_validator("metrics", "extra_metrics")
    @classmethod
    def _check_repeats(cls, ids: list[str], info: ValidationInfo) -> list[str]:
        listed = ids + info.data.get("metrics", [])
        if repeated := [name for name in ids if listed.count(name) > 1]:
            raise ValueError(f"'{repeated[0]}' is listed twice. List each metric once.")
        return ids

    @model_validator(mode="after")
    def _check_quotas(self) -> Self:
        for pair in ["", *self.pairs]:
            quotas = self.humeval_of(pair)
            if quotas and quotas.constrained > quotas.total:
                raise ValueError(
                    f"{pair and f'pairs.{pair}.'}humeval: 'constrained' ({quotas.constrained}) "
                    f"is above 'total' ({quotas.total}). Set both."
                )
        return self

    def of_pair(self, pair: str) -> PairSettings:
        return self.pairs.get(pair) or PairSettings()

    def excluded_from(self, pair: str) -> dict[str, str]:
        """The systems that the organizers exclude, each with their reason."""
        return self.exclude | self.of_pair(pair).exclude

    def ranked_references(self, pair: str) -> set[str]:
        return {*self.rank_references, *self.of_pair(pair).rank_references}

    def humeval_of(self, pair: str) -> Humeval | None:
        """The task's quotas, overlaid with the pair's; the systems passed over add up."""
        layers = [layer for layer in (self.humeval, self.of_pair(pair).humeval) if layer]
        if not layers or not layers[-1].enabled:
            return None
        merged = {key: getattr(layer, key) for layer in layers for key in layer.model_fields_set}
        passed_over = [name for layer in layers for name in layer.pass_over]
        return Humeval.model_validate(merged | {"enabled": True, "pass_over": passed_over})

    def metric(self, name: str) -> Metric:
        if name in self.define:
            return define_metric(name, self.define[name])
        return find_metric(name, also_known=self.define)

    def baseline(self, name: str) -> Translator:
        if name not in self.baselines:
            cure = suggest(name, self.baselines, "Add it under 'baselines' in the config.")
            raise MtrankError(Problem("config", f"There is no baseline '{name}'.", cure))
        return _baseline(name, self.baselines[name])

    def active_metrics(self) -> dict[str, Metric]:
        """The metrics that some pair may use."""
        ids = [*self.metrics, *self.extra_metrics]
        declared = any(pair.low_resource for pair in self.pairs.values())
        if declared or any(self.metric(name).is_learned for name in self.metrics):
            ids.append(self.low_resource_metric)
        return {name: self.metric(name) for name in ids}


def load_config(path: Path, overrides: Mapping[str, object] | None = None) -> Config:
    """Read and check the file. `overrides` replaces whole top-level keys."""
    written = read_yaml(path)
    with blaming_overrides(overrides):
        return _check(written | dict(overrides or {}), path)


def _check(settings: dict[str, object], path: Path) -> Config:
    try:
        config = Config.model_validate(settings)
    except ValidationError as error:
        raise MtrankError(*_explain(error, path)) from None
    problems: list[Problem] = []
    for section, build in (("define", define_metric), ("baselines", _baseline)):
        for name, options in getattr(config, section).items():
            try:
                build(name, options)
            except ValidationError as error:
                problems += _explain(error, path, section, name)
            except ValueError as error:
                problems.append(Problem("config", f"{section}.{name}: {error}", file=path))
    for name in [*config.metrics, *config.extra_metrics, config.low_resource_metric]:
        if name not in config.define:
            with gather(problems):
                find_metric(name, also_known=config.define, file=path)
    stop_on_errors(problems)
    return config


def _baseline(name: str, options: dict[str, Any]) -> Translator:
    if name.startswith(".") or re.search(r"[/\\]", name):
        raise ValueError("A baseline's name becomes a file's name. Choose a plainer one.")
    refuse_unknown_keys(options, [field.name for field in fields(Translator)])
    return validate(Translator, without_unset(options))


def _explain(error: ValidationError, path: Path, *prefix: str) -> list[Problem]:
    problems = []
    for fault in error.errors():
        key = ".".join(map(str, (*prefix, *fault["loc"])))
        cause = fault["msg"].removeprefix("Value error, ")
        cure = "" if fault["type"] == "value_error" else ". config/README.md lists the settings."
        problems.append(Problem("config", f"{key and f'{key}: '}{cause}{cure}", file=path))
    return problems
