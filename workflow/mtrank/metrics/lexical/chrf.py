"""chrF and chrF++, with sacreBLEU's definitions and defaults."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Le

from mtrank.metrics.base import Measurement
from mtrank.metrics.lexical.base import Lexical
from mtrank.metrics.lexical.formulas import f_score
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.runtime.package import VERSION


@dataclass(frozen=True, kw_only=True)
class Chrf(Lexical):
    word_order: Annotated[int, Ge(0)] = 2
    beta: Annotated[float, Gt(0), Le(1000)] = 2
    is_corpus_level: bool = False

    def settings(self) -> dict[str, object]:
        level = "corpus" if self.is_corpus_level else "segment-mean"
        fixed = self.text_settings() | {"eff": "yes", "nc": 6}
        fixed |= {} if self.beta == 2 else {"beta": f"{self.beta:g}"}
        return {**fixed, "nw": self.word_order, "space": "no", "level": level, "mtrank": VERSION}

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        from mtrank.metrics.lexical import chrf_counts

        values = chrf_counts.measure(
            self.prepared(corpus), job, self.word_order, self.beta, self.is_corpus_level
        )
        return Measurement(values, self.signature(nrefs=len(corpus.references)))

    def from_totals(self, totals: Floats) -> Floats:
        return f_score(totals, self.beta)


METRICS = [
    Chrf(id="chrf++", label="chrF++"),
    Chrf(id="corpus-chrf", label="Corpus chrF", word_order=0, is_corpus_level=True),
    Chrf(id="corpus-chrf++", label="Corpus chrF++", is_corpus_level=True),
]
