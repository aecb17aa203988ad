"""Appraise's CSV, for ESA and DA. It has no header."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from mtrank.collect.human.judgment import SEVERITIES, Judgment, PairFinder
from mtrank.files.tables import Row, read_records
from mtrank.model.spans import Span
from mtrank.problems import MtrankError, Problem, count, gather, some

_FIRST = ["annotator", "system", "line", "type", "source", "target", "score"]
_COLUMNS = {
    12: [*_FIRST, "document", "whole document", "spans", "start", "end"],
    11: [*_FIRST, "document", "whole document", "start", "end"],
    9: [*_FIRST, "start", "end"],
}
_ITEM_TYPES = ("TGT", "BAD", "REF", "CHK")
_ROW = re.compile(
    rf'([,;\t])[ "]*(?:{"|".join(_ITEM_TYPES)})[ "]*(?:\1[ "]*[a-z]{{2,3}}(?:[-_]\w+)*[ "]*){{2}}\1'
)
_DROPPED_DOCUMENT = re.compile(r"#(?:incomplete|dup)\b")
_TUTORIAL = re.compile(r"-tutorial\d*$")
_HEAD_LINES = 20
BAD_SPANS = (ValueError, TypeError, KeyError, OverflowError, RecursionError)


def first_row(text: str) -> tuple[int, str] | None:
    """Find the number of lines before the first row, and its delimiter, if this is Appraise."""
    head = re.split("\r\n?|\n", text[:20_000])[:_HEAD_LINES]
    for number, line in enumerate(head):
        if match := _ROW.search(line):
            # A title or a header may come before it. A faulty row must not pass for one.
            numeric_cell = re.compile(rf'{match[1]}[ "]*\d+[ "]*{match[1]}')
            first = next((n for n in range(number) if numeric_cell.search(head[n])), number)
            return first, match[1]
    return None


def read(
    path: Path, text: str, start: tuple[int, str], pairs: PairFinder, problems: list[Problem]
) -> Iterator[Judgment]:
    skipped, delimiter = start
    width, knows = 0, cache(pairs.knows)
    others: set[str] = set()
    has_own = False
    for line, cells in read_records(path, text, delimiter, skipped):
        while not cells[-1]:
            cells.pop()
        width = width or len(cells)
        if len(cells) != width or width not in _COLUMNS:
            cause = f"It has {count(len(cells), 'cell')}."
            cure = "All rows of an Appraise file have 12 (ESA), or all have 11 or 9 (DA)."
            problems.append(Problem("cell-count", cause, cure, path, line))
            continue
        row = Row(path, line, dict(zip(_COLUMNS[width], cells, strict=True)))
        if row["type"] not in _ITEM_TYPES:
            problems += row.bad_value("type", f"Write one of {', '.join(_ITEM_TYPES)}.").problems
        elif _counts(row):
            if not knows(written := f"{row['source']}-{row['target']}"):
                others.add(written)
                continue
            has_own, pair = True, pairs.find(written)
            with gather(problems):
                yield _judgment(row, pair)
    if others and not has_own:
        pairs.find(min(others))
    if others:  # WMT's files hold several pairs each
        cause = f"Its judgments of {some(sorted(others))} are left out: the task has no such pair."
        problems.append(Problem("unknown-pair", cause, file=path).as_warning())


def _counts(row: Row) -> bool:
    """Tell a judgment from quality control, tutorials, fillers and whole-document scores."""
    return not (
        row["type"] != "TGT"
        or _TUTORIAL.search(row["system"])
        or _DROPPED_DOCUMENT.search(row["document"])
        or row["whole document"].casefold() in ("true", "1")
    )


def _judgment(row: Row, pair: str) -> Judgment:
    score, line = row.number("score"), row.number("line")
    if score is None or not 0 <= score <= 100:
        raise row.bad_value("score", "Appraise's scores run from 0 to 100.")
    if line is None or line < 0 or line % 1:
        raise row.bad_value("line", "Write the segment's number.")
    return Judgment(
        row.file,
        row.line,
        "ESA" if "spans" in row.cells else "DA",
        pair,
        unicodedata.normalize("NFC", row["system"]),
        score,
        number=int(line),
        annotator=row["annotator"],
        time=row.number("end") or 0.0,
        spans=[] if row["spans"] in ("", "[]") else _spans(row),
        counts_utf16=True,
        document=row["document"],
    )


def read_spans(marks: Any) -> list[Span]:
    """Read error spans. The last character is `end_i`, and an omission is at "missing"."""
    return [
        Span(0, 0, severity, "omission")
        if mark["start_i"] == "missing"
        else Span(int(mark["start_i"]), int(mark["end_i"]) + 1, severity)
        for mark in marks
        for severity in [SEVERITIES.get(mark["severity"], "undecided")]
    ]


def _spans(row: Row) -> list[Span]:
    try:
        return read_spans(json.loads(row["spans"]))
    except BAD_SPANS:
        cure = "Write a JSON list of objects with start_i, end_i and severity."
        raise MtrankError(row.fault("bad-value", "The error spans cannot be read.", cure)) from None
