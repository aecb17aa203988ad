"""Errors that a metric or a person marked in translations."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["undecided", "minor", "major", "critical"]


@dataclass(frozen=True)
class Span:
    """Characters `start` to `end` of the translation. An omission has no place: both are 0."""

    start: int
    end: int
    severity: Severity
    category: str = ""


@dataclass(frozen=True)
class ErrorSpans:
    by_system: dict[str, list[list[Span]]]  # a list for each segment
