"""Quality estimation from sentence embeddings."""

from dataclasses import dataclass

from mtrank.metrics.base import Family, References
from mtrank.metrics.trained.engine import Trained
from mtrank.metrics.trained.items import Scorer


@dataclass(frozen=True, kw_only=True)
class EmbeddingQe(Trained):
    model: str = "sentence-transformers/LaBSE"

    family = Family.QE
    references = References.UNUSED
    extra = "embedding"

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.embedding_scorer import EmbeddingScorer

        return EmbeddingScorer(self, revision)


METRICS = [EmbeddingQe(id="embedding-qe", label="Embedding QE")]
