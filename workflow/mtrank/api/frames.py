"""The frame that `mtrank.autorank` is given, as an array in which higher is better."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mtrank.metrics.base import Metric
from mtrank.metrics.catalog import built_in, by_written_name, look_up
from mtrank.metrics.imported import METRICX
from mtrank.model.arrays import Floats
from mtrank.problems import require


def merits(scores: Any, lower_is_better: Any) -> Floats:
    require(isinstance(scores, pd.DataFrame), "The scores must be a pandas DataFrame.")
    lower = lower_is_better if pd.api.types.is_list_like(lower_is_better) else [lower_is_better]
    lower = [name for name in lower if name is not None]
    known = by_written_name(built_in())
    _require_a_row_per_system(scores, known)
    table = scores.drop(columns=["system", "autorank"], errors="ignore")
    require(not table.empty, "The frame needs at least one system and one metric.")
    for listed in lower:
        require(listed in list(table), f"lower_is_better names {listed!r}, which is not a column.")
    columns = []
    for name, column in table.items():
        is_other = re.fullmatch(
            r"Unnamed: \d+|index|rank_(low|high)|params_b|humeval|place", str(name)
        )
        require(not is_other, f"The column {name!r} is no metric. Drop it.")
        require(column.dtype.kind in "fiu", f"The column {name!r} does not hold numbers.")
        values = column.to_numpy(float, na_value=np.nan)
        require(np.isfinite(values).all(), f"The column {name!r} lacks a score for some system.")
        metric = known.get(str(name).casefold()) or look_up(str(name))
        is_lower = name in lower or "↓" in str(name)
        if not metric:  # a task's own metric, or a second use of one, as `mtrank.score` gives them
            is_lower |= name in scores.attrs.get("lower_is_better", ())
            metric = known.get(re.sub(r"-\d$", "", str(name).casefold()))
        columns.append(_sign(str(name), values, metric, is_lower) * values)
    return np.stack(columns, axis=1)


def weights_of(scores: pd.DataFrame, weights: Any) -> Floats | None:
    if weights is None:
        return None
    names = [name for name in scores if name not in ("system", "autorank")]
    is_valid = isinstance(weights, Mapping) and all(
        name in names and isinstance(weight, Real) and 0 < float(weight) < np.inf
        for name, weight in weights.items()
    )
    require(is_valid, "weights maps the names of columns to numbers above 0.")
    return np.array([weights.get(name, 1) for name in names], float)


def _require_a_row_per_system(scores: pd.DataFrame, known: dict[str, Metric]) -> None:
    require(
        "segment" not in [*scores.columns, *scores.index.names],
        "These are scores by segment. Average them first: scores.groupby('system').mean()",
    )
    systems = scores.index.get_level_values("system" if "system" in scores.index.names else 0)
    for repeated in scores.columns[scores.columns.duplicated()]:
        require(False, f"The column {repeated!r} appears twice.")
    if "system" in scores:
        systems = pd.Index(scores["system"])
    require(
        systems.is_unique
        and (scores.index.nlevels == 1 or "system" in [*scores, *scores.index.names]),
        "A system has several rows, or the index does not say which level names it. "
        "Give one pair's systems, each once.",
    )
    is_metric = [[str(name).casefold() in known for name in own] for own in (systems, scores)]
    is_turned = is_metric[0] and all(is_metric[0]) and not any(is_metric[1])
    require(not is_turned, "The rows are metrics. Give a row per system: scores.T")


def _sign(name: str, values: Floats, metric: Metric | None, is_listed_as_lower: bool) -> int:
    if METRICX.search(name):
        # MetricX counts errors from 0, and is published both so and negated.
        is_raw = values.max() > 0
        require(values.min() >= 0 or not is_raw, f"{name!r} mixes raw and negated MetricX scores.")
        is_negated = values.min() < 0
        require(not (is_negated and is_listed_as_lower), f"{name!r} is negated: higher is better.")
        return -1 if is_raw else 1
    if metric and not is_listed_as_lower:
        low, high = metric.bounds
        cause = f"{name!r} has scores outside its range of {low:g} to {high:g}. Check their sign."
        require(low - 1e-4 <= values.min() and values.max() <= high + 1e-4, cause)
        return 1 if metric.higher_is_better else -1
    return -1 if is_listed_as_lower else 1
