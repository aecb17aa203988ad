"""CSV and TSV tables, as people and spreadsheets save them."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mtrank.files.textfiles import read_text, unpacked_name
from mtrank.files.tsv import table_bytes
from mtrank.files.workbooks import workbook_text
from mtrank.problems import MtrankError, Problem, count, require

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
_BROKEN_CELL = re.compile(r'(?m)(?:^|\t)"(?:[^"\t\n]|"")*\n(?:[^"\t]|"")*"(?:\t|\r?$)')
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
    first_line, names, delimiter = _header_of(path, text, required)

    def rows() -> Iterator[Row]:
        keys = {*required, *_KEYS} & {*names}
        is_bare = has_bare_quotes and delimiter == "\t"
        records = read_records(path, text, delimiter, first_line)
        for line, cells in _bare_records(text, first_line) if is_bare else records:
            if any(cells[len(names) :]):
                problems.append(_too_many_cells(path, line, len(cells), len(names), delimiter))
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


def read_column(path: Path, column: str) -> list[str]:
    """Read a column of texts: by its name or, in a table with no header, by its number from 1."""
    text, suffix = table_text(path), Path(unpacked_name(path.name)).suffix.lower()
    if column.isdecimal() and int(column):
        header, at, delimiter = 0, int(column) - 1, "," if suffix == ".csv" else "\t"
        width = None
    else:
        header, names, delimiter = _header_of(path, text, [column.casefold()])
        at, width = names.index(column.casefold()), len(names)
        if width == 1 and suffix != ".csv":
            delimiter = "\t"
    # A spreadsheet quotes a cell that holds a line break. A script writes quotes as they come.
    is_bare = delimiter == "\t" and not _BROKEN_CELL.search(text)
    rows = list(
        _bare_records(text, header, True)
        if is_bare
        else read_records(path, text, delimiter, header, True)
    )
    filled = [(line, cells) for line, cells in rows if any(cells)]
    if width is None and filled:
        width = Counter(len(cells) for _, cells in filled).most_common(1)[0][0]
        require(at < width, f"The table has {count(width, 'column')}, and no column {column}.")
    for line, cells in filled:
        if any(cells[width:]):
            raise MtrankError(_too_many_cells(path, line, len(cells), width or 0, delimiter))
    # Under several headings, a row of empty cells has its separators. A line without any is a gap.
    has_gaps = header and len(names) > 1
    return [
        [*cells[at:], ""][0] for _, cells in rows if len(cells) > 1 or any(cells) or not has_gaps
    ]


def with_cells(path: Path, key: str, changes: Mapping[str, Mapping[str, str]]) -> bytes:
    """Give a table with new cells in the rows of some keys, and with any row or column it lacks.

    A row for one pair alone is left as it is.
    """
    text = table_text(path) if path.exists() else f"{key}\n"
    header, names, delimiter = _header_of(path, text, [key])
    delimiter = "\t" if ".tsv" in path.suffixes else delimiter
    lines = io.StringIO(text, newline=None).readlines()
    heading, *rows = csv.reader(lines[header - 1 :], delimiter=delimiter, skipinitialspace=True)
    new = [n for n in dict.fromkeys(n for own in changes.values() for n in own) if n not in names]
    names, by_key = names + new, {}
    for row in filter(any, rows):
        row += [""] * (len(names) - len(row))
        cells = dict(zip(names, map(str.strip, row), strict=False))
        if not cells.get("pair"):
            by_key[unicodedata.normalize("NFC", cells[key])] = row
    for name, own in changes.items():
        if name not in by_key:
            rows.append(by_key.setdefault(name, [name * (each == key) for each in names]))
        for column, cell in own.items():
            by_key[name][names.index(column)] = cell
    above = "".join(lines[: header - 1])
    if not "".join(
        [text, *changes, *(c for own in changes.values() for c in own.values())]
    ).isascii():
        above = f"\ufeff{above}"  # without it, Excel takes another encoding
    return above.encode() + table_bytes(heading + new, rows, delimiter)


def _header_of(path: Path, text: str, required: Sequence[str]) -> tuple[int, list[str], str]:
    """Give the header's line, its names and the table's delimiter."""
    found = [
        (header, delimiter)
        for delimiter in _DELIMITERS
        if (header := _find_header(text, delimiter, required))
    ]
    if not found:
        cause = f"No row names the column{'s' * (len(required) > 1)} {', '.join(required)}."
        cure = "Add a header row, and separate the cells with commas, tabs or semicolons."
        raise MtrankError(Problem("no-header", cause, cure, path, 1))
    (line, names), delimiter = min(found, key=lambda candidate: candidate[0][0])
    if repeated := [name for name in names if name and names.count(name) > 1]:
        cause = f"The column '{repeated[0]}' appears twice."
        raise MtrankError(Problem("repeated-column", cause, "Keep one.", path, line))
    return line, names, delimiter


def _too_many_cells(path: Path, line: int, cells: int, expected: int, delimiter: str) -> Problem:
    cause = f"It has {count(cells, 'cell')}, but the header has {expected}."
    cure = f"Put quotes around a cell that holds {delimiter!r}."
    return Problem("cell-count", cause, cure, path, line)


def table_text(path: Path) -> str:
    return workbook_text(path) if path.suffix.lower() == ".xlsx" else read_text(path)


def is_summary(cell: str) -> bool:
    """Tell a word that starts a row of totals. Where a system has that name, it is the system."""
    return bool(_SUMMARY.fullmatch(cell))


def has_columns(text: str, required: Sequence[str]) -> bool:
    return any(_find_header(text[:20_000], delimiter, required) for delimiter in _DELIMITERS)


def _bare_records(
    text: str, header: int, with_blanks: bool = False
) -> Iterator[tuple[int, list[str]]]:
    for line, content in islice(enumerate(io.StringIO(text, newline=None), 1), header, None):
        if with_blanks or not content.isspace():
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
    path: Path, text: str, delimiter: str, header: int, with_blanks: bool = False
) -> Iterator[tuple[int, list[str]]]:
    lines = islice(io.StringIO(text, newline=None), header, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = header + 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]) or with_blanks:
                yield start, stripped
            start = header + reader.line_num + 1
    except csv.Error as error:
        cure = 'Close each quoted cell, and double a quote inside it ("").'
        raise MtrankError(
            Problem("bad-table", f"The row cannot be read: {error}.", cure, path, start)
        ) from None
