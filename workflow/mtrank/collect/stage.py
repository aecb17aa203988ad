"""From data/ to results/collected/."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from mtrank.collect.admission import Admission, admit, check_config_names
from mtrank.collect.checks.content import check_content
from mtrank.collect.checks.unicode import match_unicode
from mtrank.collect.choice import choose_metrics
from mtrank.collect.folder import Folder, read_folder
from mtrank.collect.human.judgment import Judgment
from mtrank.collect.human.locating import Locator
from mtrank.collect.human.matching import JudgmentMatcher
from mtrank.collect.human.reading import read_judgments
from mtrank.collect.imported.history import ScoreHistory
from mtrank.collect.imported.matching import SegmentIndex, line_up
from mtrank.config.collect import CollectSettings
from mtrank.files import layout
from mtrank.files.textfiles import write_whole
from mtrank.metrics.base import Metric
from mtrank.model import records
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


def run(config: CollectSettings) -> None:
    collected = collect(config, layout.DATA)
    stop_on_errors(collected.stale)
    collected.history.save()
    write_whole(layout.RESULTS / ".gitignore", b"*\n")  # the folder holds the references
    for board, corpus in collected.corpora.items():
        records.save(corpus, records.corpus_file(board))
    for scores in collected.imported:
        records.save(scores, records.scores_file(scores.metric, scores.board, is_imported=True))
    for board, judgments in collected.judgments.items():
        records.save(judgments, records.judgments_file(board))
    for board, spans in collected.human_spans.items():
        records.save(spans, records.spans_file(records.judgments_file(board)))
    records.save(collected.plan, layout.PLAN)


def collect(config: CollectSettings, data: Path) -> Collected:
    """Read and check everything; raise with all the problems if any is an error."""
    folder = read_folder(data, config)
    admission = admit(config, folder)
    problems = folder.problems + admission.problems
    judged: dict[str, list[Judgment]] = {}
    if not folder.texts.broken_pairs:
        judged = read_judgments(folder.human_files, admission.systems, problems)
        names = {judgment.system for of_pair in judged.values() for judgment in of_pair}
        problems += check_config_names(config, admission.entrants, names)
        everyone = set().union(*admission.entrants.values())
        problems += folder.metadata.check_names(everyone, admission.systems)
    sent = [submission for submission in admission.submissions if not submission.is_reference]
    problems += check_content(sent, folder.texts.testsets)

    collected = Collected(Plan([], admission.exclusions, problems, folder.metadata.display_names()))
    for pair, systems in admission.systems.items():
        if systems and not folder.texts.broken_pairs & {"", pair}:
            with gather(problems, pair):
                board = Board(pair)
                index = _collect_board(config, board, folder, admission, collected)
                if pair in judged:
                    matcher = _matcher(config, pair, index, folder, admission, problems)
                    if cells := matcher.sort(judged[pair]):
                        collected.judgments[board] = matcher.summarize(cells)
                        shown = getattr(collected.corpora.get(board), "translations", {})
                        if (spans := matcher.spans(cells, shown)).by_system:
                            collected.human_spans[board] = spans
        elif not admission.entrants[pair]:
            cause = "The pair has no submission, so it is not ranked."
            problems.append(Problem("no-systems", cause, pair=pair, severity="warning"))
    if not folder.texts.broken_pairs:
        problems += folder.texts.subsets.check_names()
    stop_on_errors(problems)
    if not collected.plan.boards:
        cure = "Add sources and submissions, or scores, as docs/files.md describes."
        raise MtrankError(*problems, Problem("no-systems", "There is nothing to rank.", cure, data))
    return collected


def _collect_board(
    config: CollectSettings, board: Board, folder: Folder, admission: Admission, into: Collected
) -> SegmentIndex:
    pair, problems = board.pair, into.plan.problems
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
            board, testset.segments, testset.sources, references, submitted, testset.canary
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
                scores = line_up(metric, board, systems, given[name], index, left_out)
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
        into.stale += into.history.add(config, corpus, imported)
        sent = {name: texts for name, texts in submitted.items() if name not in humans}
        matched, warnings = match_unicode(replace(corpus, translations=sent), config.unicode)
        into.corpora[board] = replace(corpus, translations=submitted | matched.translations)
        problems += warnings
    info = folder.metadata.describe(pair, systems, humans, config.baselines, problems)
    lines, names = testset.lines if testset else [], [scores.metric for scores in imported]
    into.plan.boards.append(BoardPlan(board, info, index.segments, choice, names, lines))
    return index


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
    sources, lines = (testset.sources, testset.lines) if testset else ([], [])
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
