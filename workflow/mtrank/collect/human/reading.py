"""Telling the formats in data/human/ apart."""

from collections.abc import Collection, Iterator
from pathlib import Path

from mtrank.collect.human import appraise, mqm, pearmut, table, wmt25
from mtrank.collect.human.judgment import Judgment, PairFinder
from mtrank.collect.names import Files
from mtrank.files.tables import has_columns, table_text
from mtrank.problems import MtrankError, Problem, gather
from mtrank.runtime.progress import progress


def read_judgments(
    files: Files, pairs: Collection[str], test_set: str, problems: list[Problem]
) -> dict[str, list[Judgment]]:
    """Read the judgments by pair, in the order of the files and their rows."""
    by_pair: dict[str, list[Judgment]] = {}
    logs: dict[tuple[str, str, str], Path] = {}
    for role, path in progress(files, "Reading judgments"):
        with gather(problems):
            read = _read_json if role.kind == "human json" else _read_table
            found = list(read(path, PairFinder(pairs, path, role.name, test_set), problems))
            for judgment in found:
                log = (judgment.campaign, judgment.annotator, judgment.pair)
                if judgment.campaign and (other := logs.setdefault(log, path)) != path:
                    cause = f"{other} has the same annotator's work in the same campaign."
                    cure = "Keep the later download alone: it holds all that still counts."
                    raise MtrankError(Problem("repeated-file", cause, cure, path))
                by_pair.setdefault(judgment.pair, []).append(judgment)
            is_empty = all(j.score is None and not j.post_edit for j in found)
            if is_empty and all(problem.file != path for problem in problems):
                problems.append(
                    Problem("no-judgments", "It holds no judgment.", file=path).as_warning()
                )
    return by_pair


def _read_json(path: Path, pairs: PairFinder, problems: list[Problem]) -> Iterator[Judgment]:
    is_wmt25 = ".jsonl" in path.name.lower() and wmt25.is_format_of(path)
    return (wmt25.read if is_wmt25 else pearmut.read)(path, pairs, problems)


def _read_table(path: Path, pairs: PairFinder, problems: list[Problem]) -> Iterator[Judgment]:
    text = table_text(path)
    if start := appraise.first_row(text):
        return appraise.read(path, text, start, pairs, problems)
    read = mqm.read if has_columns(text, mqm.COLUMNS) else table.read
    return read(path, pairs, problems)
