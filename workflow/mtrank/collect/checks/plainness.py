"""Finding output that is not plain text: what a toolkit or a wrong encoding left in it."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from mtrank.collect.checks.findings import Finding, share
from mtrank.model.segments import pick

_UNSPACED = "[\u3040-\u30ff\u4e00-\u9fff]"
_NOT_ASCII = re.compile(r"[^\0-\x7f].?")
_CONTROLS = {code: 0xDC00 + code for code in range(0x80, 0xA0)}
_MISTAKEN = ("latin-1", "cp1252", "cp1251", "cp1250", "mac_roman", "cp437", "cp850", "gbk")
_STRIP = "Send the translations alone."
_DETOKENIZE = "Send detokenized text: the metrics tokenize it themselves."
_ENCODING = "Write the text as UTF-8, and convert it only once."


def _is_garbled(text: str) -> bool:
    """Tell whether the text is UTF-8 that was read in another encoding."""
    start = _NOT_ASCII.search(text)
    for encoding in _encodings_behind(start[0]) if start else ():
        with suppress(UnicodeError):
            return _bytes_of(text, encoding).decode() != text
    return False


@lru_cache(maxsize=1 << 14)
def _encodings_behind(start: str) -> list[str]:
    """List the encodings in which these characters can begin UTF-8. Nearly always, none can."""
    found = []
    for encoding in _MISTAKEN:
        with suppress(UnicodeError):
            codecs.utf_8_decode(_bytes_of(start, encoding), None, False)
            found.append(encoding)
    return found


def _bytes_of(text: str, encoding: str) -> bytes:
    # Windows maps the few bytes that its encodings lack to control characters.
    return text.translate(_CONTROLS).encode(encoding, "surrogateescape")


def _has(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).search


# What each sign is called, how it shows in a segment, the share that must have it, and its cure.
# A pattern that starts with a rare character, and looks behind from there, is found much faster.
_SIGNS: list[tuple[str, Callable[[str], object], float, str]] = [
    (
        "in subword pieces",
        _has(r"@@(?<=\S@@)(?: |$)|▁|##(?<=\w ##)\w|Ġ\w|￭"),
        0.2,
        "Join the pieces.",
    ),
    ("in several columns", _has(r"\t(?<!^\t) *\S| \|\|\| +\S"), 0.5, _STRIP),
    ("tokenized", _has(r" (?:(?<=\S )[.,](?: |$)|@-@ |&apos;)"), 0.6, _DETOKENIZE),
    ("cut into words", _has(rf"(?:{_UNSPACED}{{1,4}} ){{4}}"), 0.6, _DETOKENIZE),
    ("garbled by a wrong encoding (mojibake)", _is_garbled, 0.1, _ENCODING),
    (
        "written with entities, such as &#228;",
        _has(r"&#(?:\d{3,}|x\w{2,});|&[a-zA-Z](?:uml|acute);"),
        0.3,
        _ENCODING,
    ),
    (
        "marked with a model's special tokens",
        _has(r"</s>|<pad>|<unk>|<\|\w+\|>|_(?<=^[a-z]{3}_)[A-Z][a-z]{3} "),
        0.3,
        _STRIP,
    ),
    ("wrapped as data", _has(r"""^(?:\{["']|\[["']|b["']|\d+[,;]\S)"""), 0.8, _STRIP),
    ("garbled by lost characters", _has(r"\ufffd|\?(?<=[a-z]\?)[a-z]|\?\? \?\?"), 0.3, _ENCODING),
    (
        "written with escapes, such as \\u00e4",
        _has(r"\\u[0-9a-f]{4}|\\x[c-f][0-9a-f]"),
        0.1,
        _ENCODING,
    ),
]


def check_plainness(
    translations: list[str], sources: list[str], references: list[list[str]], positions: list[int]
) -> Iterator[Finding]:
    """Report each sign that the references, or without them the sources, hardly have."""
    texts, given = pick(translations, positions), pick(sources, positions) if sources else []
    usual = [pick(own, positions) for own in references] or [given]
    pairs = zip(map(str.strip, given), map(str.strip, texts), strict=False)
    repeats = sum(len(text) > 1.2 * len(source) > 0 and source in text for source, text in pairs)
    if repeats > max(1, len(texts) / 2):
        cause = f"{share(repeats, len(texts), 'sampled segment')} the source with more beside it."
        yield Finding("not-plain-text", cause, "Leave out the source's column.")
        return
    for name, shows, needed, cure in _SIGNS:
        found = [at for at, text in zip(positions, texts, strict=True) if shows(text)]
        if len(found) > max(1, needed * len(texts)) and all(
            3 * sum(bool(shows(text)) for text in own) < len(found) for own in usual
        ):
            cause = f"{share(len(found), len(texts), 'sampled segment')} {name}."
            yield Finding("not-plain-text", cause, cure, found[0])
            return
