"""Writing tables."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace

from mtrank.problems import Problem


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(table_bytes(header, rows, "," if path.suffix == ".csv" else "\t"))


def table_bytes(
    header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = "\t"
) -> bytes:
    # Only with CR among its line ends does csv quote a cell that holds one.
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter)
    writer.writerow(header)
    writer.writerows([_cell(value) for value in row] for row in rows)
    text = "".join(line.removesuffix("\r\n") + "\n" for line in lines)
    return text.encode(errors="backslashreplace")


def write_records(path: Path, records: Sequence[Mapping[str, object]]) -> None:
    write_table(path, list(records[0]), (list(record.values()) for record in records))


def write_problems(path: Path, problems: Sequence[Problem]) -> None:
    header = ["pair", "system", "severity", "code", "message"]
    header += ["set"] * any(problem.test_set for problem in problems)
    rows = (
        (p.pair, p.system, p.severity, p.code, as_text(p.message), p.test_set) for p in problems
    )
    write_table(path, header, (row[: len(header)] for row in rows))


def as_text(text: str) -> str:
    """Keep a spreadsheet from reading the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _cell(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) else value
