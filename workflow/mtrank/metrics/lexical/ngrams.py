"""Clipped n-gram matches between each segment's references and all of its translations."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from mtrank.metrics.lexical.compiled import kernel
from mtrank.metrics.lexical.symbols import Hashes, Symbols
from mtrank.model.arrays import Floats, Ints
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job

CHARACTERS_PER_BLOCK = 250_000  # few enough for a block's arrays to stay in the processor's cache


@dataclass(frozen=True)
class Block:
    """Consecutive segments. Each has its references in `texts`, then its translations."""

    texts: list[str]
    references: int
    systems: int

    def lengths(self, symbols: Symbols) -> tuple[Ints, Ints]:
        """Count the symbols by segment and reference, and by segment and system."""
        lengths = np.diff(symbols.bounds).reshape(-1, self.references + self.systems)
        return lengths[:, : self.references], lengths[:, self.references :]

    def matches(self, symbols: Symbols, orders: int, against: range) -> Ints:
        """Count matches by segment, system and order, clipped at the highest count in `against`."""
        reference_lengths, lengths = self.lengths(symbols)
        slots = 16 * reference_lengths[:, against].sum(axis=1).max() + 16
        longest = (reference_lengths.sum(axis=1) + lengths.sum(axis=1)).max()
        table = np.zeros(slots, np.uint64), np.zeros(slots, np.int64), np.zeros(slots, np.int64)
        starts, prefixes = np.empty((2, longest), np.uint64)
        alive = np.empty(self.references + self.systems, np.int64)
        matches = np.zeros((*lengths.shape, orders), np.int64)
        _match(*symbols, against.start, against.stop, *table, starts, prefixes, alive, matches)
        return matches


def ngram_counts(lengths: Ints, orders: int) -> Ints:
    return np.asarray(np.maximum(lengths[..., None] - np.arange(orders), 0))


def measure_blocks(
    corpus: Corpus, job: Job, measure: Callable[[Block], Floats], slowness: int = 1
) -> Floats:
    """Spread the corpus over threads. `measure` answers by segment and system.

    A slow metric gets smaller blocks, so that a small corpus still fills every thread.
    """
    columns = [*corpus.references.values(), *corpus.translations.values()]
    shape = len(corpus.references), len(corpus.translations)
    sizes = np.cumsum([len(text) + 1 for text in columns[0]]) * len(columns)
    cuts = np.flatnonzero(np.diff(sizes * slowness // CHARACTERS_PER_BLOCK)) + 1

    def measure_span(span: tuple[int, int]) -> Floats:
        rows = zip(*(column[slice(*span)] for column in columns), strict=True)
        return measure(Block(list(chain.from_iterable(rows)), *shape))

    parts = []
    with ThreadPoolExecutor(job.threads) as pool:
        for part in pool.map(measure_span, pairwise([0, *cuts.tolist(), len(sizes)])):
            parts.append(part)
            job.advance(len(part) * len(corpus.translations))
    return np.concatenate(parts).swapaxes(0, 1)


@kernel
def _match(
    symbols: Hashes,
    bounds: Ints,
    first_reference: int,
    end_reference: int,
    keys: Hashes,
    limits: Ints,  # the n-gram's count in the references; 0 in free slots
    seen: Ints,  # how often the current text has had the n-gram, above `floor`
    starts: Hashes,
    prefixes: Hashes,
    alive: Ints,  # how many starts each text has left
    matches: Ints,
) -> None:
    """Put the references' n-grams of each order in a hash table, and look up the systems'.

    An n-gram's key is its last symbol and the slot that its prefix had one order earlier. Only
    positions whose prefix was found stay in `starts`, so most long n-grams are never looked up.
    """
    segments, systems, orders = matches.shape
    width, references = len(alive), len(alive) - systems
    floor = 0  # raising it for each text spares clearing `seen`

    for segment in range(segments):
        row = bounds[segment * width :]
        bits = 3
        while 1 << bits < 8 * (row[end_reference] - row[first_reference]):
            bits += 1
        shift, mask = np.uint64(64 - bits), np.uint64((1 << bits) - 1)
        for index in range(row[width] - row[0]):
            starts[index] = row[0] + index
            prefixes[index] = 0
        for text in range(width):
            alive[text] = row[text + 1] - row[text]

        for order in range(orders):
            for slot in range(1 << bits):
                limits[slot] = 0
            for text in range(first_reference, width):
                if end_reference <= text < references:
                    continue
                first = row[text] - row[0]
                end = first + alive[text]
                if end > first and np.int64(starts[end - 1]) + order >= row[text + 1]:
                    end -= 1
                # Unsigned indices spare Numba's test for negative ones.
                kept = np.uint64(first)
                found = 0
                for at in range(np.uint64(first), np.uint64(end)):
                    start = starts[at]
                    key = (prefixes[at] << np.uint64(32)) ^ symbols[start + np.uint64(order)]
                    place = (key * np.uint64(0x9E3779B97F4A7C15)) >> shift
                    while min(np.uint64(limits[place]), keys[place] ^ key):
                        place = (place + np.uint64(1)) & mask
                    occurrence = max(seen[place] - floor, 0) + 1
                    seen[place] = floor + occurrence
                    if text < references:
                        keys[place] = key
                        limits[place] = max(limits[place], occurrence)
                    found += occurrence <= limits[place]
                    starts[kept] = start
                    prefixes[kept] = place
                    kept += np.uint64(limits[place] > 0)
                floor += end - first
                alive[text] = np.int64(kept) - first
                if text >= references:
                    matches[segment, text - references, order] = found
