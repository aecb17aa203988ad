"""The files that pass between stages: dataclasses written as JSON, and where each lies."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

from mtrank.files.layout import COLLECTED, SCORES
from mtrank.model.board import Board
from mtrank.model.plan import BoardPlan
from mtrank.model.scores import Scores

Record = TypeVar("Record")
adapter: Any = cache(TypeAdapter)


def save(record: object, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(adapter(type(record)).dump_json(record))


def load(kind: type[Record], path: Path) -> Record:
    return cast(Record, adapter(kind).validate_json(path.read_bytes()))


def load_scores(plan: BoardPlan) -> dict[str, Scores]:
    """Load the scores of each metric that the board shows."""
    return {
        name: load(Scores, scores_file(name, plan.board, name in plan.imported))
        for name in plan.metrics.shown
    }


def corpus_file(board: Board) -> Path:
    return COLLECTED / "texts" / f"{board.id}.json"


def judgments_file(board: Board) -> Path:
    return COLLECTED / "human" / f"{board.id}.json"


def scores_file(metric: str, board: Board, is_imported: bool = False) -> Path:
    return (COLLECTED / "imported" if is_imported else SCORES) / metric / f"{board.id}.json"


def spans_file(beside: Path) -> Path:
    """Name the file of error spans beside scores or judgments. It exists only if any are marked."""
    return beside.with_suffix(".spans.json")
