"""Scores from n-gram statistics. The statistics run along the last axis."""

import numpy as np

from mtrank.model.arrays import Floats


def f_score(statistics: Floats, beta: float) -> Floats:
    """Compute chrF from counts by order: the translation's, the reference's, then the matches."""
    translation, reference, matches = np.split(statistics, 3, axis=-1)
    orders = np.maximum(((translation > 0) & (reference > 0)).sum(axis=-1), 1)
    # cumsum adds from left to right, as sacreBLEU does, so ties between references fall alike.
    precision = (matches / np.maximum(translation, 1)).cumsum(axis=-1)[..., -1] / orders
    recall = (matches / np.maximum(reference, 1)).cumsum(axis=-1)[..., -1] / orders
    weighted = beta**2 * precision + recall
    score: Floats = (1 + beta**2) * precision * recall / np.where(weighted, weighted, 1)
    return 100 * score


def bleu_score(statistics: Floats, has_effective_order: bool = False) -> Floats:
    """Compute BLEU from the reference's length, the translation's counts, then the matches.

    With an effective order, n-grams that are longer than the translation do not count.
    """
    reference_length = statistics[..., 0]
    counts, matches = np.split(statistics[..., 1:], 2, axis=-1)
    smoothed = np.where(matches > 0, matches, 0.5 ** (matches == 0).cumsum(axis=-1))
    logarithms = np.log(smoothed / np.maximum(counts, 1))
    orders = (counts > 0).sum(axis=-1)
    precision = np.exp((logarithms * (counts > 0)).sum(axis=-1) / np.maximum(orders, 1))
    is_whole = has_effective_order | counts.all(axis=-1)
    brevity = np.exp(np.minimum(0, 1 - reference_length / np.maximum(counts[..., 0], 1)))
    return np.where(matches.any(axis=-1) & is_whole, 100 * brevity * precision, 0.0)


def edit_rate(statistics: Floats) -> Floats:
    """Compute TER from the edits and the references' length. Against no words, any edit is 100."""
    edits, length = statistics[..., 0], statistics[..., 1]
    return 100 * np.where(length > 0, edits / np.where(length > 0, length, 1), edits > 0)
