"""Scoring outside a task folder, for `mtrank score` and `mtrank.score`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from mtrank.languages import parse_pair
from mtrank.llm.budget import DEFAULT_BUDGET_USD
from mtrank.metrics.base import DEFAULT_MISSING_SHARE, Metric
from mtrank.metrics.catalog import find_metric
from mtrank.metrics.summary import fill_missing, from_measurement, segment_scores
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.scores import Scores
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem, print_report, stop_on_errors
from mtrank.runtime.machine import usable_cores
from mtrank.scoring.preflight import preflight
from mtrank.scoring.running import measure_elsewhere, measure_with_progress

if TYPE_CHECKING:
    from mtrank.config.task import Config

Warn = Callable[[list[Problem]], object]


def score_corpora(
    names: Sequence[str],
    corpora: list[Corpus],
    config: Config | None = None,
    budget_usd: float | None = None,
    warn: Warn = print_report,
    is_whole: bool = False,
) -> dict[Metric, list[Scores]]:
    """Score the corpora. A config lends its metrics, cache and budget, inside its folder.

    With `is_whole`, a metric's `sample` does not apply.
    """
    work: dict[Metric, list[Corpus]] = {}
    for name, corpus in product(dict.fromkeys(names), corpora):
        metric = config.at(corpus.board).metric(name) if config else find_metric(name)
        metric = replace(metric, sample=1) if is_whole else metric
        work.setdefault(metric, []).append(corpus)
        parse_pair(corpus.pair)
        if obstacle := metric.obstacle_in(corpus):
            raise MtrankError(Problem("no-scores", f"No {metric.id} scores: {obstacle}."))
        if len(metric.leaves_out(corpus)) == corpus.segment_count:
            raise MtrankError(Problem("no-scores", f"{metric.id} has no segment to score."))
    cache = config.cache.expanduser() if config else user_cache_path("mtrank")
    if budget_usd is None:
        budget_usd = config.budget_usd if config else DEFAULT_BUDGET_USD
    allowances = preflight(work, cache, budget_usd)
    limit = config.max_missing_share if config else DEFAULT_MISSING_SHARE
    rule, results = config.missing_scores if config else "worst", {}
    for metric, corpora in work.items():
        job = Job(usable_cores(), cache, allowances.get(metric, 0.0))
        measure = measure_elsewhere if metric.interpreter() else measure_with_progress
        measured = measure(metric, corpora, sum(corpus.size for corpus in corpora), job)
        found = [
            from_measurement(metric, corpus.board, list(corpus.translations), own)
            for corpus, own in zip(corpora, measured, strict=True)
        ]
        gaps = [gap for scores in found for gap in scores.coverage_problems(limit, rule)]
        stop_on_errors(gaps)
        warn(gaps)
        results[metric] = [fill_missing(metric, scores, rule) for scores in found]
    return results


def score_corpus(
    names: Sequence[str],
    corpus: Corpus,
    config: Config | None = None,
    budget_usd: float | None = None,
    warn: Warn = print_report,
) -> dict[Metric, Scores]:
    results = score_corpora(names, [corpus], config, budget_usd, warn)
    return {metric: scores for metric, [scores] in results.items()}


def by_segment(results: dict[Metric, Scores], systems: list[str]) -> dict[str, tuple[Floats, str]]:
    """Give each metric's scores by system and segment, with their signature."""
    found = {}
    for metric, scores in results.items():
        signature = scores.signature
        if metric.is_corpus_level:
            signature = signature.replace("|level:corpus", "").replace("eff:no", "eff:yes")
            signature += "|level:segment"
        found[metric.id] = (segment_scores(metric, scores.rows(systems)), signature)
    return found
