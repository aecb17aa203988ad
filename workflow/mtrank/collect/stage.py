"""From data/ to results/collected/."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mtrank.collect.admission import Admission, admit, check_config_names
from mtrank.collect.checks.content import check_content
from mtrank.collect.choice import choose_metrics
from mtrank.collect.folder import Folder, read_folder
from mtrank.collect.imported.matching import Frame, line_up
from mtrank.config.overrides import blaming_overrides
from mtrank.config.task import Config, load_config
from mtrank.files import layout
from mtrank.languages import pair_title
from mtrank.metrics.base import Metric, References
from mtrank.model import records
from mtrank.model.corpus import Corpus
from mtrank.model.judgments import Judgments
from mtrank.model.plan import PairPlan, Plan
from mtrank.model.scores import Scores
from mtrank.model.spans import ErrorSpans
from mtrank.problems import MtrankError, Problem, gather, some, stop_on_errors

if TYPE_CHECKING:
    from mtrank.collect.human.judgment import Judgment


@dataclass
class Collected:
    plan: Plan
    corpora: list[Corpus] = field(default_factory=list)
    imported: list[Scores] = field(default_factory=list)
    # These are by pair.
    frames: dict[str, Frame] = field(default_factory=dict)
    judgments: dict[str, Judgments] = field(default_factory=dict)
    human_spans: dict[str, ErrorSpans] = field(default_factory=dict)


def run(overrides: dict[str, Any]) -> None:
    config = load_config(layout.CONFIG, overrides)
    with blaming_overrides(overrides):
        collected = collect(config, layout.DATA)
    for corpus in collected.corpora:
        records.save(corpus, layout.corpus_file(corpus.pair))
    for scores in collected.imported:
        records.save(scores, layout.imported_file(scores.metric, scores.pair))
    for pair, judgments in collected.judgments.items():
        records.save(judgments, layout.judgments_file(pair))
    for pair, spans in collected.human_spans.items():
        records.save(spans, layout.human_spans_file(pair))
    records.save(replace(collected.plan, overrides=overrides), layout.PLAN)


def collect(config: Config, data: Path) -> Collected:
    """Read and check everything; raise with all the problems if any is an error."""
    folder = read_folder(data, config)
    admission = admit(config, folder)
    problems = folder.problems + admission.problems
    judged: dict[str, list[Judgment]] = {}
    if not folder.texts.broken_pairs:
        if folder.human_files:
            from mtrank.collect.human.reading import read_judgments

            judged = read_judgments(folder.human_files, admission.systems, problems)
        names = {judgment.system for of_pair in judged.values() for judgment in of_pair}
        problems += check_config_names(config, admission.entrants, names)
        everyone = set().union(*admission.entrants.values())
        problems += folder.metadata.check_names(everyone, admission.systems)
    sent = [submission for submission in admission.submissions if not submission.is_reference]
    problems += check_content(sent, folder.texts.testsets)

    collected = Collected(
        Plan(config, [], admission.exclusions, problems, folder.metadata.display_names())
    )
    for pair, systems in admission.systems.items():
        if systems and not folder.texts.broken_pairs & {"", pair}:
            with gather(problems, pair):
                _collect_pair(pair, folder, admission, collected)
                if pair in judged:
                    _collect_judgments(pair, judged[pair], folder, admission, collected)
        elif not admission.entrants[pair]:
            cause, cure = "The pair has no submission, so it is not ranked.", ""
            problems.append(Problem("no-systems", cause, cure, pair=pair, severity="warning"))
    if not folder.texts.broken_pairs:
        problems += folder.texts.subsets.check_names()
    stop_on_errors(problems)
    if not collected.plan.pairs:
        cure = "Add sources and submissions, or scores, as docs/files.md describes."
        raise MtrankError(*problems, Problem("no-systems", "There is nothing to rank.", cure, data))
    return collected


def _collect_pair(pair: str, folder: Folder, admission: Admission, collected: Collected) -> None:
    config, problems = collected.plan.config, collected.plan.problems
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
    choice = choose_metrics(config, pair, has_references, given, humans)
    imported = [name for name in choice.shown if name in given]

    corpus = None
    if testset:
        frame = Frame.of_testset(testset)
        submitted = {s.system: s.translations for s in submissions}
        references = testset.references if has_references else {}
        corpus = Corpus(pair, testset.sources, references, submitted, testset.canary)
        collected.corpora.append(corpus)
    else:
        scored = (given[m][system] for m in imported for system in systems if system in given[m])
        frame = Frame.of_scores(scored, partial(folder.texts.subsets.leaves_out, pair, ""))

    metrics = config.active_metrics()
    # Scores that could not be read would be reported a second time, as absent.
    for name in [] if folder.has_faulty_scores else choice.shown:
        with gather(problems, pair):
            if name in imported:
                scores = line_up(metrics[name], pair, systems, given[name], frame)
                stop_on_errors(scores.coverage_problems(config.max_missing_share))
                collected.imported.append(scores)
                if scores.by_segment is None and folder.texts.subsets.is_narrowed(pair):
                    cause = f"{name} is imported by system, so 'unscored' has no effect on it."
                    problems.append(Problem("unscored", cause, pair=pair, severity="warning"))
            else:
                _check_computable(metrics[name], systems, corpus)
    info = {system: folder.metadata.info(system, pair) for system in systems}
    info |= {system: replace(info[system], is_reference=True) for system in humans}
    info |= {
        name: replace(info[name], organizer=True) for name in systems if name in config.baselines
    }
    plan = PairPlan(pair, pair_title(pair), info, frame.segments, choice, imported)
    collected.plan.pairs.append(plan)
    collected.frames[pair] = frame


def _collect_judgments(
    pair: str, judgments: list["Judgment"], folder: Folder, admission: Admission, into: Collected
) -> None:
    from mtrank.collect.human.matching import Lineup

    config, testset = into.plan.config, folder.texts.testsets.get(pair)
    ranked = admission.systems[pair]
    excluded = {*admission.entrants[pair], *config.excluded_from(pair)}
    references = testset.references if testset else {}
    texts = {name: text for name, text in references.items() if name not in excluded}
    texts |= {s.system: s.translations for s in admission.submissions if s.pair == pair}
    sources, lines = (testset.sources, testset.lines) if testset else ([], [])
    lineup = Lineup(into.frames[pair], sources, lines, texts, ranked, excluded, into.plan.problems)
    if cells := lineup.sort(judgments):
        into.judgments[pair] = lineup.summarize(cells)
        if config.site.publish_text and (spans := lineup.spans(cells)).by_system:
            into.human_spans[pair] = spans


def _check_computable(metric: Metric, systems: list[str], corpus: Corpus | None) -> None:
    cure = "Put its scores in data/scores/, or take it out of the config."
    if corpus is None:
        obstacle = "data/ has no text for the pair"
    elif metric.references is References.REQUIRED and not corpus.references:
        obstacle = "data/ has no reference for the pair"
    elif textless := [f"'{name}'" for name in systems if name not in corpus.translations]:
        obstacle = f"there are imported scores but no submission for {some(textless)}"
        cure = "Add the submission, remove its scores, or name it under 'exclude'."
    else:
        obstacle = metric.obstacle() or ""
    if obstacle:
        cause = f"{metric.id} has no imported scores and cannot be computed: {obstacle}."
        raise MtrankError(Problem("no-scores", cause, cure))
