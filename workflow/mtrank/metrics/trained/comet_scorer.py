"""COMET, CometKiwi and XCOMET.

unbabel-comet loads the model, builds its inputs, and runs its heads and its span decoding. Only
the encoder's pass is replaced: by one that has no padding and keeps no stack of all layers.
"""

import logging
import pickle
import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mtrank.metrics.trained import hub
from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.devices import computing, place
from mtrank.metrics.trained.hparams import read_hparams
from mtrank.metrics.trained.items import Item, Result, Size
from mtrank.metrics.trained.loading import refuse_missing_weights
from mtrank.metrics.trained.memo import Memo
from mtrank.metrics.trained.packed import PackedEncoder, padded
from mtrank.model.spans import Span
from mtrank.problems import MtrankError, Problem

_CHECKPOINT = "checkpoints/model.ckpt"


class CometScorer:
    pads = False

    def __init__(self, metric: ModelSettings, revision: str | None, layer_mix: str | None) -> None:
        self.metric = metric
        self.model = _load(metric, revision, layer_mix)
        self.encoder = PackedEncoder(self.model.encoder.model)
        place(self.encoder.model, metric)
        self.model.eval().to(metric.chosen_device())
        self.joins_texts = hasattr(self.model.hparams, "input_segments")
        if self.joins_texts:
            self.model.forward = self._forward_joined
        else:
            self.embeddings = Memo(self._embed, capacity=4096)
            self.model.get_sentence_embedding = self._embed_once
        self.length = lru_cache(4096)(self._length)

    def size(self, item: Item) -> Size:
        positions = self.model.encoder.max_positions
        used = self.model.hparams.input_segments if self.joins_texts else ("mt", "src", "ref")
        lengths = [self.length(text) for key, text in _sample(item).items() if key in used]
        is_cut = max(lengths) > positions - 2
        if not self.joins_texts:
            return Size(min(lengths[0], positions), is_cut)
        shared = 2 - self.model.encoder.size_separator
        joined = sum(lengths) - shared * (len(lengths) - 1)
        return Size(min(joined, positions), is_cut or joined > positions)

    def score(self, items: list[Item]) -> list[Result]:
        batch = self.model.prepare_sample([_sample(item) for item in items], stage="predict")
        # The heads stay in float32; only the encoder, in `_mix`, has the metric's precision.
        with torch.autocast(self.metric.chosen_device(), enabled=False):
            prediction = self.model.predict_step(batch)
        scores = prediction.scores.tolist()
        if (marked := prediction.get("metadata", {}).get("error_spans")) is None:
            return [Result(score) for score in scores]
        return [
            Result(score, [Span(span["start"], span["end"], span["severity"]) for span in spans])
            for score, spans in zip(scores, marked, strict=True)
        ]

    def _length(self, text: str) -> int:
        return len(self.model.encoder.tokenizer(text, verbose=False)["input_ids"])

    def _forward_joined(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Any = None, **_: object
    ) -> Any:
        from comet.models.utils import Prediction

        model = self.model
        word_layer = model.hparams.word_layer if model.word_level else None
        mix, words = self._mix(input_ids, attention_mask, token_type_ids, word_layer)
        lengths = attention_mask.sum(dim=1)
        # The results go to the CPU, because the span decoding reads them one token at a time.
        score = model.estimator(mix[lengths.cumsum(0) - lengths]).view(-1).cpu()
        if words is None:
            return Prediction(score=score)
        logits = padded(model.hidden2tag(words.float()).cpu(), attention_mask)
        return Prediction(score=score, logits=logits)

    def _embed_once(self, input_ids: Tensor, attention_mask: Tensor, *_: object) -> Tensor:
        rows = zip(input_ids.tolist(), attention_mask.sum(dim=1).tolist(), strict=True)
        return torch.stack(self.embeddings([tuple(ids[:length]) for ids, length in rows]))

    def _embed(self, sequences: list[tuple[int, ...]]) -> list[Tensor]:
        from comet.models.pooling_utils import average_pooling, max_pooling

        tokenizer, pool = self.model.encoder.tokenizer, self.model.hparams.pool
        pad = tokenizer.pad_token_id
        ids = pad_sequence([torch.tensor(ids) for ids in sequences], True, pad)
        mask = pad_sequence([torch.ones(len(ids)) for ids in sequences], True).long()
        last = self.model.encoder.num_layers - 1 if pool == "default" else None
        mix, top = self._mix(ids, mask, None, last)
        states = padded(mix if top is None else top, mask)
        ids, mask = ids.to(states.device), mask.to(states.device)
        if pool == "avg":
            return list(average_pooling(ids, states, mask, pad, tokenizer.sep_token_id))
        return list(max_pooling(ids, states, pad) if pool == "max" else states[:, 0].clone())

    def _mix(
        self, ids: Tensor, mask: Tensor, types: Tensor | None, also_layer: int | None
    ) -> tuple[Tensor, Tensor | None]:
        """Give the weighted sum of the layers, and one layer as it is."""
        mixer = self.model.layerwise_attention
        if mixer:
            shares = mixer.transform_fn(torch.cat(list(mixer.scalar_parameters)), dim=0)
            weights = dict(enumerate((mixer.gamma * shares).tolist()))
        else:
            weights = {self.model.hparams.layer: 1.0}
        last = max(index for index, weight in weights.items() if weight)
        mix, kept = torch.zeros(()), None
        lengths = mask.sum(dim=1).tolist()
        with computing(self.metric):
            for index, states in enumerate(self.encoder.layers(ids, mask, types)):
                if index == also_layer:
                    kept = states
                if weight := weights.get(index):
                    if mixer and mixer.layer_norm:
                        parts = states.float().split(lengths)
                        states = torch.cat([torch.layer_norm(p, p.shape, eps=1e-12) for p in parts])
                    mix = torch.add(mix, states.float(), alpha=weight)
                if index >= max(last, also_layer or 0):
                    break
        return mix, kept


