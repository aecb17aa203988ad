"""The cosine between the sentence embeddings of the source and the translation."""

from torch import Tensor

from mtrank.metrics.trained import hub
from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.devices import place
from mtrank.metrics.trained.items import Item, Result, Size
from mtrank.metrics.trained.loading import expanded, load_model
from mtrank.metrics.trained.memo import Memo


class EmbeddingScorer:
    pads = True

    def __init__(self, metric: ModelSettings, revision: str | None) -> None:
        from sentence_transformers import SentenceTransformer
        from transformers import AutoModel

        load_model(AutoModel, metric, revision)  # sentence-transformers lets missing weights pass
        with hub.explaining_download(metric.model):
            self.model = SentenceTransformer(
                expanded(metric.model), device="cpu", revision=revision
            )
        place(self.model, metric)
        self.sources = Memo(self._encode_sources, capacity=50_000)

    def size(self, item: Item) -> Size:
        texts = [item.translation, item.source]
        lengths = list(map(len, self.model.tokenizer(texts, verbose=False)["input_ids"]))
        limit = self.model.max_seq_length
        return Size(min(lengths[0], limit), max(lengths) > limit)

    def score(self, items: list[Item]) -> list[Result]:
        sources = self.sources([item.source or "" for item in items])
        translations = self._encode([item.translation for item in items], len(items))
        # The embedding of nothing still has some likeness to any text.
        return [
            Result(float((source * translation).sum()) if item.translation.strip() else 0.0)
            for item, source, translation in zip(items, sources, translations, strict=True)
        ]

    def _encode_sources(self, texts: list[str]) -> list[Tensor]:
        """Embed sources in small batches: a batch is even in its translations' length only."""
        return self._encode(texts, batch_size=4)

    def _encode(self, texts: list[str], batch_size: int) -> list[Tensor]:
        vectors = self.model.encode(
            texts, batch_size=batch_size, convert_to_tensor=True, show_progress_bar=False
        )
        vectors = vectors.float().cpu()
        return list(vectors / vectors.norm(dim=-1, keepdim=True))
