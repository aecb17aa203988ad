"""Placing the errors that people marked on the text that the site shows."""

import unicodedata
from dataclasses import replace
from typing import Literal

from mtrank.collect.human.judgment import Judgment
from mtrank.model.spans import Span

_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")


def before_unit(text: str, offset: int) -> str:
    """Give the text before an offset in UTF-16 units, by which browsers count."""
    return text.encode("utf-16-le", "surrogatepass")[: 2 * offset].decode("utf-16-le", "ignore")


def place_spans(judgment: Judgment, submitted: str, shown: str) -> list[Span]:
    """Find the marked words in `shown`: a tool may have changed spaces, quotes or their form."""
    seen, placed = judgment.translation or submitted, []
    for span in judgment.spans:
        start, end = span.start, span.end
        if judgment.counts_utf16 and 0 <= start < end:
            start, end = len(before_unit(seen, start)), len(before_unit(seen, end))
        if seen != shown:
            forms = (seen[start:end], *(unicodedata.normalize(f, seen[start:end]) for f in _FORMS))
            marked = next((form for form in forms if form in shown), seen[start:end])
            near = [
                (abs(at - start), at) for at in range(len(shown)) if shown.startswith(marked, at)
            ]
            _, start = min(near, default=(0, -1))
            end = start + len(marked)
        if not 0 <= start < (end := min(end, len(shown))):
            start = end = 0
        placed.append(replace(span, start=start, end=end))
    return placed
