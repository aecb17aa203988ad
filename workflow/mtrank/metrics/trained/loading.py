"""Loading a transformers model, whole."""

import sys
from collections.abc import Collection
from typing import Any

from mtrank.metrics.trained import hub
from mtrank.metrics.trained.base import ModelSettings
from mtrank.problems import MtrankError, Problem, count, some


def load_model(kind: Any, metric: ModelSettings, revision: str | None, **options: object) -> Any:
    from transformers.utils import logging

    logging.set_verbosity_error()
    with hub.explaining_download(metric.model):
        model, report = kind.from_pretrained(
            expanded(metric.model), revision=revision, output_loading_info=True, **options
        )
    missing = [name for name in report["missing_keys"] if not name.startswith("pooler.")]
    refuse_missing_weights(metric.model, missing)
    return model


def load_tokenizer(name: str, revision: str | None, **options: Any) -> Any:
    from transformers import AutoTokenizer

    _supply_model_format()
    with hub.explaining_download(name):
        return AutoTokenizer.from_pretrained(expanded(name), revision=revision, **options)


def _supply_model_format() -> None:
    """Let transformers read a `spiece.model` by its own description of that format.

    It would take sentencepiece's, which needs a later protobuf than COMET allows.
    """
    from transformers.utils import sentencepiece_model_pb2_new

    sys.modules.setdefault("sentencepiece.sentencepiece_model_pb2", sentencepiece_model_pb2_new)


def expanded(model: str) -> str:
    return str(hub.local_folder(model) or model)


def refuse_missing_weights(model: str, missing: Collection[str]) -> None:
    if missing:
        cause = f"The checkpoint of {model} lacks {count(len(missing), 'weight')}"
        cause += f" ({some(sorted(missing), 3)}), which would stay random."
        raise MtrankError(Problem("bad-model", cause, "Fetch it again, or name another."))


def token_limit(tokenizer: Any, model: Any) -> int:
    """Find the most tokens: some tokenizers state none, and RoBERTa reserves two positions."""
    positions = model.config.max_position_embeddings
    return int(min(tokenizer.model_max_length, positions - 2 * (positions % 8 == 2)))
