"""Keeping anonymous systems' names out of prose, translations and the finished site."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from mtrank.files import layout
from mtrank.problems import Problem, stop_on_errors
from mtrank.render.mentions import folded, is_searchable, mentions, plain, stem, words
from mtrank.runtime.package import PACKAGE

WITHHELD = "[withheld]"
_COMMON = 3  # a word that so many segments of the test set have belongs to the language
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})|\{\[U\+([0-9A-F]{4,6})\]\}|\\[nrt]")
_HASH = re.compile(r"\b[0-9a-f]{8,}\b")


class Secrets:
    def __init__(self, hidden: Collection[str], public: Iterable[str]) -> None:
        """`public` has the names that stay, even where a hidden one is a part of them."""
        stems = {own for own in map(stem, hidden) if is_searchable(own)}
        stems = {own for own in stems if folded(own) not in _own_words()}
        self._hidden = sorted(filter(folded, {*hidden, *stems}))
        self._public = [n for n in public if any(folded(h) in folded(n) for h in self._hidden)]

    def conceal(self, text: str, stand_in: Callable[[int, int], str] | None = None) -> str:
        """Withhold the names from prose. A common word stays where it is in lower case."""

        def choose(start: int, end: int) -> str:
            found = text[start:end]
            if found.islower() and found not in self._hidden and folded(found) in _own_words():
                return found
            return stand_in(start, end) if stand_in else WITHHELD

        return self._replace(text, choose)

    def masker(self, testset: list[tuple[str, ...]]) -> Callable[[str, int], str]:
        """Give a function that blacks the names out of a segment's translation, at its length.

        A word of the test set gives nothing away, and masking it would.
        """
        vocabulary = [words(" ".join(texts)) for texts in testset] if self._hidden else []
        uses = Counter(word for own in vocabulary for word in own)

        def mask(text: str, at: int) -> str:
            def choose(start: int, end: int) -> str:
                found = folded(text[start:end])
                is_given = uses[found] >= _COMMON or any(found in folded(t) for t in testset[at])
                return text[start:end] if is_given else "█" * (end - start)

            return self._replace(text, choose)

        return mask

    def refuse_leaks(self, site: Path) -> None:
        """Search every file of a finished site, and its name, for what the other steps missed."""
        names = [n for n in self._hidden if is_searchable(n) and folded(n) not in _own_words()]
        leaks: dict[str, Problem] = {}
        for path in layout.files_under(site) if names else []:
            shown = path.relative_to(site)
            # The workbook has the cells of leaderboard.tsv.
            is_read = path.suffix != ".xlsx" and shown.parts[0] != "assets"
            text = f"{shown}\n{_unescaped(_without_passages(path)) if is_read else ''}"
            found = list(mentions(names, text))
            allowed = [span for _, *span in mentions(self._public, text)] if found else []
            for name, start, end in found:
                word = text[start:end]
                if folded(word) not in _own_words() and not _is_within(start, end, allowed):
                    cause = f"{layout.SITE / shown} would show '{word}', which gives away '{name}'."
                    cure = (
                        "Reword the task's name, the citation or the label that has it, or list "
                        "the words that may stand under 'site.harmless'."
                    )
                    leaks.setdefault(word, Problem("anonymous-name", cause, cure, layout.CONFIG))
        stop_on_errors(list(leaks.values()))

    def _replace(self, text: str, choose: Callable[[int, int], str]) -> str:
        pieces, done = [], 0
        for start, end in sorted(self._spans(text), key=lambda span: (span[0], -span[1])):
            if end > done:
                pieces += [text[done:start], choose(max(start, done), end)]
                done = end
        return "".join(pieces) + text[done:]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if found := list(mentions(self._hidden, text)):
            allowed = [
                [start, end]
                for name, start, end in mentions(self._public, text)
                if text[start:end] == name or folded(name) not in map(folded, self._hidden)
            ]
            yield from ((s, e) for _, s, e in found if not _is_within(s, e, allowed))


def _is_within(start: int, end: int, spans: list[list[int]]) -> bool:
    return any(first <= start and end <= last for first, last in spans)


def _without_passages(path: Path) -> str:
    """Read a file, less the browser's sources and translations, on which `masker` has decided."""
    text = path.read_text("utf-8")
    if path.suffix != ".js":
        return text
    data = json.loads(text[text.index("(") + 1 : text.rindex(")")])
    data |= {"texts": [], "sources": [], "references": [*dict(data.get("references", []))]}
    return json.dumps(data, ensure_ascii=False)


def _unescaped(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        return chr(int(code, 16)) if (code := match[1] or match[2]) else " "

    return plain(_HASH.sub(" ", _ESCAPE.sub(character, html.unescape(text))))


@cache
def _own_words() -> set[str]:
    """Gather the words that mtrank's own pages and messages may have. They are common ones."""
    stages = (layout.files_under(PACKAGE / name) for name in ("collect", "model", "rank", "render"))
    return set().union(*(words(path.read_text("utf-8")) for paths in stages for path in paths))
