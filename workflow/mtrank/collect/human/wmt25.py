"""WMT25's judgments: JSON Lines, with all systems' scores for one segment on a line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

from mtrank.collect.human.appraise import BAD_SPANS, read_spans
from mtrank.collect.human.judgment import Judgment, PairFinder
from mtrank.files.jsonlines import read_rows
from mtrank.files.textfiles import stream_lines
from mtrank.problems import Problem


class _Score(BaseModel):
    score: Annotated[float, Field(allow_inf_nan=False)] | None
    annotator: str | int | None = None
    errors: list[Any] | None = None


class _Segment(BaseModel):
    doc_id: Annotated[str, Field(pattern=r"^.+_#_.*_#_.+_#_\d{1,9}$")]
    scores: dict[str, list[_Score]]
    tgt_text: dict[str, str | None] = {}


_SEGMENT = TypeAdapter(_Segment)


def is_format_of(path: Path) -> bool:
    _, first = next(stream_lines(path), (0, ""))
    return '"doc_id"' in first and '"scores"' in first and '"annotation"' not in first


def read(path: Path, pairs: PairFinder, problems: list[Problem]) -> Iterator[Judgment]:
    for line, row in read_rows(path, _SEGMENT, lambda fault, _: problems.append(fault)):
        written, domain, rest = row.doc_id.split("_#_", 2)
        document, _, number = rest.rpartition("_#_")
        for system, scores in row.scores.items():
            for given in (given for given in scores if given.score is not None):
                try:
                    spans = read_spans(given.errors or [])
                except BAD_SPANS:
                    cure = "Give each error a start_i, an end_i and a severity."
                    problems.append(Problem("bad-field", "'errors' is faulty.", cure, path, line))
                    continue
                yield Judgment(
                    path,
                    line,
                    "ESA",
                    pairs.find(written),
                    system,
                    given.score,
                    annotator="" if given.annotator is None else str(given.annotator),
                    spans=spans,
                    counts_utf16=True,
                    number=int(number) + 1,
                    numbering="in-document",
                    domain=domain,
                    document=document,
                    translation=row.tgt_text.get(system),
                )
