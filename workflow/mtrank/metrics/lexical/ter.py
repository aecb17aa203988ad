"""Translation edit rate, with sacreBLEU's edit counts and options."""

import math
from dataclasses import dataclass

from mtrank.metrics.base import Measurement
from mtrank.metrics.lexical.base import Lexical, usual_tokenizer
from mtrank.metrics.lexical.formulas import edit_rate
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.runtime.machine import package_version
from mtrank.runtime.package import VERSION


@dataclass(frozen=True, kw_only=True)
class Ter(Lexical):
    case_sensitive: bool = False
    # By default both are on for Chinese and Japanese, where a sentence would count as one word.
    normalized: bool | None = None
    asian_support: bool | None = None

    higher_is_better = False
    bounds = (0.0, math.inf)
    is_corpus_level = True

    @property
    def _is_cased(self) -> bool:
        return self.case_sensitive and not self.lowercase

    def settings(self) -> dict[str, object]:
        options = {"norm": self.normalized, "asian": self.asian_support}
        return {
            "case": "mixed" if self._is_cased else "lc",
            "punct": _yes_no(not self.no_punct),
            **{key: _yes_no(value) for key, value in options.items() if value is not None},
            "mtrank": VERSION,
            "sacrebleu": package_version("sacrebleu"),
        }

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

        from mtrank.metrics.lexical import ter_counts

        usual = usual_tokenizer(corpus)
        asian = usual in ("zh", "ja-mecab") if self.asian_support is None else self.asian_support
        normalized = asian if self.normalized is None else self.normalized
        tokenizer = TercomTokenizer(normalized, self.no_punct, asian, self._is_cased)
        signature = self.signature(
            norm=_yes_no(normalized),
            asian=_yes_no(asian),
            tok="char" if usual == "char" else "tercom",
            nrefs=len(corpus.references),
        )
        return Measurement(ter_counts.measure(corpus, job, tokenizer, usual == "char"), signature)

    def from_totals(self, totals: Floats) -> Floats:
        return edit_rate(totals)


def _yes_no(value: bool) -> str:
    return "yes" if value else "no"


METRICS = [Ter(id="ter", label="TER")]
