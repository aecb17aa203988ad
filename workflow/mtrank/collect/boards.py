"""Putting together one board: its metrics, its texts, its imported scores and its judgments."""

from dataclasses import dataclass, field, replace
from functools import partial
from zlib import crc32

from mtrank.collect.admission import Admission
from mtrank.collect.checks.unicode import match_unicode
from mtrank.collect.choice import choose_metrics
from mtrank.collect.folder import Folder
from mtrank.collect.formats.inputs import Testset
from mtrank.collect.human.judgment import Judgment
from mtrank.collect.human.locating import Locator
from mtrank.collect.human.matching import JudgmentMatcher
from mtrank.collect.imported.history import ScoreHistory
from mtrank.collect.imported.matching import SegmentIndex, line_up
from mtrank.config.collect import CollectSettings
from mtrank.metrics.base import Metric
from mtrank.model.board import Board
from mtrank.model.corpus import Corpus
from mtrank.model.judgments import Judgments
from mtrank.model.plan import BoardPlan, Plan
from mtrank.model.scores import Scores
from mtrank.model.spans import ErrorSpans
from mtrank.problems import MtrankError, Problem, gather, some, stop_on_errors


@dataclass
class Collected:
    plan: Plan
    imported: list[Scores] = field(default_factory=list)
    corpora: dict[Board, Corpus] = field(default_factory=dict)
    judgments: dict[Board, Judgments] = field(default_factory=dict)
    human_spans: dict[Board, ErrorSpans] = field(default_factory=dict)
    history: ScoreHistory = field(default_factory=ScoreHistory)
    stale: list[Problem] = field(default_factory=list)  # imported scores whose text has changed


def add_board(
    config: CollectSettings,
    board: Board,
    folder: Folder,
    admission: Admission,
    judged: list[Judgment],
    into: Collected,
) -> None:
    """Add a board to `into`. `config` has that board's settings; faults go to the folder's."""
    index = _collect_board(config, board, folder, admission, into)
    matcher = _matcher(config, board.pair, index, folder, admission, folder.problems)
    if cells := matcher.sort(judged):
        into.judgments[board] = matcher.summarize(cells)
        shown = getattr(into.corpora.get(board), "translations", {})
        if (spans := matcher.spans(cells, shown)).by_system:
            into.human_spans[board] = spans


def _collect_board(
    config: CollectSettings, board: Board, folder: Folder, admission: Admission, into: Collected
) -> SegmentIndex:
    pair, problems = board.pair, folder.problems
    systems, testset = admission.systems[pair], folder.texts.testsets.get(pair)
    given = {
        metric: by_system
        for metric, by_system in folder.scores.given.get(pair, {}).items()
        if not by_system.keys().isdisjoint(systems)
    }
    has_references = config.of_pair(pair).references
    if has_references is None and testset:
        has_references = bool(testset.references)
    submissions = [submission for submission in admission.submissions if submission.pair == pair]
    humans = [submission.system for submission in submissions if submission.is_reference]
    choice = choose_metrics(config, board, has_references, given, humans)
    corpus = None
    if testset:
        index = SegmentIndex.of_testset(testset)
        submitted = {s.system: s.translations for s in submissions}
        references = testset.references if has_references else {}
        corpus = Corpus(
            board,
            testset.segments,
            testset.sources if testset.has_sources else None,
            references,
            submitted,
            testset.canary,
        )
    else:
        needed = [given[name] for name in choice.shown if name in given.keys() - choice.optional]
        scored = (by_system[s] for by_system in needed for s in systems if s in by_system)
        index = SegmentIndex.of_scores(scored, partial(folder.texts.subsets.leaves_out, pair, ""))

    imported = []
    # Scores that could not be read would be reported a second time, as absent.
    for name in [] if folder.has_faulty_scores else choice.shown:
        metric, faults = config.metric(name), list[Problem]()
        with gather(faults, pair):
            if name in given:
                left_out = metric.leaves_out(corpus) if corpus and corpus.references else []
                scores = line_up(
                    metric,
                    board,
                    systems,
                    given[name],
                    index,
                    left_out,
                    corpus.sources if corpus else None,
                )
                stop_on_errors(scores.coverage_problems(config.max_missing_share))
                imported.append(scores)
                if scores.by_segment is None and folder.texts.subsets.is_narrowed(pair):
                    cause = f"{name} is imported by system, so 'unscored' has no effect on it."
                    problems.append(Problem("unscored", cause, pair=pair, severity="warning"))
            else:
                _require_texts(metric, systems, corpus)
        if faults and name in choice.optional:
            choice.extra.remove(name)
        else:
            problems += faults
    into.imported += imported

    if corpus:
        into.stale += [
            replace(found, test_set=board.test_set)
            for found in into.history.add(config, corpus, imported)
        ]
        sent = {name: texts for name, texts in submitted.items() if name not in humans}
        matched, warnings = match_unicode(replace(corpus, translations=sent), config.unicode)
        into.corpora[board] = replace(corpus, translations=submitted | matched.translations)
        problems += warnings
    info = folder.metadata.describe(pair, systems, humans, config.baselines, problems)
    lines, names = testset.lines if testset else [], [scores.metric for scores in imported]
    into.plan.boards.append(
        BoardPlan(board, info, index.segments, choice, names, lines, _origins(testset))
    )
    return index


def _origins(testset: Testset | None) -> list[int]:
    """Number segments so that boards with the same source, or a translation of it, agree."""
    if not testset or len(set(testset.segments.documents)) > 1:
        return []
    if testset.is_parallel or not testset.has_sources:
        return testset.lines
    return [crc32(text.strip().encode(errors="replace")) for text in testset.sources]


def _matcher(
    config: CollectSettings,
    pair: str,
    index: SegmentIndex,
    folder: Folder,
    admission: Admission,
    problems: list[Problem],
) -> JudgmentMatcher:
    testset, ranked = folder.texts.testsets.get(pair), admission.systems[pair]
    excluded = {*admission.entrants[pair], *config.excluded_from(pair)}
    references = testset.references if testset else {}
    texts = {name: text for name, text in references.items() if name not in excluded}
    texts |= {s.system: s.translations for s in admission.submissions if s.pair == pair}
    sources, lines = (testset.sources * testset.has_sources, testset.lines) if testset else ([], [])
    human = config.human_of(pair)
    locator = Locator(index, sources, lines, human.numbering)
    return JudgmentMatcher(locator, human, texts, ranked, excluded, problems)


def _require_texts(metric: Metric, systems: list[str], corpus: Corpus | None) -> None:
    cure = "Put its scores in data/scores/, or take it out of the config."
    if corpus is None:
        obstacle: str | None = "data/ has no text for the pair"
    elif textless := [f"'{name}'" for name in systems if name not in corpus.translations]:
        obstacle = f"there are imported scores but no submission for {some(textless)}"
        cure = "Add the submission, remove its scores, or name it under 'exclude'."
    else:
        obstacle = metric.obstacle_in(corpus)
    if obstacle:
        cause = f"{metric.id} has no imported scores and cannot be computed: {obstacle}."
        raise MtrankError(Problem("no-scores", cause, cure))
