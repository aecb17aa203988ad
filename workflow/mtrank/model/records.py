"""The files that pass between stages: dataclasses, written as JSON."""

from pathlib import Path
from typing import TypeVar, cast

from mtrank.config.base import adapter

Record = TypeVar("Record")
_OPENING = b'{"format":1,'


def save(record: object, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_OPENING + adapter(type(record)).dump_json(record).removeprefix(b"{"))


def load(kind: type[Record], path: Path) -> Record:
    if not (content := path.read_bytes()).startswith(_OPENING):
        raise ValueError(f"{path} is in another version's format")
    return cast(Record, adapter(kind).validate_json(content))
