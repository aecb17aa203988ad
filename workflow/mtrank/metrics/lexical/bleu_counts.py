"""BLEU's statistics and tokenizers."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from mtrank.metrics.lexical import pieces
from mtrank.metrics.lexical.ngrams import Block, measure_blocks, ngram_counts
from mtrank.metrics.lexical.symbols import Symbols, characters, pack, tokens
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job

ORDER = 4
_MARKUP = {"<skipped>": "", "-\n": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}
_MECAB_IS_NOT_REENTRANT = Lock()


def measure(corpus: Corpus, job: Job, tokenizer: str) -> Floats:
    tokenize([""], tokenizer)  # loads a model once, before the threads start

    def measure_block(block: Block) -> Floats:
        symbols = tokenize(block.texts, tokenizer)
        reference_lengths, lengths = block.lengths(symbols)
        # The reference that is closest in length counts; of two, the shorter.
        candidates = np.sort(reference_lengths, axis=1)[:, None, :]
        closest = np.abs(candidates - lengths[..., None]).argmin(axis=-1, keepdims=True)
        statistics = [
            np.take_along_axis(candidates, closest, axis=-1),
            ngram_counts(lengths, ORDER),
            block.matches(symbols, ORDER, range(block.references)),
        ]
        return np.concatenate(statistics, axis=-1, dtype=np.float64)

    return measure_blocks(corpus, job, measure_block)


def tokenize(texts: list[str], tokenizer: str) -> Symbols:
    if tokenizer in _COMPILED:
        return _COMPILED[tokenizer](texts)
    if pieces.is_model(tokenizer):
        return _COMPILED["none"](pieces.cut(texts, tokenizer))
    with _MECAB_IS_NOT_REENTRANT:
        split = _from_sacrebleu(tokenizer)
        texts = [split(text.rstrip()) for text in texts]
    return _COMPILED["none"](texts)


def tokenizer_signature(tokenizer: str) -> str:
    if pieces.is_model(tokenizer):
        return pieces.signature(tokenizer)
    return tokenizer if tokenizer in _COMPILED else str(_from_sacrebleu(tokenizer).signature())


def _prepare_13a(text: str) -> str:
    text = text.rstrip()
    if "&" in text or "<" in text or "\n" in text:
        for markup, replacement in _MARKUP.items():
            text = text.replace(markup, replacement)
    return f" {text} "


_COMPILED: dict[str, Callable[[list[str]], Symbols]] = {
    "13a": lambda texts: tokens(pack(list(map(_prepare_13a, texts))), "13a"),
    "char": lambda texts: characters(pack(texts)),
    "none": lambda texts: tokens(pack(texts), "none"),
    "zh": lambda texts: tokens(pack(list(map(str.strip, texts))), "zh"),
}


@cache
def _from_sacrebleu(tokenizer: str) -> Any:
    from sacrebleu.metrics.bleu import BLEU

    return BLEU(tokenize=tokenizer).tokenizer
