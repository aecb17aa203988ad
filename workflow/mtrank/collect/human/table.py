"""A plain table of scores or post-edits, by segment or by system."""

import re
from collections.abc import Iterator
from pathlib import Path

from mtrank.collect.human.judgment import Judgment, PairFinder
from mtrank.files.tables import Row, read_table
from mtrank.files.tsv import as_text
from mtrank.problems import MtrankError, Problem, gather


def read(path: Path, pairs: PairFinder, problems: list[Problem]) -> Iterator[Judgment]:
    header, rows = read_table(path, ["system"], problems)
    by_segment = "segment" in header.cells
    edits = next((name for name in header.cells if re.fullmatch("post.?edit(s|ed)?", name)), None)
    if "score" not in header.cells and not (by_segment and edits):
        cause = "It has no column 'score', nor the two columns 'segment' and 'post_edit'."
        cure = "Name the columns as docs/human.md describes."
        raise MtrankError(header.fault("no-header", cause, cure))
    listed = [row for row in rows if row.is_in(pairs.test_set)]
    edits = edits if edits and any(row[edits] for row in listed) else None
    seen = set()
    for row in listed:
        pair = pairs.find(row["pair"])
        with gather(problems):
            key = (pair, row["system"], row["annotator"])
            if not by_segment and key in seen:
                cure = "Keep one row, or add a column 'segment' or 'annotator'."
                raise MtrankError(row.fault("repeated-score", "The system has two rows.", cure))
            seen.add(key)
            score = row.number("score")
            post_edit = _text(row, edits) or "" if by_segment and edits and row["system"] else None
            if score is not None or post_edit is not None:
                yield Judgment(
                    path,
                    row.line,
                    "scores",
                    pair,
                    _text(row, "system") or "",
                    score,
                    segment=row.whole_number("segment") if by_segment else None,
                    annotator=row["annotator"],
                    post_edit=post_edit,
                    document=row["document"] or row["doc"],
                    source=_text(row, "source") if by_segment else None,
                    translation=_text(row, "translation"),
                )


def _text(row: Row, column: str) -> str | None:
    """Read a cell, less the apostrophe by which the export keeps it from being a formula."""
    cell = row[column]
    return cell[1:] if cell and as_text(cell[1:]) == cell else cell or None
