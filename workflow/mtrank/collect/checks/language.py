"""Whether texts are in a language and its script."""

from collections import Counter
from functools import cache

import langcodes
import pycld2  # type: ignore[import-untyped]
import regex

from mtrank.languages import Language

_ENOUGH = 3  # fewer identified texts than this say nothing
_WRONG_SHARE = 0.3
_FAIR_PERCENT = 30
_FOREIGN_SHARE = 0.75
# CLD2 confuses the languages of each group, so none of them counts against another.
_LOOKALIKES = [
    {"bs", "hr", "sr"}, {"id", "ms"}, {"da", "nb", "nn", "no"}, {"gl", "pt"},
    {"bho", "hi"}, {"ss", "xh", "zu"}, {"fil", "tl"}, {"rn", "rw"}, {"en", "sco"},
]  # fmt: skip
# ISO 15924 codes that stand for other scripts, or for several.
_SCRIPTS = {
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hang", "Hani"],
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Aran": ["Arab"],
}
_NOT_PROSE = regex.compile(r"https?://\S+|[@#]\w+|<[^<>]*>|\p{C}")


class Expectation:
    """What a pair's translations should look like, given a sample of its references, if any."""

    def __init__(self, target: Language, references: list[str]) -> None:
        self._target = target
        self._accepted = {target.base}.union(*(g for g in _LOOKALIKES if target.base in g))
        # Whatever CLD2 takes the human translations for is right by definition.
        usual = Counter(languages[0] for languages in _identify(references))
        self._accepted.update(language for language, _ in usual.most_common(1))
        # A script is expected only if the references use it or, without any, the pair names it.
        self._expects_script = target.states_script
        if references:
            self._expects_script = self._outside_script(references) < len(references) / 2

    def other_language(self, texts: list[str]) -> str | None:
        if self._target.base not in _identifiable():
            return None
        found = _identify(texts)
        wrong = Counter(own[0] for own in found if self._accepted.isdisjoint(own))
        if wrong.total() < max(_ENOUGH, _WRONG_SHARE * len(found)):
            return None
        [(likeliest, _)] = wrong.most_common(1)
        wanted, name = (langcodes.get(c).display_name() for c in (self._target.base, likeliest))
        share = f"{wrong.total()} of {len(found)} sampled segments"
        return f"{share} are not in {wanted}; most of them look like {name}."

    def other_script(self, texts: list[str]) -> str | None:
        texts = [text for text in texts if text.strip()]
        wrong = self._outside_script(texts) if self._expects_script else 0
        if wrong < max(_ENOUGH, _WRONG_SHARE * len(texts)):
            return None
        name = self._target.script_name
        return f"{wrong} of {len(texts)} sampled segments are not in the {name} script."

    def _outside_script(self, texts: list[str]) -> int:
        """Count the texts that have hardly any of their letters in the script."""
        foreign = _foreign_letters(self._target.script)
        prose = (_NOT_PROSE.sub("", text) for text in texts if foreign.search(text))
        return sum(
            len(foreign.findall(t)) > _FOREIGN_SHARE * sum(map(str.isalpha, t)) for t in prose
        )


def _identify(texts: list[str]) -> list[list[str]]:
    """List, for each text that can be told, the languages that make up a fair part of it."""
    guesses = (pycld2.detect(_NOT_PROSE.sub(" ", text), isPlainText=True) for text in texts)
    parts = (
        [_base(code) for _, code, percent, _ in ranked if percent >= _FAIR_PERCENT and code != "un"]
        for _, _, ranked in guesses
    )
    return list(filter(None, parts))


@cache
def _foreign_letters(script: str) -> "regex.Pattern[str]":
    own = "".join(rf"\p{{Script={name}}}" for name in _SCRIPTS.get(script, [script]))
    try:
        return regex.compile(rf"[^\P{{L}}{own}]")
    except regex.error:  # ISO 15924 has scripts that Unicode lacks
        return regex.compile("(?!)")


@cache
def _identifiable() -> set[str]:
    codes = dict(pycld2.LANGUAGES)
    return {_base(codes[name]) for name in pycld2.DETECTED_LANGUAGES if name in codes}


@cache
def _base(code: str) -> str:
    return str(langcodes.get(code.partition("-")[0]).prefer_macrolanguage().language)
