"""BERTScore's F1, with no IDF weights and no rescaling, as the bert-score package computes it."""

from collections import deque
from functools import lru_cache

import torch
from torch import Tensor

from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.devices import place
from mtrank.metrics.trained.items import Item, Result, Size
from mtrank.metrics.trained.loading import load_model, load_tokenizer, token_limit
from mtrank.metrics.trained.memo import Memo
from mtrank.metrics.trained.packed import PackedEncoder
from mtrank.problems import MtrankError, Problem

Encoded = tuple[Tensor, Tensor]  # a unit vector for each token, and whether the token counts


class BertScorer:
    pads = False

    def __init__(self, metric: ModelSettings, revision: str | None, layer: int) -> None:
        from transformers import AutoModel

        # bert-score uses the slow tokenizers, which differ from the fast ones on some Unicode.
        self.tokenizer = load_tokenizer(metric.model, revision, use_fast=False)
        model = load_model(AutoModel, metric, revision)
        self.encoder = PackedEncoder(model)
        if not 0 <= layer <= model.config.num_hidden_layers:
            cause = f"{metric.model} has no layer {layer}."
            raise MtrankError(Problem("bad-model", cause, "Correct the metric's 'layer'."))
        del model.encoder.layer[layer:]
        place(model, metric)
        self.limit = token_limit(self.tokenizer, model)
        self.options = {"add_prefix_space": True} if model.config.model_type == "roberta" else {}
        self.tokens = lru_cache(1 << 16)(self._tokens)
        self.encode = Memo(self._encode, capacity=256)

    def size(self, item: Item) -> Size:
        lengths = [len(self.tokens(text or "")) + 2 for text in (item.translation, item.reference)]
        return Size(min(lengths[0], self.limit), max(lengths) > self.limit)

    def score(self, items: list[Item]) -> list[Result]:
        texts = [text or "" for item in items for text in (item.translation, item.reference)]
        encoded = self.encode(texts)
        scores = torch.stack(list(map(_f1, encoded[::2], encoded[1::2])))
        return [Result(score) for score in scores.tolist()]

    def _tokens(self, text: str) -> list[int]:
        if not (text := text.strip()):
            return []
        return list(self.tokenizer.encode(text, add_special_tokens=False, **self.options))

    def _encode(self, texts: list[str]) -> list[Encoded]:
        tokenizer = self.tokenizer
        rows = [self.tokens(text)[: self.limit - 2] for text in texts]
        rows = list(map(tokenizer.build_inputs_with_special_tokens, rows))
        batch = tokenizer.pad({"input_ids": rows}, return_tensors="pt")
        ids, mask = batch["input_ids"], batch["attention_mask"]
        [states] = deque(self.encoder.layers(ids, mask), maxlen=1)
        vectors = torch.nn.functional.normalize(states.float(), dim=-1)
        counts = ~torch.isin(ids, torch.tensor([tokenizer.cls_token_id, tokenizer.sep_token_id]))
        lengths = list(map(len, rows))
        weights = counts[mask.bool()].to(vectors.device).split(lengths)
        return [(own.clone(), w) for own, w in zip(vectors.split(lengths), weights, strict=True)]


def _f1(translation: Encoded, reference: Encoded) -> Tensor:
    """Compute BERTScore's F1, which is 0 if either text is empty."""
    with torch.autocast(translation[0].device.type, enabled=False):
        similarity = translation[0] @ reference[0].T
    precision = (similarity.amax(dim=1) * translation[1]).sum() / translation[1].sum()
    recall = (similarity.amax(dim=0) * reference[1]).sum() / reference[1].sum()
    return (2 * precision * recall / (precision + recall)).nan_to_num(0)
