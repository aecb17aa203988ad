"""All of a task's settings together, read and checked."""

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from mtrank.config.base import refuse_unknown_keys, validate, without_unset
from mtrank.config.collect import CollectSettings, PairCollectSettings
from mtrank.config.define import define_metric
from mtrank.config.metrics import PreflightSettings
from mtrank.config.overrides import blame_overrides
from mtrank.config.render import PairRenderSettings, RenderSettings
from mtrank.files.yamlfiles import read_yaml
from mtrank.llm.endpoint import Translator
from mtrank.metrics.catalog import find_metric
from mtrank.problems import MtrankError, Problem, gather, stop_on_errors, suggest


class PairSettings(PairCollectSettings, PairRenderSettings):
    pass


class Config(CollectSettings, PreflightSettings, RenderSettings):
    format: Literal["1", 1] = 1
    pairs: Mapping[str, PairSettings] = {}

    def baseline(self, name: str) -> Translator:
        if name not in self.baselines:
            cure = suggest(name, self.baselines, "Add it under 'baselines' in the config.")
            raise MtrankError(Problem("config", f"There is no baseline '{name}'.", cure))
        return _baseline(name, self.baselines[name])


def load_config(path: Path, overrides: Mapping[str, object] | None = None) -> Config:
    """Read and check the file. `overrides` replaces whole top-level keys."""
    written = read_yaml(path)
    try:
        return check_config(written | dict(overrides or {}), path)
    except MtrankError as error:
        raise MtrankError(*blame_overrides(error.problems, overrides or {})) from None


def check_config(settings: dict[str, object], path: Path) -> Config:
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
    for name in [*config.metrics, *config.extra_metrics, config.low_resource_metric or "chrf++"]:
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
