"""Cutting a document's text into segments, as WMT25 and WMT26 do."""

import html
import json
import re
from dataclasses import dataclass
from typing import Literal

from mtrank.files.textfiles import without_trailing_blanks

_PARAGRAPH_END = re.compile(r"</p\s*>", re.IGNORECASE)
_LINE_START = re.compile(r"<(?:p|br)(?:[\s/][^<>]{0,200})?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,30};")
# An unclosed string runs to the end, so that no text is scanned twice.
_STRING = re.compile(r'"((?:[^"\\]|\\.?)*+)(?:"|\Z)(\s*+:)?', re.DOTALL)
_JSON_SYNTAX = re.compile(
    r"(?:```(?:json)?|[\s{}\[\],:]|true|false|null|-?\d++(?:\.\d++)?(?:[eE][+-]?\d++)?)*+"
)
_PATH_DEPTH = 20  # so that runaway brackets take no quadratic time
_CURES = {
    "blank lines": r"Put one blank line (\n\n) between segments, and none inside them.",
    "html": "Keep one <p>…</p> for each of the source's.",
    "json": "Keep one string value for each of the source's.",
    "whole": "",
}


@dataclass(frozen=True)
class Markup:
    """How a source marks its segments. Its translations are cut in the same way."""

    kind: Literal["blank lines", "html", "json", "whole"] = "blank lines"
    keys: tuple[str, ...] = ()  # the paths of a JSON source's string values

    @classmethod
    def of_wmt26(cls, source: str) -> "Markup":
        start = source.lstrip()
        if start.startswith("```json"):
            return cls("json", tuple(key for key, _ in _string_values(source)))
        return cls("html" if start.startswith("<p>") else "whole")

    @property
    def cure(self) -> str:
        return _CURES[self.kind]

    def split(self, text: str | None, expected: int) -> list[str]:
        """Cut the text into segments, without their marks. `expected` only settles empty ones."""
        if not text or text.isspace():
            return [""] * expected
        text = text.replace("\r\n", "\n")
        if self.kind == "whole":
            return [text.strip()]
        if self.kind == "json":
            return self._in_source_order(_string_values(text))
        if self.kind == "html":
            *closed, rest = _PARAGRAPH_END.split(text)
            parts = [*closed, rest] if rest.strip() else closed
            segments = [_html_text(part) for part in parts]
        else:
            segments = text.split("\n\n")
        return without_trailing_blanks(segments, keep=expected)

    def _in_source_order(self, values: list[tuple[str, str]]) -> list[str]:
        """Order the values as the source's keys are, because some systems sort them."""
        by_key = dict(values)
        if len(by_key) == len(values) and sorted(by_key) == sorted(self.keys):
            return [by_key[key] for key in self.keys]
        return [value for _, value in values]


def _html_text(part: str) -> str:
    """Strip a paragraph's marks. Inline tags stay, as a part of the translation."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _LINE_START.sub("\n", part).strip())


def _string_values(text: str) -> list[tuple[str, str]]:
    """List each string value with its path. Words outside strings join the next value."""
    values, stray, position = [], [], 0
    path: list[str | int] = []
    for match in _STRING.finditer(text):
        between, position = text[position : match.start()], match.end()
        stray += _stray_words(between)
        _follow(path, between)
        if match[2]:
            path[-1:] = [_unescape(match[1])]
        else:
            values.append((repr(path[-_PATH_DEPTH:]), " ".join([*stray, _unescape(match[1])])))
            stray = []
    if stray := stray + _stray_words(text[position:]):
        values.append(("", " ".join(stray)))
    return values


def _follow(path: list[str | int], between: str) -> None:
    for mark in between:
        if mark in "{[":
            path.append("" if mark == "{" else 0)
        elif mark in "}]":
            del path[-1:]
        elif mark == "," and path and isinstance(path[-1], int):
            path[-1] += 1


def _stray_words(between: str) -> list[str]:
    return [] if _JSON_SYNTAX.fullmatch(between) else [between.strip()]


def _unescape(literal: str) -> str:
    try:
        return str(json.loads(f'"{literal}"', strict=False).encode().decode())
    except ValueError:  # a bad escape, or half a surrogate pair
        return literal
