"""BLEURT and its kin: one number from a reference and a translation, read as a pair."""

from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.devices import place
from mtrank.metrics.trained.items import Item, Result, Size
from mtrank.metrics.trained.loading import load_model, load_tokenizer, token_limit
from mtrank.problems import MtrankError, Problem


class RegressionScorer:
    pads = True

    def __init__(self, metric: ModelSettings, revision: str | None) -> None:
        from transformers import AutoModelForSequenceClassification

        self.tokenizer = load_tokenizer(metric.model, revision)
        self.model = load_model(AutoModelForSequenceClassification, metric, revision)
        if (labels := self.model.config.num_labels) != 1:
            cause = f"{metric.model} is a classifier with {labels} labels."
            raise MtrankError(Problem("bad-model", cause, "Name a model with one output."))
        place(self.model, metric)
        self.limit = token_limit(self.tokenizer, self.model)

    def size(self, item: Item) -> Size:
        [ids] = self.tokenizer([item.reference], [item.translation], verbose=False)["input_ids"]
        return Size(min(len(ids), self.limit), len(ids) > self.limit)

    def score(self, items: list[Item]) -> list[Result]:
        batch = self.tokenizer(
            [item.reference for item in items],
            [item.translation for item in items],
            padding=True,
            truncation=True,
            max_length=self.limit,
            return_tensors="pt",
        )
        scores = self.model(**batch.to(self.model.device)).logits[:, 0]
        return [Result(score) for score in scores.tolist()]
