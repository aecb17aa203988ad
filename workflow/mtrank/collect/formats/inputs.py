"""What the readers of every format produce."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from mtrank.collect.formats.markup import Markup
from mtrank.model.segments import Segments
from mtrank.problems import Problem

CANARY = re.compile(r"\bcanary GUID\b", re.IGNORECASE)

DocumentKey = tuple[str, str]  # domain and name


@dataclass(frozen=True)
class Testset:
    """One pair's scored segments. The canary, blank sources and unscored subsets are held apart."""

    pair: str
    file: Path
    sources: list[str]
    references: dict[str, list[str]]
    segments: Segments
    lines: list[int]  # where each segment stands in a line-aligned file
    line_count: int  # of such a file, with the segments that are not scored
    canary: str | None = None
    unscored: frozenset[DocumentKey] = frozenset()
    markup: dict[DocumentKey, Markup] = field(default_factory=dict)  # empty if line-aligned
    # For each document that has blank sources: where each of its segments as written stands among
    # the scored ones, or None for a blank one.
    gapped: dict[DocumentKey, list[int | None]] = field(default_factory=dict)
    has_sources: bool = True  # or else the references stand in for them
    is_parallel: bool = False  # other pairs have the same segments in other languages

    def as_written(self, key: DocumentKey) -> Sequence[int | None]:
        return self.gapped.get(key) or self.documents[key]

    @cached_property
    def documents(self) -> dict[DocumentKey, list[int]]:
        return self.segments.by_document()


@dataclass(frozen=True)
class Submission:
    """One system's translations for one pair; they are usable only if `faults` is empty."""

    pair: str  # empty for faults that cannot be traced to a pair
    system: str
    file: Path
    translations: list[str] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # where in the file each translation stands
    realigned: list[int] = field(default_factory=list)  # each repaired document's first segment
    is_reference: bool = False


def named_like_a_reference(submission: Submission) -> Problem:
    cause = f"'{submission.system}' is the name of a reference that is ranked."
    where = (submission.file, None, submission.pair, submission.system)
    return Problem("repeated-system", cause, "Give the system another.", *where)


@lru_cache(maxsize=1 << 14)
def letters(text: str) -> str:
    """Reduce a text to what is left to compare once a tool has changed spaces and quotes."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text))) or text.strip()
