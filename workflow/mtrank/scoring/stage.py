"""From results/collected/ to one metric's scores in results/scores/."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from mtrank.files import layout
from mtrank.metrics.base import Job, Measurement, Metric
from mtrank.model import records
from mtrank.model.corpus import Corpus
from mtrank.model.plan import PairPlan, Plan
from mtrank.model.scores import from_measurement
from mtrank.model.spans import ErrorSpans
from mtrank.problems import stop_on_errors
from mtrank.scoring.preflight import preflight
from mtrank.scoring.running import measure_with_progress

_ALL = slice(None)


@dataclass(frozen=True)
class _StoredCorpora:
    pairs: list[PairPlan]
    segments: slice

    def __iter__(self) -> Iterator[Corpus]:
        for pair in self.pairs:
            yield records.load(Corpus, layout.corpus_file(pair.pair)).part(self.segments)


def run_preflight(uses_conda: bool) -> None:
    plan = records.load(Plan, layout.PLAN)
    config = plan.config
    work = {
        metric: _StoredCorpora(pairs, _ALL)
        for name, metric in config.active_metrics().items()
        if (pairs := plan.pairs_to_compute(name))
    }
    allowances = preflight(work, config.cache.expanduser(), config.budget_usd, uses_conda)
    layout.ALLOWANCES.write_text(json.dumps(allowances))


def run(name: str, threads: int) -> None:
    """One job serves all pairs, so that a metric pays for its start-up once."""
    plan = records.load(Plan, layout.PLAN)
    metric = plan.config.active_metrics()[name]
    (layout.SCORES / name).mkdir(parents=True, exist_ok=True)
    for pair in plan.pairs:
        if name in pair.imported:
            target = layout.scores_file(name, pair.pair)
            shutil.copyfile(layout.imported_file(name, pair.pair), target)
    problems = []
    for pair, measured in _measure(plan, metric, threads, _ALL):
        scores = from_measurement(metric, pair.pair, list(pair.systems), measured)
        problems += scores.coverage_problems(plan.config.max_missing_share)
        records.save(scores, layout.scores_file(name, pair.pair))
        if measured.spans is not None:
            spans = ErrorSpans(dict(zip(pair.systems, measured.spans, strict=True)))
            records.save(spans, layout.spans_file(name, pair.pair))
    stop_on_errors(problems)


def run_part(name: str, threads: int, segments: slice) -> None:
    plan = records.load(Plan, layout.PLAN)
    for _ in _measure(plan, plan.config.active_metrics()[name], threads, segments):
        pass


def _measure(
    plan: Plan, metric: Metric, threads: int, segments: slice
) -> Iterator[tuple[PairPlan, Measurement]]:
    lengths = {pair.pair: len(pair.segments.documents[segments]) for pair in plan.pairs}
    if pairs := [pair for pair in plan.pairs_to_compute(metric.id) if lengths[pair.pair]]:
        allowances = json.loads(layout.ALLOWANCES.read_text()) if metric.is_costly else {}
        job = Job(
            threads, plan.config.cache.expanduser(), allowances.get(metric.id, 0.0), recurs=True
        )
        total = sum(len(pair.systems) * lengths[pair.pair] for pair in pairs)
        measured = measure_with_progress(metric, _StoredCorpora(pairs, segments), total, job)
        yield from zip(pairs, measured, strict=True)
