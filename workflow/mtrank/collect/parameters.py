"""Parameter counts, as participants write them."""

import re

_SIZE = r"(\d{1,9}(?:[.,]\d{1,2}|\.\d+)?)\s*(m|million|b|bn|billion|t|trillion)?"
_COUNT = re.compile(
    rf"""
    [~≈]?\s*
    (?:[\d.]+\s*a\s+)?          # a mixture's active parameters, as in "22A 235B"
    (?:(\d{{1,4}})\s*[*x×]\s*)?  # the members of an ensemble, as in "4 * 14B"
    {_SIZE}
    (?:[\s-]+a[\d.]+b)?         # active parameters again, as in "235B-A22B"
    """,
    re.VERBOSE | re.ASCII,
)
_BILLIONS = {"m": 1e-3, "b": 1.0, "t": 1e3}


def printed_parameters(written: str) -> str | None:
    """Give a parameter count as whole billions or "<1", or None if the text is no count."""
    text = written.strip().casefold()
    if re.fullmatch(r"<\s*1\s*b?", text):
        return "<1"
    if not (match := _COUNT.fullmatch(text)):
        return None
    members, size, unit = match.groups()
    billions = int(members or 1) * float(size.replace(",", ".")) * _BILLIONS[(unit or "b")[0]]
    if billions >= 100_000:  # a raw count, in a column of billions
        return None
    return "<1" if billions < 1 else str(int(billions + 0.5))
