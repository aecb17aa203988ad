"""MQM ratings as the WMT metrics tasks publish them: a row for each error."""

import re
from collections import defaultdict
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
    _require_error_free_rows(list(ratings.values()))
    yield from ratings.values()


def _require_error_free_rows(ratings: list[Judgment]) -> None:
    """Refuse a list of errors alone, in which a flawless translation looks like an unrated one."""
    rated = defaultdict(set)
    for rating in ratings:
        rated[rating.pair, rating.system].add((rating.segment, rating.document))
    kinds = {(pair, frozenset(segments)) for (pair, _), segments in rated.items()}
    if all(rating.score for rating in ratings) and len(kinds) > len({pair for pair, _ in kinds}):
        cause = "It has no 'No-error' row, and the systems have rows for different segments."
        cure = "Add a row with the severity No-error for each rated translation that has none."
        raise MtrankError(Problem("no-flawless-rows", cause, cure, ratings[0].file))


def _add_error(rating: Judgment, row: Row) -> None:
    severity, category = (re.sub("[ _]", "-", row[c].casefold()) for c in ("severity", "category"))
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
