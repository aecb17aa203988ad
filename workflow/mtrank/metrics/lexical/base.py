"""What the lexical metrics share: their defaults, and the choice of a tokenizer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mtrank.metrics.base import Measurement, Metric
from mtrank.metrics.lexical.reuse import count_uncached, measure_new_systems
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job, UncachedWork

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

    bounds = (0.0, 100.0)
    is_learned = False
    defining_keys = frozenset({"word_order", "is_corpus_level"})

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> UncachedWork:
        return UncachedWork(sum(count_uncached(self, corpus, cache) for corpus in corpora))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        for corpus in corpora:
            yield (
                measure_new_systems(self, corpus, job) if job.recurs else self.measure(corpus, job)
            )


def usual_tokenizer(corpus: Corpus) -> Tokenizer:
    return _TOKENIZER_BY_SCRIPT.get(corpus.board.languages[1].script, "13a")
