"""BLEU, with sacreBLEU's definition and defaults."""

from dataclasses import dataclass
from typing import get_args

from mtrank.metrics.base import Measurement
from mtrank.metrics.lexical import pieces
from mtrank.metrics.lexical.base import Lexical, Tokenizer, usual_tokenizer
from mtrank.metrics.lexical.formulas import bleu_score
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.runtime.machine import package_version
from mtrank.runtime.package import VERSION


@dataclass(frozen=True, kw_only=True)
class Bleu(Lexical):
    tokenize: str | None = None

    is_corpus_level = True

    def __post_init__(self) -> None:
        if self.tokenize not in (None, *get_args(Tokenizer)) and not pieces.is_model(
            self.tokenize or ""
        ):
            names = ", ".join([*get_args(Tokenizer), *pieces.PUBLISHED])
            raise ValueError(f"'tokenize' is one of {names}, or a file ending in .model or .spm.")

    def settings(self) -> dict[str, object]:
        name = self.tokenize or ""
        chosen = {"tok": pieces.signature(name) if pieces.is_model(name) else name} if name else {}
        fixed = {**self.text_settings(), "eff": "no", "smooth": "exp", "mtrank": VERSION}
        return {**chosen, **fixed, "sacrebleu": package_version("sacrebleu")}

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        from mtrank.metrics.lexical import bleu_counts

        tokenizer = self.tokenize or usual_tokenizer(corpus)
        found = {"tok": bleu_counts.tokenizer_signature(tokenizer), "nrefs": len(corpus.references)}
        values = bleu_counts.measure(self.prepared(corpus), job, tokenizer)
        return Measurement(values, self.signature(**found))

    def from_totals(self, totals: Floats) -> Floats:
        return bleu_score(totals)

    def of_segments(self, statistics: Floats) -> Floats:
        return bleu_score(statistics, has_effective_order=True)


METRICS = [Bleu(id="bleu", label="BLEU")]
