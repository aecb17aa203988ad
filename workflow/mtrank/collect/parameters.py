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
_AMOUNT = r"\d[\d.,]*\s*[a-z]*"
_LABEL_FIRST = re.compile(rf"total\W*(?:param\w*\W*)?({_AMOUNT})")
_LABEL_LAST = re.compile(rf"({_AMOUNT})\s+\(?(?:in\s+)?total")
_ASIDE = re.compile(
    rf"""
    \([^()]*\)
    | {_AMOUNT}\s+activ\w+ | activ\w+\W*{_AMOUNT}
    | \b(?:(?:int|b?fp?|nf|q)\d\w*|\d+.?bits?|param\w*|about|approx\w*\.?|ca\.|moe|dense|quant\w+)
    """,
    re.VERBOSE,
)


def printed_parameters(written: str) -> str | None:
    """Give a parameter count as whole billions or "<1": "" for 0, and None if it is no count."""
    text = written.strip().casefold()
    if re.fullmatch(r"<\s*1\s*b?", text):
        return "<1"
    forms = [_LABEL_FIRST] if text.startswith(("total", "activ")) else [_LABEL_LAST, _LABEL_FIRST]
    text = next((total[1] for form in forms if (total := form.search(text))), text)
    if not (match := _COUNT.fullmatch(_ASIDE.sub("", text).strip(" ,;/"))):
        return None
    members, size, unit = match.groups()
    billions = int(members or 1) * float(size.replace(",", ".")) * _BILLIONS[(unit or "b")[0]]
    if billions >= 100_000:  # a raw count, in a column of billions
        return None
    return "<1" * bool(billions) if billions < 1 else str(int(billions + 0.5))
