"""MetricX: an mT5 whose first decoder step gives the score as one logit."""

from typing import Any

import torch
from torch import Tensor

from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.devices import place
from mtrank.metrics.trained.items import Item, Result, Size
from mtrank.metrics.trained.loading import load_model, load_tokenizer
from mtrank.problems import MtrankError, Problem

SCORE_TOKEN = 250089
_FORMATS = {
    "23": (1024, "candidate: {0} reference: {2}", None),
    "23-qe": (1024, None, "candidate: {0} source: {1}"),
    "24": (1536, "source: {1} candidate: {0} reference: {2}", "source: {1} candidate: {0}"),
}


class MetricXScorer:
    pads = True

    def __init__(
        self, metric: ModelSettings, revision: str | None, variant: str, tokenizer: str
    ) -> None:
        from transformers import MT5ForConditionalGeneration

        self.limit, self.with_reference, self.without_reference = _FORMATS[variant]
        self.sign = -1 if metric.higher_is_better else 1
        self.tokenizer = load_tokenizer(tokenizer, None)
        model = load_model(MT5ForConditionalGeneration, metric, revision)
        if model.config.tie_word_embeddings or model.config.vocab_size <= SCORE_TOKEN:
            cause = f"{metric.model} is no MetricX: it lacks mT5's separate output layer."
            raise MtrankError(Problem("bad-model", cause, "Name a MetricX checkpoint."))
        self.head = model.lm_head.weight[SCORE_TOKEN].detach().float().clone()
        del model.lm_head
        if model.config.dense_act_fn == "gelu_new":  # the same function, in one pass for nine
            for block in model.encoder.block:
                block.layer[-1].DenseReluDense.act = torch.nn.GELU(approximate="tanh")
        place(model, metric)
        self.model = model

    def size(self, item: Item) -> Size:
        length = len(self.tokenizer(self._text(item), verbose=False)["input_ids"])
        return Size(min(length, self.limit), length > self.limit)

    def score(self, items: list[Item]) -> list[Result]:
        texts = list(map(self._text, items))
        rows = self.tokenizer(texts, truncation=True, max_length=self.limit)["input_ids"]
        without_end = {"input_ids": [row[:-1] for row in rows]}
        batch = self.tokenizer.pad(without_end, return_tensors="pt").to(self.model.device)
        encoded = self.model.encoder(**batch).last_hidden_state
        states = _first_step(self.model.decoder, encoded, batch["attention_mask"].bool())
        errors = (states.float().cpu() * self.head).sum(dim=-1).clamp(0, 25)
        return [Result(self.sign * score) for score in errors.tolist()]

    def _text(self, item: Item) -> str:
        template = self.without_reference if item.reference is None else self.with_reference
        assert template
        return template.format(*item)


def _first_step(decoder: Any, encoded: Tensor, mask: Tensor) -> Tensor:
    """Run the decoder on its start token.

    With one query, the keys' projection can be applied to the query, and the values' to their
    weighted sum. No token of the input is then projected at all.
    """
    states = decoder.embed_tokens.weight[:1].expand(len(encoded), -1)
    for block in decoder.block:
        own, cross, feed_forward = block.layer
        # A lone token attends to itself alone.
        states = states + own.SelfAttention.o(own.SelfAttention.v(own.layer_norm(states)))
        attention = cross.EncDecAttention
        shape = (attention.n_heads, attention.key_value_proj_dim, -1)
        query = attention.q(cross.layer_norm(states)).unflatten(-1, shape[:2])
        probe = torch.einsum("bhk,hkd->bhd", query, attention.k.weight.view(shape))
        logits = (probe @ encoded.transpose(1, 2)).float().masked_fill(~mask[:, None], -torch.inf)
        mixed = logits.softmax(dim=-1).to(encoded.dtype) @ encoded
        values = torch.einsum("bhd,hkd->bhk", mixed, attention.v.weight.view(shape))
        states = feed_forward(states + attention.o(values.flatten(1)))
    return decoder.final_layer_norm(states)
