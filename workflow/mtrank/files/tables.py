"""CSV and TSV tables, as people and spreadsheets save them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mtrank.files.textfiles import read_text
from mtrank.files.workbooks import workbook_text
from mtrank.problems import MtrankError, Problem, count

_BOOLEANS = {
    **dict.fromkeys(["true", "yes", "y", "1"], True),
    **dict.fromkeys(["false", "no", "n", "0"], False),
}
_NO_VALUE = {"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null", "unk", "unknown"}
_SUMMARY = re.compile(
    r"(?i)(?:grand |sub-?)?totals?:?|(?:sum|average|avg\.?|mean|median|overall):?"
)
_KEYS = ("system", "segment", "seg_id")
_DELIMITERS = ",\t;"
_QUOTED = re.compile('"(?:[^"]|"")*"')
_PLAIN_NUMBER = re.compile(r"[0-9]{1,20}(?:\.[0-9]+)?")  # the usual case, and quick
_WHOLE_NUMBER = re.compile(r"([1-9][0-9]{0,8})(\.0)?")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class Row:
    file: Path
    line: int
    cells: dict[str, str]  # by case-folded column name

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def is_in(self, test_set: str) -> bool:
        """Tell whether the row is for this set. Where a task has none, the column means nothing."""
        return not test_set or self["set"] in ("", test_set)

    def is_blank(self, column: str) -> bool:
        return self[column].casefold() in _NO_VALUE

    def fault(self, code: str, cause: str, cure: str) -> Problem:
        return Problem(code, cause, cure, self.file, self.line)

    def boolean(self, column: str) -> bool | None:
        word = self[column].casefold()
        if word not in _BOOLEANS and not self.is_blank(column):
            raise self.bad_value(column, "Write true or false, or leave it empty.")
        return _BOOLEANS.get(word)

    def number(self, column: str) -> float | None:
        """Read a number. A comma is a decimal one: no score or line number groups thousands."""
        text = self[column].replace("−", "-")
        if _PLAIN_NUMBER.fullmatch(text):
            return float(text)
        if self.is_blank(column):
            return None
        if _NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
            return value
        raise self.bad_value(column, "Write a plain number, or leave it empty.")

    def whole_number(self, column: str) -> int:
        if not (match := _WHOLE_NUMBER.fullmatch(self[column])):
            raise self.bad_value(column, "Write a whole number, counting from 1.")
        return int(match[1])

    def bad_value(self, column: str, cure: str) -> MtrankError:
        return MtrankError(self.fault("bad-value", f"'{column}' is '{self[column]}'.", cure))


def read_table(
    path: Path, required: Sequence[str], problems: list[Problem], has_bare_quotes: bool = False
) -> tuple[Row, Iterator[Row]]:
    """Read a table, whose header is the first row that names the required columns.

    A row of totals is dropped, unless it has the form of a system's row.
    With `has_bare_quotes`, a quote between tabs is text, unless it encloses a whole cell.
    """
    text = table_text(path)
    found = [
        (header, delimiter)
        for delimiter in _DELIMITERS
        if (header := _find_header(text, delimiter, required))
    ]
    if not found:
        cause = f"No row names the columns {', '.join(required)}."
        cure = "Add a header row, and separate the cells with commas, tabs or semicolons."
        raise MtrankError(Problem("no-header", cause, cure, path, 1))
    (first_line, names), delimiter = min(found, key=lambda candidate: candidate[0][0])
    if repeated := [name for name in names if name and names.count(name) > 1]:
        cause = f"The column '{repeated[0]}' appears twice."
        raise MtrankError(Problem("repeated-column", cause, "Keep one.", path, first_line))

    def rows() -> Iterator[Row]:
        keys = {*required, *_KEYS} & {*names}
        is_bare = has_bare_quotes and delimiter == "\t"
        records = read_records(path, text, delimiter, first_line)
        for line, cells in _bare_records(text, first_line) if is_bare else records:
            if any(cells[len(names) :]):
                cause = f"It has {count(len(cells), 'cell')}, but the header has {len(names)}."
                cure = f"Put quotes around a cell that holds {delimiter!r}."
                problems.append(Problem("cell-count", cause, cure, path, line))
            elif cells[0].casefold() != names[0] or [cell.casefold() for cell in cells] != names:
                named = dict(zip(names, cells, strict=False))
                if "system" in named:  # in the form that the names of files are given
                    named["system"] = unicodedata.normalize("NFC", named["system"])
                first = next(filter(None, cells))
                if not is_summary(first) or (
                    all(map(named.get, keys)) and named.get("pair") != first
                ):
                    yield Row(path, line, named)

    return Row(path, first_line, {name: name for name in names if name}), rows()


def table_text(path: Path) -> str:
    return workbook_text(path) if path.suffix.lower() == ".xlsx" else read_text(path)


def is_summary(cell: str) -> bool:
    """Tell a word that starts a row of totals. Where a system has that name, it is the system."""
    return bool(_SUMMARY.fullmatch(cell))


def has_columns(text: str, required: Sequence[str]) -> bool:
    return any(_find_header(text[:20_000], delimiter, required) for delimiter in _DELIMITERS)


def _bare_records(text: str, header: int) -> Iterator[tuple[int, list[str]]]:
    for line, content in islice(enumerate(io.StringIO(text, newline=None), 1), header, None):
        if not content.isspace():
            cells = (cell.strip() for cell in content.split("\t"))
            yield line, [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]


def _find_header(
    text: str, delimiter: str, required: Sequence[str]
) -> tuple[int, list[str]] | None:
    for line, content in enumerate(io.StringIO(text, newline=None), 1):
        if required[0] in content.casefold():
            cells = next(csv.reader([content[:10_000]], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip().casefold() for cell in cells]
            if set(required) <= set(names):
                return line, names
    return None


def read_records(
    path: Path, text: str, delimiter: str, header: int
) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(text, newline=None), header, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = header + 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield start, stripped
            start = header + reader.line_num + 1
    except csv.Error as error:
        cure = 'Close each quoted cell, and double a quote inside it ("").'
        raise MtrankError(
            Problem("bad-table", f"The row cannot be read: {error}.", cure, path, start)
        ) from None
