"""Ranking one more file among a task's systems, with nothing written to results/."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mtrank.collect.arrivals import Labelling, arriving
from mtrank.collect.boards import Collected
from mtrank.collect.candidate import read_candidates
from mtrank.collect.checks.unicode import match_unicode
from mtrank.collect.formats.inputs import Submission
from mtrank.collect.stage import collect
from mtrank.config.task import Config, load_config
from mtrank.files import layout
from mtrank.metrics.base import Metric
from mtrank.metrics.summary import summarize
from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.corpus import Corpus
from mtrank.model.plan import BoardPlan, SystemInfo
from mtrank.model.ranking import BoardRanking
from mtrank.model.scores import Scores
from mtrank.problems import MtrankError, Problem, stop_on_errors
from mtrank.rank.board import rank_board
from mtrank.scoring.standalone import score_corpora, score_corpus
from mtrank.tools.freshness import Freshness

_NO_RIVALS = Problem(
    "no-systems",
    "The task has no other system to rank this file among.",
    "A preview needs the whole task. With the sources alone, use 'mtrank check'.",
)


@dataclass(frozen=True)
class Preview:
    system: str
    replaces: bool  # the pair already has a system of this name
    metrics: list[Metric]
    ranking: BoardRanking
    has_teams: bool


@dataclass(frozen=True)
class _Entry:
    """A submission with its rivals, and their scores on each metric that ranks the pair."""

    submission: Submission
    plan: BoardPlan
    rivals: Corpus
    scores: dict[str, Scores]
    warnings: list[Problem]


def preview(
    paths: list[Path], labelling: Labelling, task: Path, metrics: list[str] | None
) -> tuple[list[Preview], list[Problem]]:
    """Give a preview for each pair of each file, alone among the others, and the warnings."""
    config = load_config(task / layout.CONFIG)
    if metrics:
        config = config.ranked_by(metrics)
    with arriving(paths, labelling) as arrivals:
        candidates = read_candidates(arrivals, task, config)
    stop_on_errors([fault for each in arrivals for fault in each.named(each.faults)])
    with contextlib.chdir(task):
        collected, freshness = _collect(config), Freshness(config)
        # Whatever can stop a pair does so before any pair is paid for.
        entries = [
            _prepare(freshness, submission, candidate.test_set, collected)
            for candidate in candidates
            for submission in candidate.submissions
        ]
        scores = _score(config, entries)
    warnings = [found for each in candidates for found in each.arrival.named(each.warnings)]
    previews = [_rank(config, entry, own) for entry, own in zip(entries, scores, strict=True)]
    return previews, warnings + [found for entry in entries for found in entry.warnings]


def _collect(config: Config) -> Collected:
    try:
        return collect(config, layout.DATA)
    except MtrankError as error:
        if error.problems[-1].code == "no-systems" and error.problems[-1].file:
            raise MtrankError(_NO_RIVALS) from None
        raise


def _prepare(
    freshness: Freshness, submission: Submission, test_set: str, collected: Collected
) -> _Entry:
    pair = submission.pair
    plan = next(
        (plan for plan in collected.plan.boards if plan.board == Board(pair, test_set)), None
    )
    if not plan or not plan.systems.keys() - {submission.system}:
        raise MtrankError(replace(_NO_RIVALS, pair=pair))
    plan = replace(plan, metrics=replace(plan.metrics, extra=[]))
    if imported := [name for name in plan.imported if name in plan.metrics.ranked]:
        cause = f"The scores of {', '.join(imported)} are imported, and this file has none."
        cure = "Preview it on another metric (-m chrf++), or add it with its scores and run."
        raise MtrankError(Problem("no-scores", cause, cure, pair=pair))
    corpus = collected.corpora[plan.board]
    others = {
        name: texts for name, texts in corpus.translations.items() if name != submission.system
    }
    rivals = replace(corpus, translations=others)
    own = replace(corpus, translations={submission.system: submission.translations})
    own, found = match_unicode(own, freshness.config.at(plan.board).unicode)
    submission = replace(submission, translations=own.translations[submission.system])
    scores = {name: _scores_of(freshness, name, rivals) for name in plan.metrics.ranked}
    return _Entry(submission, plan, rivals, scores, found)


def _scores_of(freshness: Freshness, name: str, rivals: Corpus) -> Scores:
    metric = freshness.config.at(rivals.board).metric(name)
    path = records.scores_file(name, rivals.board)
    # A preview has its own list of metrics, and the signature has all settings that move a score.
    if path.exists() and freshness.is_current(f"score/{name}", ignoring=("role", "settings")):
        return records.load(Scores, path)
    if metric.is_costly:
        raise _stale(metric, rivals.pair)
    return score_corpus([name], rivals, freshness.config)[metric]


def _stale(metric: Metric, pair: str) -> MtrankError:
    cause = f"results/ has no current {metric.id} scores for the other systems."
    cure = "Bring it up to date with 'mtrank run', or preview on another metric (-m chrf++)."
    return MtrankError(Problem("stale-results", cause, cure, pair=pair))


def _score(config: Config, entries: list[_Entry]) -> list[dict[Metric, Scores]]:
    """Score each entry. They share one budget."""
    metrics, groups = config.active_metrics(), defaultdict(list)
    for entry in entries:
        own = {entry.submission.system: entry.submission.translations}
        groups[tuple(entry.plan.metrics.ranked)].append(replace(entry.rivals, translations=own))
    costly = {
        names: sum(corpus.size for corpus in corpora)
        for names, corpora in groups.items()
        if any(metrics[name].is_costly for name in names)
    }
    found: dict[tuple[tuple[str, ...], Metric], Iterator[Scores]] = {}
    for names, corpora in groups.items():
        share = costly[names] / sum(costly.values()) if names in costly else 0
        results = score_corpora(names, corpora, config, share * config.budget_usd)
        found |= {(names, metric): iter(scores) for metric, scores in results.items()}
    return [
        {metric: next(found[names, metric]) for metric in map(config.at(board).metric, names)}
        for board, names in ((e.plan.board, tuple(e.plan.metrics.ranked)) for e in entries)
    ]


def _rank(config: Config, entry: _Entry, new: dict[Metric, Scores]) -> Preview:
    system, plan = entry.submission.system, entry.plan
    rivals = list(entry.rivals.translations)
    scores = {}
    for metric, own in new.items():
        old = entry.scores[metric.id]
        if own.signature != old.signature:
            raise _stale(metric, plan.board.pair)
        rows = np.concatenate([old.rows(rivals), own.rows([system])])
        scores[metric.id] = summarize(
            metric, plan.board, old.signature, [*rivals, system], rows, own.left_out, own.unsampled
        )
    info = replace(plan.systems.get(system, SystemInfo(system)), team="", is_primary=True)
    joined = replace(plan, systems=plan.systems | {system: info})
    has_teams = any(own.team or not own.is_primary for own in plan.systems.values())
    ranking = rank_board(config, joined, scores)
    return Preview(system, system in plan.systems, list(new), ranking, has_teams)
