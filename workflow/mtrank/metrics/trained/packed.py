"""A BERT-style encoder's forward pass with no padding.

The tokens of all sequences lie end to end in one matrix, so the linear layers, which are nearly
all of the work, see real tokens only. Attention runs sequence by sequence.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from mtrank.problems import MtrankError, Problem

_POST_NORM = {"bert", "camembert", "rembert", "roberta", "xlm-roberta"}
_PRE_NORM = {"xlm-roberta-xl"}


class PackedEncoder:
    def __init__(self, model: Any) -> None:
        kind = model.config.model_type
        positions = getattr(model.config, "position_embedding_type", "absolute")
        if kind not in _POST_NORM | _PRE_NORM or positions != "absolute":
            cause = f"mtrank cannot run an encoder of the type '{kind}' with {positions} positions."
            cure = f"Use one of {', '.join(sorted(_POST_NORM | _PRE_NORM))}."
            raise MtrankError(Problem("bad-model", cause, cure))
        self.model = model
        self.pre_norm = kind in _PRE_NORM

    def layers(self, ids: Tensor, mask: Tensor, types: Tensor | None = None) -> Iterator[Tensor]:
        """Yield the embeddings, then each layer's output, for the tokens under the padded `mask`.

        A layer is computed only when it is asked for.
        """
        model, lengths = self.model, mask.sum(dim=1).tolist()
        ids = ids.to(model.device)
        types = torch.zeros_like(ids) if types is None else types.to(model.device)
        states = model.embeddings(input_ids=ids, token_type_ids=types)[mask.bool().to(model.device)]
        if widen := getattr(model.encoder, "embedding_hidden_mapping_in", None):
            states = widen(states)
        yield states
        for layer in model.encoder.layer:
            attention = layer.attention
            normed = attention.self_attn_layer_norm(states) if self.pre_norm else states
            states = attention.output(_attend(attention.self, normed, lengths), states)
            states = layer.feed_forward_chunk(states)
            is_last = layer is model.encoder.layer[-1]
            yield model.encoder.LayerNorm(states) if self.pre_norm and is_last else states


def _attend(attention: Any, states: Tensor, lengths: list[int]) -> Tensor:
    heads = attention.num_attention_heads
    by_sequence = (
        project(states).view(1, len(states), heads, -1).transpose(1, 2).split(lengths, dim=2)
        for project in (attention.query, attention.key, attention.value)
    )
    attended = [
        scaled_dot_product_attention(query, key, value).transpose(1, 2)
        for query, key, value in zip(*by_sequence, strict=True)
    ]
    return torch.cat(attended, dim=1).view(len(states), -1)


def padded(states: Tensor, mask: Tensor) -> Tensor:
    """Give each sequence a row again, with zeros after its end."""
    rows = states.new_zeros(*mask.shape, states.shape[-1])
    rows[mask.bool().to(states.device)] = states
    return rows
