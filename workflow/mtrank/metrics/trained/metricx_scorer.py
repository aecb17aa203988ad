"""MetricX: an mT5 whose first decoder step gives the score as one logit."""

import torch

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
        states = self.model.decoder(
            input_ids=torch.zeros_like(batch["input_ids"][:, :1]),
            encoder_hidden_states=self.model.encoder(**batch).last_hidden_state,
            encoder_attention_mask=batch["attention_mask"],
            use_cache=False,
        ).last_hidden_state
        errors = (states[:, 0].float().cpu() * self.head).sum(dim=-1).clamp(0, 25)
        return [Result(self.sign * score) for score in errors.tolist()]

    def _text(self, item: Item) -> str:
        template = self.without_reference if item.reference is None else self.with_reference
        assert template
        return template.format(*item)
