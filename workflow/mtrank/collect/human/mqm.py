"""MQM ratings as the WMT metrics tasks publish them: a row for each error."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mtrank.collect.formats.inputs import letters
from mtrank.collect.human.judgment import SEVERITIES, Judgment, PairFinder
from mtrank.files.tables import Row, read_table
from mtrank.model.spans import Span
from mtrank.problems import MtrankError, Problem, gather

COLUMNS = ("severity", "system", "category")
_PENALTIES = {"minor": 1.0, "major": 5.0, "critical": 5.0}
_NO_PENALTY = ("no-error", "neutral", "hotw-test")  # the last is a check of the rater's attention
_NO_FAULT = re.compile("no-error|source-issue|.*reinterpretation")
_NON_TRANSLATION, _MINOR_PUNCTUATION = 25.0, 0.1
_SEGMENT_COLUMNS = ("seg_id", "globalsegid", "segment")
_MARK = re.compile("</?v>")


def read(path: Path, pairs: PairFinder, problems: list[Problem]) -> Iterator[Judgment]:
    header, rows = read_table(path, COLUMNS, problems, has_bare_quotes=True)
    segment = next((name for name in _SEGMENT_COLUMNS if name in header.cells), None)
    if not segment:
        cure = "Add the column seg_id: the segment's line in the source, from 1."
        raise MtrankError(header.fault("no-header", "No column numbers the segments.", cure))
    ratings: dict[tuple[str, str, int, str, str, str], Judgment] = {}
    documents: dict[tuple[str, int], str] = {}
    repeats: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    stretch, last = set[tuple[str, ...]](), None
    for row in (row for row in rows if row.is_in(pairs.test_set)):
        pair = pairs.find(row["pair"])
        with gather(problems):
            number, source = row.whole_number(segment), _MARK.sub("", row["source"])
            if documents.setdefault((pair, number), row["doc"]) != row["doc"] and not source:
                cause = f"'{segment}' is {number} in two documents."
                cure = "Number the segments by their line in the source, or add the column source."
                raise MtrankError(row.fault("bad-value", cause, cure))
            key = (pair, row["system"], number, letters(source), row["doc"], row["rater"])
            if key not in ratings:
                ratings[key] = Judgment(
                    path,
                    row.line,
                    "MQM",
                    pair,
                    row["system"],
                    0.0,
                    segment=number,
                    annotator=row["rater"],
                    document=row["doc"],
                    source=source or None,
                    translation=_MARK.sub("", row["target"]) or None,
                )
            _add_error(ratings[key], row)
            # Equal rows that follow each other may be equal errors.
            stretch = stretch if key == last else set()
            cells = tuple(row.cells.values())
            repeats[row["system"]][cells] += cells not in stretch
            stretch, last = stretch | {cells}, key
    _refuse_doubled_rows(repeats, path)
    yield from ratings.values()


def _refuse_doubled_rows(repeats: dict[str, Counter[tuple[str, ...]]], path: Path) -> None:
    """Refuse a system whose rows were pasted twice, which would double its penalties."""
    for system, rows in repeats.items():
        if sum(times > 1 for times in rows.values()) >= max(5, 0.8 * len(rows)):
            cause = f"Nearly every row of '{system}' stands in it twice."
            raise MtrankError(Problem("repeated-file", cause, "Keep one copy.", path))


def _add_error(rating: Judgment, row: Row) -> None:
    severity, category = (re.sub("[ _]", "-", row[c].casefold()) for c in ("severity", "category"))
    rating.is_flawless |= "no-error" in (severity, category)
    if severity in _NO_PENALTY or _NO_FAULT.match(category):
        return
    if category.startswith("non-translation"):
        severity, penalty = "critical", _NON_TRANSLATION
    elif severity not in _PENALTIES:
        raise row.bad_value("severity", "Write minor, major, critical, neutral or no-error.")
    elif severity == "minor" and category.endswith("punctuation"):
        penalty = _MINOR_PUNCTUATION
    else:
        penalty = _PENALTIES[severity]
    # Rounded, so that the same errors in another order tie.
    rating.score = round((rating.score or 0.0) - penalty, 6)
    before, *rest = _MARK.split(row["target"])
    start, end = (len(before), len(before) + len(rest[0])) if rest else (0, 0)
    rating.spans.append(Span(start, end, SEVERITIES[severity], row["category"]))
