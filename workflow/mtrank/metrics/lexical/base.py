"""Metrics that count matching n-grams, with sacreBLEU's definitions and defaults."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from annotated_types import Ge

from mtrank.metrics.base import Estimate, Job, Measurement, Metric
from mtrank.model.corpus import Corpus
from mtrank.runtime.machine import package_version

if TYPE_CHECKING:
    from mtrank.model.arrays import Floats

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

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> Estimate:
        from mtrank.metrics.lexical.reuse import count_uncached

        return Estimate(sum(count_uncached(self, corpus, cache) for corpus in corpora))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        from mtrank.metrics.lexical.reuse import measure_new_systems

        for corpus in corpora:
            yield (
                measure_new_systems(self, corpus, job) if job.recurs else self.measure(corpus, job)
            )


@dataclass(frozen=True, kw_only=True)
class Chrf(Lexical):
    word_order: Annotated[int, Ge(0)] = 2
    is_corpus_level: bool = False

    def settings(self) -> dict[str, object]:
        level = "corpus" if self.is_corpus_level else "segment-mean"
        fixed = {"case": "mixed", "eff": "yes", "nc": 6}
        return {**fixed, "nw": self.word_order, "space": "no", "level": level, **own_version()}

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        from mtrank.metrics.lexical import chrf

        values = chrf.measure(corpus, job, self.word_order, self.is_corpus_level)
        return Measurement(values, self.signature(nrefs=len(corpus.references)))

    def from_totals(self, totals: Floats) -> Floats:
        from mtrank.metrics.lexical.formulas import f_score

        return f_score(totals)


@dataclass(frozen=True, kw_only=True)
class Bleu(Lexical):
    tokenize: Tokenizer | None = None

    is_corpus_level = True

    def settings(self) -> dict[str, object]:
        chosen = {"tok": self.tokenize} if self.tokenize else {}
        fixed = {"case": "mixed", "eff": "no", "smooth": "exp"}
        return {**chosen, **fixed, **own_version(), "sacrebleu": package_version("sacrebleu")}

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        from mtrank.metrics.lexical import bleu

        tokenizer = self.tokenize or usual_tokenizer(corpus.pair)
        found = {"tok": bleu.tokenizer_signature(tokenizer), "nrefs": len(corpus.references)}
        return Measurement(bleu.measure(corpus, job, tokenizer), self.signature(**found))

    def from_totals(self, totals: Floats) -> Floats:
        from mtrank.metrics.lexical.formulas import bleu_score

        return bleu_score(totals)


def own_version() -> dict[str, object]:
    from mtrank import __version__

    return {"mtrank": __version__}


def usual_tokenizer(pair: str) -> Tokenizer:
    from mtrank.languages import parse_pair

    return _TOKENIZER_BY_SCRIPT.get(parse_pair(pair)[1].script, "13a")


METRICS = [
    Chrf(id="chrf++", label="chrF++"),
    Chrf(id="corpus-chrf", label="Corpus chrF", word_order=0, is_corpus_level=True),
    Chrf(id="corpus-chrf++", label="Corpus chrF++", is_corpus_level=True),
    Bleu(id="bleu", label="BLEU"),
]
