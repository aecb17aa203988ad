"""From data/ to results/collected/."""

from dataclasses import replace
from pathlib import Path

from mtrank.collect.admission import admit
from mtrank.collect.boards import Collected, add_board
from mtrank.collect.checks.content import check_content
from mtrank.collect.config_names import KnownNames
from mtrank.collect.folder import Folder, read_folder
from mtrank.collect.human.judgment import Judgment
from mtrank.collect.human.reading import read_judgments
from mtrank.collect.names import Files
from mtrank.collect.sets import files_by_set
from mtrank.config.base import unknown_names
from mtrank.config.collect import CollectSettings
from mtrank.files import layout
from mtrank.files.textfiles import write_whole
from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.plan import Plan
from mtrank.problems import MtrankError, Problem, gather, stop_on_errors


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
    collected, known = Collected(Plan([])), KnownNames()
    problems = collected.plan.problems
    sets = files_by_set(data, config, problems)
    folders = [
        _collect_set(config.of_set(name), name, files, known, collected)
        for name, files in sets.items()
    ]
    problems += unknown_names("sets", "set", config.sets, sets.keys() - {""})
    if not any(folder.texts.broken_pairs for folder in folders):
        for own, folder in zip(map(config.of_set, sets), folders, strict=True):
            problems += known.check(own)
            problems += folder.metadata.check_names(
                known.names["entrant", ""], known.names["pair", ""]
            )
    problems[:] = dict.fromkeys(problems)  # the sets share their config and systems.csv
    stop_on_errors(problems)
    if not collected.plan.boards:
        cure = "Add sources and submissions, or scores, as docs/files.md describes."
        raise MtrankError(*problems, Problem("no-systems", "There is nothing to rank.", cure, data))
    return collected


def _collect_set(
    config: CollectSettings, name: str, files: Files, known: KnownNames, into: Collected
) -> Folder:
    folder = read_folder(files, config, name)
    admission, problems, broken = admit(config, folder), folder.problems, folder.texts.broken_pairs
    problems += admission.problems
    judged: dict[str, list[Judgment]] = {}
    if not broken:
        judged = read_judgments(folder.human_files, admission.systems, name, problems)
    sent = [submission for submission in admission.submissions if not submission.is_reference]
    problems += check_content(sent, folder.texts.testsets)
    problems += folder.metadata.check_teams({s for own in admission.systems.values() for s in own})
    for pair, systems in admission.systems.items():
        if systems and not broken & {"", pair}:
            with gather(problems, pair):
                board = Board(pair, name)
                add_board(config.at(board), board, folder, admission, judged.get(pair, []), into)
        elif not admission.entrants[pair]:
            cause = "The pair has no submission, so it is not ranked."
            problems.append(Problem("no-systems", cause, pair=pair, severity="warning"))
    known.add(folder, admission, {judgment.system for own in judged.values() for judgment in own})
    into.plan.problems.extend(replace(p, test_set=name) if p.pair else p for p in problems)
    into.plan.exclusions.extend(replace(found, test_set=name) for found in admission.exclusions)
    for system, names in folder.metadata.display_names().items():
        into.plan.display_names[system] = sorted({*into.plan.display_names.get(system, []), *names})
    rows = folder.metadata.rows.items()
    joined = [(system, row["team"]) for (system, _), row in rows if row["team"]]
    into.plan.teams.update(joined)
    into.plan.memberships.extend(joined)
    return folder
