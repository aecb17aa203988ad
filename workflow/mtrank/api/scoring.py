"""What `mtrank.score` and `mtrank.compare` share."""

from __future__ import annotations

import os
import warnings
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from mtrank.collect.loose import review
from mtrank.metrics.base import Metric
from mtrank.model.corpus import Corpus
from mtrank.model.methods import Unicode
from mtrank.model.scores import Scores
from mtrank.problems import Problem, require
from mtrank.scoring.standalone import score_corpus
from mtrank.tools.loose import with_options
from mtrank.tools.tasks import settings_of

if TYPE_CHECKING:
    from mtrank.config.task import Config


def score_texts(
    corpus: Corpus, metrics: Any, task: Any, budget_usd: Any, unicode: Unicode | None
) -> tuple[dict[Metric, Scores], Config | None, list[Problem]]:
    """Give the scores, the settings that they were made with, and the warnings."""
    written = list(metrics) if pd.api.types.is_list_like(metrics) else [metrics]
    is_named = written and all(isinstance(name, str) for name in written)
    require(is_named, f"metrics is an id such as 'chrf++', or a list of ids, not {metrics!r}.")
    require(isinstance(task, str | os.PathLike | None), f"task is a folder's path, not {task!r}.")
    is_sum = budget_usd is None or (isinstance(budget_usd, Real) and float(budget_usd) >= 0)
    require(is_sum, f"budget_usd is a number of dollars, not {budget_usd!r}.")
    with settings_of(None if task is None else Path(task)) as own:
        names, config = with_options(list(map(str, written)), own)
        corpus, said = review(corpus, unicode or (config.unicode if config else "match"))
        return score_corpus(names, corpus, config, budget_usd, said.extend), config, said


def noted(frame: pd.DataFrame, signatures: dict[Metric, str], said: list[Problem]) -> pd.DataFrame:
    frame.attrs |= {
        "signatures": {metric.id: signature for metric, signature in signatures.items()},
        "lower_is_better": [metric.id for metric in signatures if not metric.higher_is_better],
        "warnings": [found.message for found in said],
    }
    for found in said:
        warnings.warn(found.message, stacklevel=3)
    return frame
