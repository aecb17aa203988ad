"""Scoring outside a task folder, for `mtrank score` and `mtrank.score`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from mtrank.languages import parse_pair
from mtrank.llm.budget import DEFAULT_BUDGET_USD
from mtrank.metrics.base import DEFAULT_MISSING_SHARE, Metric
from mtrank.metrics.catalog import find_metric
from mtrank.metrics.summary import from_measurement
from mtrank.model.corpus import Corpus
from mtrank.model.scores import Scores
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem, format_report, stop_on_errors
from mtrank.runtime.machine import usable_cores
from mtrank.scoring.preflight import preflight
from mtrank.scoring.running import measure_elsewhere, measure_with_progress

if TYPE_CHECKING:
    from mtrank.config.metrics import PreflightSettings


def score_corpora(
    names: Sequence[str],
    corpora: list[Corpus],
    config: PreflightSettings | None = None,
    budget_usd: float | None = None,
) -> dict[Metric, list[Scores]]:
    """Score the corpora. A config lends its metrics, cache and budget, inside its folder."""
    metrics = list(map(config.metric if config else find_metric, dict.fromkeys(names)))
    for metric, corpus in product(metrics, corpora):
        parse_pair(corpus.pair)
        if obstacle := metric.obstacle_in(corpus):
            raise MtrankError(Problem("no-scores", f"No {metric.id} scores: {obstacle}."))
    cache = config.cache.expanduser() if config else user_cache_path("mtrank")
    if budget_usd is None:
        budget_usd = config.budget_usd if config else DEFAULT_BUDGET_USD
    allowances = preflight(dict.fromkeys(metrics, corpora), cache, budget_usd)
    results = {}
    for metric in metrics:
        job = Job(usable_cores(), cache, allowances.get(metric.id, 0.0))
        measure = measure_elsewhere if metric.interpreter() else measure_with_progress
        measured = measure(metric, corpora, sum(corpus.size for corpus in corpora), job)
        results[metric] = [
            from_measurement(metric, corpus.board, list(corpus.translations), own)
            for corpus, own in zip(corpora, measured, strict=True)
        ]
        limit = config.max_missing_share if config else DEFAULT_MISSING_SHARE
        gaps = [gap for scores in results[metric] for gap in scores.coverage_problems(limit)]
        stop_on_errors(gaps)
        if gaps:
            print(format_report(gaps), file=sys.stderr)
    return results


def score_corpus(
    names: Sequence[str],
    corpus: Corpus,
    config: PreflightSettings | None = None,
    budget_usd: float | None = None,
) -> dict[Metric, Scores]:
    results = score_corpora(names, [corpus], config, budget_usd)
    return {metric: scores for metric, [scores] in results.items()}
