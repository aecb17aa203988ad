"""chrF's statistics, or its score, for each segment."""

import numpy as np

from mtrank.metrics.lexical.formulas import f_score
from mtrank.metrics.lexical.ngrams import Block, measure_blocks, ngram_counts
from mtrank.metrics.lexical.symbols import Symbols, characters, chrf_words, pack
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job

CHARACTER_ORDER = 6


def measure(
    corpus: Corpus, job: Job, word_order: int, beta: float, keep_statistics: bool
) -> Floats:
    def measure_block(block: Block) -> Floats:
        texts = pack(block.texts)
        units = [(characters(texts), CHARACTER_ORDER)]
        if word_order:
            units.append((chrf_words(texts), word_order))
        statistics = np.stack([_against(block, units, index) for index in range(block.references)])
        scores = f_score(statistics, beta)
        # Each translation counts against the one reference that suits it best.
        best = (scores.argmax(axis=0), *np.indices(scores.shape[1:], sparse=True))
        return np.asarray((statistics if keep_statistics else scores)[best])

    return measure_blocks(corpus, job, measure_block)


def _against(block: Block, units: list[tuple[Symbols, int]], reference: int) -> Floats:
    in_translation, in_reference, matches = [], [], []
    for symbols, orders in units:
        reference_lengths, lengths = block.lengths(symbols)
        counts = ngram_counts(reference_lengths[:, [reference] * block.systems], orders)
        in_reference.append(counts)
        # sacreBLEU does not count the n-grams of an order that is too long for the reference.
        in_translation.append(ngram_counts(lengths, orders) * (counts > 0))
        matches.append(block.matches(symbols, orders, range(reference, reference + 1)))
    return np.concatenate(in_translation + in_reference + matches, axis=-1, dtype=np.float64)
