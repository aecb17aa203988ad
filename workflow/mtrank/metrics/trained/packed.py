"""A BERT-style encoder's forward pass with no padding.

The tokens of all sequences lie end to end in one matrix, so the linear layers, which are nearly
all of the work, see real tokens only. On a GPU, attention is one call for all of them.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from mtrank.problems import MtrankError, Problem

_POST_NORM = {"bert", "camembert", "rembert", "roberta", "xlm-roberta"}
_PRE_NORM = {"xlm-roberta-xl"}
_VARLEN = "torch.nn.attention.varlen"
_WITHOUT_CUDNN = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Attend = Callable[..., Tensor]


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
        attend = _attender(lengths, states.device)
        for layer in model.encoder.layer:
            attention = layer.attention
            normed = attention.self_attn_layer_norm(states) if self.pre_norm else states
            own, shape = attention.self, (len(states), attention.self.num_attention_heads, -1)
            parts = [project(normed).view(shape) for project in (own.query, own.key, own.value)]
            states = attention.output(attend(*parts).flatten(1), states)
            states = layer.feed_forward_chunk(states)
            is_last = layer is model.encoder.layer[-1]
            yield model.encoder.LayerNorm(states) if self.pre_norm and is_last else states


def _attender(lengths: list[int], device: torch.device) -> Attend:
    """Give attention within each sequence, for tensors by token, head and feature."""

    def one_by_one(*parts: Tensor) -> Tensor:
        split = (part.transpose(0, 1)[None].split(lengths, dim=2) for part in parts)
        # cuDNN would build a plan for every new length.
        with sdpa_kernel(_WITHOUT_CUDNN):
            attended = [scaled_dot_product_attention(*own) for own in zip(*split, strict=True)]
        return torch.cat([own[0].transpose(0, 1) for own in attended])

    if not (kernel := variable_length_kernel(device)):
        return one_by_one
    starts = torch.tensor([0, *accumulate(lengths)], dtype=torch.int32, device=device)

    def at_once(*parts: Tensor) -> Tensor:
        if parts[0].dtype == torch.float32 or parts[0].shape[-1] % 8:  # FlashAttention's limits
            return one_by_one(*parts)
        return kernel(*parts, starts, starts, max(lengths), max(lengths))

    return at_once


def variable_length_kernel(device: torch.device) -> Attend | None:
    """Give PyTorch's variable-length attention, which needs its version 2.10 and an Ampere GPU."""
    is_fit = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    if not (is_fit and torch.backends.cuda.is_flash_attention_available() and find_spec(_VARLEN)):
        return None
    kernel: Attend = import_module(_VARLEN).varlen_attn
    return kernel


def padded(states: Tensor, mask: Tensor) -> Tensor:
    """Give each sequence a row again, with zeros after its end."""
    rows = states.new_zeros(*mask.shape, states.shape[-1])
    rows[mask.bool().to(states.device)] = states
    return rows
