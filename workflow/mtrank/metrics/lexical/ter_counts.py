"""TER's statistics: the fewest edits to any reference, and the references' mean length."""

from collections.abc import Callable

import numpy as np

from mtrank.metrics.lexical.edits import fewest_edits
from mtrank.metrics.lexical.ngrams import Block, measure_blocks
from mtrank.metrics.lexical.symbols import characters, pack, tokens
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job


def measure(corpus: Corpus, job: Job, tokenize: Callable[[str], str], by_character: bool) -> Floats:
    def measure_block(block: Block) -> Floats:
        texts = [tokenize(text.rstrip()) for text in block.texts]
        width = block.references + block.systems
        for index in range(block.references):
            # sacreBLEU tokenizes its references twice, and a second pass can split more.
            texts[index::width] = map(tokenize, texts[index::width])
        symbols = characters(pack(texts)) if by_character else tokens(pack(texts), "none")
        edits = fewest_edits(*symbols, block.references, block.systems)
        length = block.lengths(symbols)[0].mean(axis=1, keepdims=True)
        return np.stack(np.broadcast_arrays(edits, length), axis=-1, dtype=np.float64)

    return measure_blocks(corpus, job, measure_block, slowness=25)
