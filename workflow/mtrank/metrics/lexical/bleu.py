"""BLEU, with sacreBLEU's definition and defaults."""

from dataclasses import dataclass

from mtrank.metrics.base import Measurement
from mtrank.metrics.lexical.base import Lexical, Tokenizer, usual_tokenizer
from mtrank.metrics.lexical.formulas import bleu_score
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.runtime.machine import package_version
from mtrank.runtime.package import VERSION


@dataclass(frozen=True, kw_only=True)
class Bleu(Lexical):
    tokenize: Tokenizer | None = None

    is_corpus_level = True

    def settings(self) -> dict[str, object]:
        chosen = {"tok": self.tokenize} if self.tokenize else {}
        fixed = {"case": "mixed", "eff": "no", "smooth": "exp", "mtrank": VERSION}
        return {**chosen, **fixed, "sacrebleu": package_version("sacrebleu")}

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        from mtrank.metrics.lexical import bleu_counts

        tokenizer = self.tokenize or usual_tokenizer(corpus)
        found = {"tok": bleu_counts.tokenizer_signature(tokenizer), "nrefs": len(corpus.references)}
        return Measurement(bleu_counts.measure(corpus, job, tokenizer), self.signature(**found))

    def from_totals(self, totals: Floats) -> Floats:
        return bleu_score(totals)


METRICS = [Bleu(id="bleu", label="BLEU")]
