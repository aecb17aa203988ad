"""BERTScore."""

from dataclasses import dataclass

from mtrank.metrics.trained.engine import Trained
from mtrank.metrics.trained.items import Scorer


@dataclass(frozen=True, kw_only=True)
class BertScore(Trained):
    model: str = "google-bert/bert-base-multilingual-cased"
    layer: int = 9

    needs_sources = False
    best_reference_counts = True

    def settings(self) -> dict[str, object]:
        return super().settings() | {"layer": self.layer, "idf": "no", "rescaled": "no"}

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.bertscore_scorer import BertScorer

        return BertScorer(self, revision, self.layer)


METRICS = [BertScore(id="bertscore", label="BERTScore")]
