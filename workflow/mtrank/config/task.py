"""All of a task's settings together, read and checked."""

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError

from mtrank.config.base import as_mapping, merged, refuse_unknown_keys, validate, without_unset
from mtrank.config.collect import CollectSettings, PairCollectSettings
from mtrank.config.define import define_metric
from mtrank.config.inbox import InboxSettings, PairInboxSettings
from mtrank.config.metrics import PreflightSettings
from mtrank.config.overrides import blame_overrides
from mtrank.config.render import PairRenderSettings, RenderSettings
from mtrank.files.yamlfiles import read_yaml
from mtrank.llm.endpoint import Translator
from mtrank.metrics.base import Metric
from mtrank.metrics.catalog import find_metric
from mtrank.problems import MtrankError, Problem, gather, stop_on_errors, suggest

_TASK_WIDE = (
    "name",
    "format",
    "sets",
    "site",
    "cache",
    "budget_usd",
    "baselines",
    "languages",
    "bootstrap",
)
_NOT_INHERITED = ("title", "introduction", "links")


class PairSettings(PairCollectSettings, PairRenderSettings, PairInboxSettings):
    pass


class Config(CollectSettings, PreflightSettings, RenderSettings, InboxSettings):
    format: Literal["1", 1] = 1
    pairs: Mapping[str, PairSettings] = {}

    def ranked_by(self, metrics: list[str]) -> Self:
        """Give these settings with the same metrics for every board, and no others."""
        plain = {"metrics": None, "extra_metrics": None}
        return self.model_copy(
            update={
                "metrics": list(dict.fromkeys(metrics)),
                "extra_metrics": [],
                "pairs": {pair: own.model_copy(update=plain) for pair, own in self.pairs.items()},
                "sets": {name: own.ranked_by(metrics) for name, own in self.sets.items()},
            }
        )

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
    own = {key: value for key, value in settings.items() if key != "sets"}
    config, sets, problems = _checked(own, path), {}, list[Problem]()
    written = settings.get("sets") or {}
    if not isinstance(written, dict):
        raise MtrankError(Problem("config", "sets: write it as {NAME: {title: …}}.", file=path))
    for name, layer in written.items():
        with gather(problems):
            sets[str(name)] = _checked(_resolved(own, layer or {}, name, path), path, "sets", name)
    stop_on_errors(problems)
    config = config.model_copy(update={"sets": sets})
    active = config.active_metrics()
    for board, scope in config.scopes().items():
        for name in [*scope.weights, *{scope.overall.by} - {"autorank"}]:
            if name not in active:
                cause = f"'{name}', under 'weights' or 'overall', is no metric of the task."
                problems.append(Problem("config", cause, suggest(name, active), path))
        for name, metric in scope.own_metrics().items():
            if _job_of(metric) != _job_of(active[name]):
                cause = (
                    f"define.{name}: its kind, family, 'python' or 'device' differs in {board.id}."
                )
                problems.append(Problem("config", cause, "Give that variant its own id.", path))
    stop_on_errors(list(dict.fromkeys(problems)))
    return config


def _resolved(task: dict[str, Any], layer: object, name: str, path: Path) -> dict[str, Any]:
    """Lay a set's settings over the task's."""
    if not isinstance(layer, dict) or layer.keys() & _TASK_WIDE:
        cure = f"Write lines of the form 'key: value', with none of {', '.join(_TASK_WIDE)}."
        raise MtrankError(Problem("config", f"sets.{name}: this cannot differ by set.", cure, path))
    below: Any = {key: value for key, value in task.items() if key not in _NOT_INHERITED}
    resolved = merged(below, layer)
    below, above = (as_mapping(own.get("exclude") or {}) for own in (task, layer))
    if isinstance(above, dict):
        resolved["exclude"] = below | above
    if "extra_metrics" not in layer:  # what the set ranks by is no longer extra there
        extras, ranked = (as_mapping(resolved.get(k) or []) for k in ("extra_metrics", "metrics"))
        if isinstance(extras, dict) and isinstance(ranked, dict):
            resolved["extra_metrics"] = [name for name in extras if name not in ranked]
    return resolved


def _job_of(metric: Metric) -> tuple[object, ...]:
    """Give what all variants of a metric must share, because one job computes them."""
    return type(metric), metric.family, metric.interpreter(), getattr(metric, "device", None)


def _checked(settings: dict[str, object], path: Path, *prefix: str) -> Config:
    try:
        config = Config.model_validate(settings)
    except ValidationError as error:
        raise MtrankError(*_explain(error, path, *prefix)) from None
    problems: list[Problem] = []
    for board, scope in config.scopes().items():
        where = (*prefix, "pairs", board.pair) if board.pair else prefix
        for section, build in (("define", define_metric), ("baselines", _baseline)):
            for name, options in getattr(scope, section).items():
                try:
                    build(name, options)
                except ValidationError as error:
                    problems += _explain(error, path, *where, section, name)
                except ValueError as error:
                    key = ".".join([*where, section, name])
                    problems.append(Problem("config", f"{key}: {error}", file=path))
        for name in [*scope.metrics, *scope.extra_metrics, scope.low_resource_metric or "chrf++"]:
            if name not in scope.define:
                with gather(problems):
                    find_metric(name, also_known=scope.define, file=path)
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
