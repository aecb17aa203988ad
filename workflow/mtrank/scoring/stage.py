"""From results/collected/ to one metric's scores in results/scores/."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from mtrank.config.metrics import MetricDefinitions, PreflightSettings, ScoreSettings
from mtrank.files import layout
from mtrank.metrics.base import Metric
from mtrank.metrics.sampling import unsampled
from mtrank.metrics.summary import from_measurement
from mtrank.model import records
from mtrank.model.corpus import Corpus
from mtrank.model.plan import BoardPlan, Plan
from mtrank.model.segments import deal
from mtrank.model.spans import ErrorSpans
from mtrank.model.work import Job
from mtrank.problems import stop_on_errors
from mtrank.scoring.preflight import preflight
from mtrank.scoring.running import measure_with_progress


@dataclass(frozen=True)
class _StoredCorpora:
    """The corpora of some boards, or one of several shares of each, loaded one at a time."""

    boards: list[BoardPlan]
    part: int = 0
    parts: int = 1
    sampler: Metric | None = None  # a share has to be cut from the whole board's sample

    def positions(self, plan: BoardPlan) -> list[int]:
        return sorted(chain(*deal(plan.segments.groups(), self.parts)[self.part]))

    def __iter__(self) -> Iterator[Corpus]:
        for plan in self.boards:
            corpus, positions = (
                records.load(Corpus, records.corpus_file(plan.board)),
                self.positions(plan),
            )
            if self.sampler:
                skipped = unsampled(self.sampler, corpus.pair, corpus.segments, corpus.sources)
                positions = sorted({*positions} - {*skipped})
            if positions:
                yield corpus.select(positions)


def variants(config: MetricDefinitions, plan: Plan, name: str) -> dict[Metric, list[BoardPlan]]:
    """Group the boards that need a metric by the options that they give it."""
    groups: dict[Metric, list[BoardPlan]] = {}
    for own in plan.boards_to_compute(name):
        groups.setdefault(config.at(own.board).metric(name), []).append(own)
    return groups


def run_preflight(config: PreflightSettings, uses_conda: bool) -> None:
    """Write which metrics have anything to compute, and what each of their variants may spend."""
    plan = records.load(Plan, layout.PLAN)
    needed = {
        name: own for name in config.active_metrics() if (own := variants(config, plan, name))
    }
    work = {m: _StoredCorpora(boards) for own in needed.values() for m, boards in own.items()}
    shares = preflight(work, config.cache.expanduser(), config.budget_usd, uses_conda)
    allowances = {name: [shares.get(metric, 0.0) for metric in own] for name, own in needed.items()}
    layout.ALLOWANCES.write_text(json.dumps(allowances))


def run(config: ScoreSettings, name: str, threads: int, part: int = 0, parts: int = 1) -> None:
    """Score all boards with one metric. One of several parts only fills the cache."""
    problems, groups = [], variants(config, records.load(Plan, layout.PLAN), name)
    (mark := layout.unsettled_mark(f"score/{name}")).unlink(missing_ok=True)
    for number, (metric, boards) in enumerate(groups.items()):
        usd = json.loads(layout.ALLOWANCES.read_text())[name][number] if metric.is_costly else 0.0
        job = Job(threads, config.cache.expanduser(), usd, recurs=True, ask_again=mark.touch)
        corpora = _StoredCorpora(boards, part, parts, metric if parts > 1 else None)
        total = sum(len(plan.systems) * len(corpora.positions(plan)) for plan in boards)
        runner = replace(metric, sample=1) if parts > 1 else metric
        measurements = measure_with_progress(runner, corpora, total, job) if total else iter([])
        if parts > 1:
            deque(measurements, maxlen=0)
            continue
        for plan, measured in zip(boards, measurements, strict=True):
            scores = from_measurement(metric, plan.board, list(plan.systems), measured)
            problems += scores.coverage_problems(config.at(plan.board).max_missing_share)
            records.save(scores, path := records.scores_file(name, plan.board))
            if measured.spans is not None:
                spans = ErrorSpans(dict(zip(plan.systems, measured.spans, strict=True)))
                records.save(spans, records.spans_file(path))
    if parts == 1:
        (layout.SCORES / name).mkdir(parents=True, exist_ok=True)
    stop_on_errors(problems)
