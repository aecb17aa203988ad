"""A ranking as it was published. Users keep these files: a change of format needs a migration."""

import json
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import AwareDatetime

from mtrank.files import layout
from mtrank.files.textfiles import read_text
from mtrank.model.records import adapter
from mtrank.problems import MtrankError, Problem

FORMAT = 1


@dataclass(frozen=True)
class RunRecord:
    place: int | None  # None for a run that is not ranked
    autorank: float | None
    scores: dict[str, float]
    text: str  # a hash of its translations, or empty
    track: str
    humeval: bool | None = None
    human_place: int | None = None
    human_score: float | None = None


@dataclass(frozen=True)
class BoardRecord:
    test_set: str
    pair: str
    title: str
    status: str
    segments: int
    sources: str  # hashes
    documents: str
    references: list[str]
    metrics: list[str]  # those that rank
    signatures: dict[str, str]
    settings: dict[str, str]
    runs: dict[str, RunRecord]


@dataclass(frozen=True)
class OverallRecord:
    settings: dict[str, str]
    places: dict[str, int]


@dataclass(frozen=True)
class State:
    boards: dict[str, BoardRecord]
    overall: dict[str, OverallRecord]  # by set
    display_names: dict[str, list[str]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # of the systems that were anonymous
    teams: dict[str, str] = field(default_factory=dict)  # by system

    @property
    def systems(self) -> set[str]:
        return {name for board in self.boards.values() for name in board.runs}


@dataclass(frozen=True)
class Snapshot:
    format: int
    label: str
    time: AwareDatetime
    note: str
    state: State

    @classmethod
    def of(cls, label: str, time: datetime, note: str, state: State) -> "Snapshot":
        return cls(FORMAT, label, time, note, state)


def load_snapshots() -> list[Snapshot]:
    """Read the task's snapshots, the latest first."""
    found = []
    for path in layout.files_under(layout.SNAPSHOTS):
        if path.suffix != ".json":
            continue
        try:
            content = json.loads(read_text(path))
            if content["format"] > FORMAT:
                cause = "A later version of mtrank made this snapshot."
                raise MtrankError(Problem("bad-snapshot", cause, "Upgrade mtrank.", path))
            found.append(adapter(Snapshot).validate_python(content))
        except (ValueError, KeyError, TypeError):
            cure = "Put back the file that 'mtrank snapshot' wrote, or move it out of the folder."
            raise MtrankError(Problem("bad-snapshot", "This is no snapshot.", cure, path)) from None
    return sorted(found, key=lambda snapshot: snapshot.time, reverse=True)
