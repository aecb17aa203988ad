"""Finding names in text, however they are cased, spaced, accented or extended."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

_INVISIBLE = "\u200b"
_DISTINCTIVE = 6  # letters, from which a name counts even inside another word
_SEPARATOR = r"(?:%20|[\W_]){0,3}"
_ENDING = r"(?i:e?s|n?mt|ai|llm|team|lab)?"
_RUN = re.compile(r"(?:\s*\(.*\)|[\W_]*N?MT|[\W_]+(?i:n?mt|v\d+|primary|contrastive\d*))+$")
_LATIN = re.compile("[A-Za-z\u200b]")


class _Plain(dict[int, str]):
    """Maps each character to one other, without its width or accent, so that places stay."""

    def __missing__(self, code: int) -> str:
        base, *rest = list(unicodedata.normalize("NFKD", chr(code)))
        if unicodedata.category(base) in ("Mn", "Cf"):
            base = _INVISIBLE
        self[code] = base if all(map(unicodedata.combining, rest)) else chr(code)
        return self[code]


_PLAIN = _Plain()


def plain(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)


def folded(text: str) -> str:
    """Keep only the letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", plain(text).lower().replace("%20", ""))


def words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", plain(text).lower().replace(_INVISIBLE, "")))


def stem(name: str) -> str:
    """Strip what only tells a team's runs apart, such as `-v2` or ` (contrastive)`."""
    return _RUN.sub("", name)


def is_searchable(name: str) -> bool:
    """Tell a name from a number or an initial, which any text may have by chance."""
    return sum(map(str.isalpha, name)) >= (3 if name.isascii() else 2)


def mentions(names: Iterable[str], text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each name that the text has, with the start and end of the words that hold it."""
    letters = simple = ""
    for name in names:
        letters = letters or folded(text)
        if _letters(name) in letters:
            simple = simple or plain(text)
            for match in _pattern(name).finditer(simple):
                start, end = match.span()
                while start and _LATIN.match(simple, start - 1):
                    start -= 1
                while _LATIN.match(simple, end):
                    end += 1
                yield name, start, end


_letters = cache(folded)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    if not is_searchable(name):
        return re.compile(rf"(?<![\w.]){re.escape(plain(name))}(?!\w|\.\d)")
    simple = plain(name).replace(_INVISIBLE, "")
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]", simple)
    is_long = len("".join(parts)) >= _DISTINCTIVE
    inner = r"[\W_]?" if len("".join(parts)) > _DISTINCTIVE else f"{_INVISIBLE}*"
    spaced = _SEPARATOR.join(inner.join(part) + f"{_INVISIBLE}*" for part in parts)
    # A capital after a small letter starts a word too.
    edge = r"(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    as_words = f"{edge}(?i:{spaced}){_ENDING}{edge}"
    anywhere = f"|(?i:{f'{_INVISIBLE}*'.join(''.join(parts))})" if is_long else ""
    return re.compile(as_words + anywhere)
