"""Any text, as ASCII that pdflatex sets without further packages."""

import unicodedata
from functools import cache

_SYMBOLS = {
    **{character: f"\\{character}" for character in "#$%&_"},
    **{character: f"{{{character}}}" for character in "[]*"},  # they would join a preceding \\
    # BibTeX counts braces even when they are escaped.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"{\char18}",
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "'",
    "“": "{``}",
    "”": "''",
    "→": r"$\rightarrow$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
}
_LETTERS = dict(zip("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i".split(), strict=True))  # noqa: SIM905
_T1_LETTERS = dict(zip("ðÐþÞđĐŋŊ", "dh DH th TH dj DJ ng NG".split(), strict=True))  # noqa: SIM905
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)


def escape(text: str) -> str:
    """Escape text for pdflatex. A character that its fonts lack is spelled as its code."""
    return "".join(map(_character, unicodedata.normalize("NFC", text).replace("--", "-\0-")))


@cache
def _character(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character in _LETTERS:
        return f"{{\\{_LETTERS[character]}}}"
    if character in _T1_LETTERS:
        return _in_t1(f"\\{_T1_LETTERS[character]}")
    if character == "\0":
        return "{}"  # breaks the ligature that would turn two hyphens into a dash
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        accented = f"\\{_ACCENTS[marks[0]]}{{{base}}}"
        return _in_t1(accented) if _ACCENTS[marks[0]] == "k" else f"{{{accented}}}"
    return f"{{[U+{ord(character):04X}]}}"


def _in_t1(command: str) -> str:
    return rf"{{\fontencoding{{T1}}\selectfont{command}}}"
