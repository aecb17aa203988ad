"""Texts as arrays of symbols: code points for characters, 64-bit hashes for words."""

import string
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtrank.metrics.lexical.compiled import kernel
from mtrank.model.arrays import Ints

Codes = NDArray[np.uint32]
Classes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]

PLAIN, SPACE, ISOLATED, DIGIT, POINT, DASH = range(6)
LAST_CLASSIFIED = 0xFFFF  # every code point from here on is plain

# What sacreBLEU's `zh` tokenizer isolates. The first range is wider than its comments intend.
_CHINESE = (
    (0x2001, 0x2A6D),
    (0x2E80, 0x2FDF),
    (0x2FF0, 0x303F),
    (0x3100, 0x312F),
    (0x31A0, 0x31EF),
    (0x3200, 0x4DB5),
    (0x4E00, 0x9FBB),
    (0xF900, 0xFA2D),
    (0xFA30, 0xFA6A),
    (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F),
    (0xFE30, 0xFE4F),
    (0xFF00, 0xFFEF),
)
_LAST_SPACE = 0x3000


class PackedTexts(NamedTuple):
    codes: Codes
    bounds: Ints  # text i is codes[bounds[i]:bounds[i + 1]]


class Symbols(NamedTuple):
    values: Hashes
    bounds: Ints


def pack(texts: list[str]) -> PackedTexts:
    bounds = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=bounds[1:])
    encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
    return PackedTexts(np.frombuffer(encoded, np.uint32), bounds)


def characters(texts: PackedTexts) -> Symbols:
    """Give every character but white space."""
    return _split(texts, _characters, "none")


def chrf_words(texts: PackedTexts) -> Symbols:
    """Split into words, each less one punctuation mark at its end or else at its start."""
    return _split(texts, _chrf_words, "chrf")


def tokens(texts: PackedTexts, scheme: str) -> Symbols:
    """Split into words by the rules of `13a` or `zh`, or by white space alone (`none`)."""
    return _split(texts, _tokens, scheme)


def _split(
    texts: PackedTexts, fill: Callable[[Codes, Ints, Classes, Hashes, Ints], None], scheme: str
) -> Symbols:
    symbols = Symbols(np.empty(len(texts.codes), np.uint64), np.zeros_like(texts.bounds))
    fill(*texts, _classes(scheme), *symbols)
    return symbols


@cache
def _classes(scheme: str) -> Classes:
    classes = np.zeros(LAST_CLASSIFIED + 1, np.uint8)

    def mark(members: Iterable[str], kind: int) -> None:
        classes[[ord(member) for member in members]] = kind

    if scheme != "none":
        mark(string.punctuation, ISOLATED)
    if scheme in ("13a", "zh"):
        mark("'", PLAIN)
        mark(string.digits, DIGIT)
        mark(".,", POINT)
        mark("-", DASH)
    if scheme == "zh":
        for first, last in _CHINESE:
            classes[first : last + 1] = ISOLATED
    mark(filter(str.isspace, map(chr, range(_LAST_SPACE + 1))), SPACE)
    return classes


@kernel
def _class_at(codes: Codes, position: int, classes: Classes) -> int:
    return int(classes[min(codes[position], np.uint32(LAST_CLASSIFIED))])


@kernel
def _hash(codes: Codes, start: int, end: int) -> np.uint64:
    state = np.uint64(0xCBF29CE484222325)
    for position in range(start, end):
        state = (state ^ np.uint64(codes[position])) * np.uint64(0xD6E8FEB86659FD93)
        state ^= state >> np.uint64(32)
    return state


@kernel
def _characters(codes: Codes, bounds: Ints, classes: Classes, values: Hashes, ends: Ints) -> None:
    kept = 0
    for text in range(len(bounds) - 1):
        for position in range(bounds[text], bounds[text + 1]):
            values[kept] = codes[position]
            kept += _class_at(codes, position, classes) != SPACE
        ends[text + 1] = kept


@kernel
def _chrf_words(codes: Codes, bounds: Ints, classes: Classes, values: Hashes, ends: Ints) -> None:
    kept = 0
    for text in range(len(bounds) - 1):
        start, stop = bounds[text], bounds[text + 1]
        while start < stop:
            end = start
            while end < stop and _class_at(codes, end, classes) != SPACE:
                end += 1
            if end > start:
                cut = start
                if _class_at(codes, end - 1, classes) == ISOLATED:
                    cut = end - 1
                elif _class_at(codes, start, classes) == ISOLATED:
                    cut = start + 1
                if cut > start:
                    values[kept] = _hash(codes, start, cut)
                    kept += 1
                values[kept] = _hash(codes, cut, end)
                kept += 1
            start = end + 1
        ends[text + 1] = kept


@kernel
def _tokens(codes: Codes, bounds: Ints, classes: Classes, values: Hashes, ends: Ints) -> None:
    kept = 0
    for text in range(len(bounds) - 1):
        start, stop = bounds[text], bounds[text + 1]
        previous = PLAIN
        # mteval splits off a point that follows a non-digit. Its matches do not overlap, so a
        # point that was split off in this way cannot be that non-digit for the next one.
        after_free_non_digit = False
        for position in range(start, stop + 1):
            kind = _class_at(codes, position, classes) if position < stop else SPACE
            split_off = kind == POINT and after_free_non_digit
            if kind == POINT:
                isolated = split_off or (
                    position + 1 < stop and _class_at(codes, position + 1, classes) != DIGIT
                )
            else:
                isolated = kind == ISOLATED or (kind == DASH and previous == DIGIT)
            if isolated or kind == SPACE:
                if position > start:
                    values[kept] = _hash(codes, start, position)
                    kept += 1
                if isolated:
                    values[kept] = _hash(codes, position, position + 1)
                    kept += 1
                start = position + 1
            previous = kind
            after_free_non_digit = kind != DIGIT and not split_off
        ends[text + 1] = kept
