"""What the lexical metrics share: their defaults, and the choice of a tokenizer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mtrank.metrics.base import Measurement, Metric
from mtrank.metrics.lexical.reuse import count_uncached, measure_new_systems
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job, UncachedWork

if TYPE_CHECKING:
    import regex

Tokenizer = Literal["13a", "char", "intl", "ja-mecab", "ko-mecab", "none", "zh"]

_TOKENIZER_BY_SCRIPT: dict[str, Tokenizer] = {
    **dict.fromkeys(["Hani", "Hans", "Hant"], "zh"),
    **dict.fromkeys(["Jpan", "Hira", "Hrkt", "Kana"], "ja-mecab"),
    **dict.fromkeys(["Hang", "Kore"], "ko-mecab"),
    # These scripts put no spaces between words.
    **dict.fromkeys(["Khmr", "Laoo", "Mymr", "Thai", "Tibt"], "char"),
}


@dataclass(frozen=True, kw_only=True)
class Lexical(Metric):
    decimals: int = 1
    lowercase: bool = False
    no_punct: bool = False

    bounds = (0.0, 100.0)
    is_learned = False
    defining_keys = frozenset({"word_order", "is_corpus_level"})

    def text_settings(self) -> dict[str, object]:
        return {"case": "lc" if self.lowercase else "mixed"} | (
            {"punct": "no"} if self.no_punct else {}
        )

    def prepared(self, corpus: Corpus) -> Corpus:
        """Lower the case of the texts, and remove their punctuation, as the settings say."""
        if not (self.lowercase or self.no_punct):
            return corpus

        def prepare(text: str) -> str:
            text = text.lower() if self.lowercase else text
            return _punctuation().sub("", text) if self.no_punct else text

        references, translations = (
            {name: list(map(prepare, texts)) for name, texts in columns.items()}
            for columns in (corpus.references, corpus.translations)
        )
        return replace(corpus, references=references, translations=translations)

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> UncachedWork:
        return UncachedWork(sum(count_uncached(self, corpus, cache) for corpus in corpora))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        for corpus in corpora:
            yield (
                measure_new_systems(self, corpus, job) if job.recurs else self.measure(corpus, job)
            )


@cache
def _punctuation() -> "regex.Pattern[str]":
    import regex

    return regex.compile(r"[\p{P}$+<=>^`|~]+")  # Unicode's, and the rest of ASCII's


def usual_tokenizer(corpus: Corpus) -> Tokenizer:
    return _TOKENIZER_BY_SCRIPT.get(corpus.board.languages[1].script, "13a")
