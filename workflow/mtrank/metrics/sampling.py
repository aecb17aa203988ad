"""Scoring a share of the segments: which ones, and what they say about the others."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from mtrank.files.cache import digest
from mtrank.metrics.base import Metric
from mtrank.model.arrays import Floats, Ints
from mtrank.model.segments import Segments

_FEWEST = 2  # segments in a sample, so that it has a spread
_RIDGE = 0.3  # tuned on every other pair of WMT25
_CELLS_PER_SLOPE = 10


def unsampled(
    metric: Metric, pair: str, segments: Segments, sources: list[str] | None
) -> list[int]:
    """List the segments that the metric leaves unscored. No submission has a say in it.

    The segments stand in a ring, by domain, length and document. They are taken in an order that
    keeps halving the gaps, from a seeded point of the ring. So each has the same chance, and the
    first so many are spread evenly.
    """
    size = len(segments)
    wanted = max(_FEWEST, math.ceil(round(metric.sample * size, 6)))
    if wanted >= size:
        return []
    ring, order = _ring(segments, sources), _halving(size)
    is_own = metric.sample_offset is None
    start = int(digest(pair, metric.sample_seed, metric.id if is_own else ""), 16) % size
    order = np.roll(order, -int((metric.sample_offset or 0) * size))
    return sorted(ring[(at + start) % size] for at in order[wanted:].tolist())


def _ring(segments: Segments, sources: list[str] | None) -> list[int]:
    # Lengths count by octave, so that mending a source seldom changes the sample.
    lengths = [len(text) + 1 for text in sources] if sources else [1] * len(segments)
    keys: dict[int, tuple[str, int, str, int, int]] = {}
    for (domain, name), own in segments.by_document().items():
        usual = int(math.log2(fmean(lengths[at] for at in own)))
        keys |= {at: (domain, usual, name, int(math.log2(lengths[at])), at) for at in own}
    return sorted(keys, key=keys.__getitem__)


def _halving(size: int) -> Ints:
    """Order the numbers below `size` as van der Corput's sequence meets them: 0, 1/2, 1/4, 3/4…"""
    bits = (size - 1).bit_length()
    counter = np.arange(1 << bits)
    mirrored = sum(((counter >> bit) & 1) << (bits - 1 - bit) for bit in range(bits))
    return np.array(list(dict.fromkeys(np.ravel(mirrored * size >> bits).tolist())))


def extrapolate(sampled: Floats, guides: Sequence[Floats], left_out: Sequence[int]) -> Floats:
    """Give terms, by system and segment, whose mean estimates a system's score on all segments.

    `guides` are the scores of other metrics on all of them. A term is what those predict, plus the
    prediction's error where it is known, weighted up for the segments where it is not. Each system
    has its own level, so one that pleases the guides everywhere gains nothing by it.
    """
    counts = np.ones(sampled.shape[1], bool)
    counts[list(left_out)] = False
    known = ~np.isnan(sampled)
    predicted = _predict(sampled, [_filled(guide) for guide in guides])
    errors = np.where(known, sampled - predicted, 0)
    found = np.maximum(known.sum(axis=1, keepdims=True), 1)
    level = errors.sum(axis=1, keepdims=True) / found
    terms = predicted + level + known * (errors - level) * counts.sum() / found
    return np.where(counts, terms, np.nan)


def _predict(sampled: Floats, guides: list[Floats]) -> Floats:
    """Regress on the guides, in what differs between systems on one segment."""
    columns = np.flatnonzero(~np.isnan(sampled).all(axis=0))
    freedom = (len(sampled) - 1) * (len(columns) - 1)
    if not guides or freedom < _CELLS_PER_SLOPE * len(guides):
        return np.zeros(sampled.shape)
    x = np.array([_centred(guide[:, columns]) for guide in guides])
    # No BLAS, whose last bits vary with the thread count.
    gram, y = np.einsum("aij,bij->ab", x, x), _centred(_filled(sampled[:, columns]))
    damped = gram + np.diag(_RIDGE * np.diag(gram) + 1e-12)
    slopes = np.linalg.solve(damped, np.einsum("aij,ij->a", x, y))
    return np.asarray(np.einsum("a,aij->ij", slopes, np.array(guides)))


def _filled(scores: Floats) -> Floats:
    known = ~np.isnan(scores)
    means = np.nansum(scores, axis=1, keepdims=True) / np.maximum(known.sum(axis=1)[:, None], 1)
    return np.where(known, scores, means)


def _centred(scores: Floats) -> Floats:
    within = scores - scores.mean(axis=0)
    return np.asarray(within - within.mean(axis=1, keepdims=True))
