"""One field of each row of a table or of JSON Lines, as line-aligned text."""

import re
from pathlib import Path
from typing import Any, NoReturn

from pydantic import TypeAdapter

from mtrank.files.jsonlines import read_rows
from mtrank.files.tables import read_column
from mtrank.files.textfiles import unpacked_name
from mtrank.problems import MtrankError, Problem, some

_TABLES, _JSON = (".csv", ".tsv", ".xlsx"), (".jsonl", ".json", ".ndjson")
_OBJECT = TypeAdapter(dict[str, Any])
_BREAK = re.compile(r"\r?\n")


def read_field(path: Path, field: str) -> list[str] | None:
    """Give the field's texts, or None for a file that is to be read as it is.

    A line break inside a text becomes a space.
    """
    suffix = Path(unpacked_name(path.name)).suffix.lower()
    if suffix in _JSON and field:
        texts = [_text(row, field, path, line) for line, row in read_rows(path, _OBJECT, _stop)]
    elif suffix in _TABLES and field:
        texts = read_column(path, field)
    elif suffix in _TABLES:
        cure = "Give its name with --field, or its number if the table has no header."
        raise MtrankError(Problem("usage", "Which column holds the text?", cure, path))
    else:
        rows = read_rows(path, _OBJECT, lambda *_: None) if suffix in _JSON else iter([])
        if (first := next(rows, None)) and not first[1].keys() & {"doc_id", "hypothesis"}:
            cause = f"This is not WMT's JSON Lines. Its keys are {some([*first[1]], 8)}."
            raise MtrankError(Problem("usage", cause, "Name the text's with --field.", path))
        return None
    return [_BREAK.sub(" ", text) for text in texts]


def _text(row: dict[str, Any], field: str, path: Path, line: int) -> str:
    if field in row and isinstance(row[field], str | None):
        return row[field] or ""
    cause = f"'{field}' is no text." if field in row else f"There is no key '{field}'."
    raise MtrankError(Problem("bad-field", cause, f"The keys are {some([*row], 8)}.", path, line))


def _stop(fault: Problem, _: str) -> NoReturn:
    raise MtrankError(fault)