def _sample(item: Item) -> dict[str, str]:
    """Make comet's input. No reference means no key: comet would use an empty string as one."""
    texts = {"mt": item.translation, "src": item.source, "ref": item.reference}
    return {key: text for key, text in texts.items() if text is not None}


def _load(metric: ModelSettings, revision: str | None, layer_mix: str | None) -> Any:
    # comet.download_model would report a missing login or a full disk as "not supported".
    hparams = read_hparams(hub.fetch_file(metric.model, metric.landmark, revision))
    checkpoint = hub.fetch_file(metric.model, _CHECKPOINT, revision)
    model = _load_checkpoint(checkpoint, metric.model)
    stored = torch.load(checkpoint, map_location="cpu", mmap=True)["state_dict"]
    refuse_missing_weights(metric.model, dict(model.named_parameters()).keys() - stored.keys())
    # comet's own repair of the layer mix silently depends on pkg_resources.
    if mix := layer_mix or ("softmax" if hparams.needs_softmax else None):
        from entmax import sparsemax

        model.layerwise_attention.transform_fn = torch.softmax if mix == "softmax" else sparsemax
    return model


def _load_checkpoint(checkpoint: Path, name: str) -> Any:
    handlers = logging.root.handlers[:]
    with warnings.catch_warnings(action="ignore"):
        from comet import load_from_checkpoint
        from transformers.modeling_utils import no_init_weights

        logging.root.handlers = handlers  # comet sets up the root logger as it is imported
        logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
        try:
            with hub.explaining_download(name), no_init_weights():
                return load_from_checkpoint(checkpoint)
        except pickle.UnpicklingError:
            cause = "It is damaged, or holds Python objects, which can run code as they load."
            cure = "If you trust it, set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1."
        except RuntimeError as error:
            cause = f"It cannot be loaded: {' '.join(str(error).split())[:300]}"
            cure = "Fetch it again."
    raise MtrankError(Problem("bad-model", cause, cure, checkpoint))
