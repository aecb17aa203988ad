"""Measures of agreement, on arrays by resample and system. NaN where one is undefined.

`weights` says how often each system was drawn.
"""

import math

import numpy as np

from mtrank.model.arrays import Floats, Ints

Pairs = tuple[Ints, Ints]  # of systems


def differences(scores: Floats, pairs: Pairs) -> Floats:
    """Subtract the scores of each pair of systems, along the last axis."""
    return scores[..., pairs[0]] - scores[..., pairs[1]]


def mean_over_pairs(values: Floats, weights: Floats, pairs: Pairs) -> Floats:
    times = weights[..., pairs[0]] * weights[..., pairs[1]] * ~np.isnan(values)
    return _ratio(np.nansum(values * times, axis=-1), times.sum(axis=-1))


def pairwise_accuracy(x: Floats, y: Floats, weights: Floats, pairs: Pairs) -> Floats:
    """Give the share of system pairs that both order alike. A tie agrees with a tie alone."""
    agrees = np.sign(differences(x, pairs)) == np.sign(differences(y, pairs))
    return mean_over_pairs(agrees.astype(np.float64), weights, pairs)


def pearson(x: Floats, y: Floats, weights: Floats) -> Floats:
    def centred(values: Floats) -> Floats:
        values = np.broadcast_to(values, weights.shape)
        # Measured from a system that was drawn, equal values leave exactly nothing.
        values = values - np.take_along_axis(values, weights.argmax(axis=-1)[:, None], axis=-1)
        return np.asarray(values - np.average(values, axis=-1, weights=weights)[:, None])

    x, y = centred(x), centred(y)
    xy, xx, yy = ((weights * a * b).sum(axis=-1) for a, b in ((x, y), (x, x), (y, y)))
    return _ratio(xy, np.sqrt(xx * yy))


def midranks(scores: Floats, weights: Floats) -> Floats:
    """Give midranks, doubled and centred on 0. Pearson's correlation of them is Spearman's."""
    scores = np.broadcast_to(scores, weights.shape)
    order = np.argsort(scores, axis=-1)
    ordered, counts = (np.take_along_axis(own, order, axis=-1) for own in (scores, weights))
    rises = np.diff(ordered, axis=-1, prepend=-np.inf) > 0
    start, end = _runs(np.cumsum(rises))
    running = np.concatenate([[0], np.cumsum(counts)])
    first, last = (
        running[at :: weights.shape[-1]][: len(weights), None] for at in (0, weights.shape[-1])
    )
    balance = (running[start] + running[end]).reshape(weights.shape) - first - last
    ranks = np.empty(weights.shape)
    np.put_along_axis(ranks, order, balance, axis=-1)
    return ranks


def kendall(x: Floats, y: Floats) -> tuple[float, Floats]:
    """Give tau-b, and how much it would move if each item counted once more, to first order."""
    (x_rank, x_untied), (y_rank, y_untied) = _dense_ranks(x), _dense_ranks(y)
    if not (x_untied.any() and y_untied.any()):
        return math.nan, np.zeros(len(x))
    scale = math.sqrt(x_untied.sum() * y_untied.sum())
    concordance = _concordance(x_rank, y_rank)
    tau = float(concordance.sum() / scale)
    untied = x_untied / x_untied.sum() + y_untied / y_untied.sum()
    return tau, 2 * concordance / scale - tau * untied


def _dense_ranks(values: Floats) -> tuple[Ints, Floats]:
    """Rank densely, and count for each item the items that do not tie with it."""
    _, ranks, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return ranks, (len(values) - sizes[ranks]).astype(np.float64)


def _concordance(x: Ints, y: Ints) -> Floats:
    """Count each item's concordant items less its discordant ones, without forming all pairs.

    Two items are compared at the highest bit in which their y differ.
    """
    total, order, width = np.zeros(len(x)), np.argsort(x), int(x.max()) + 1
    for bit in reversed(range(int(y.max()).bit_length())):
        group, is_high = y[order] >> (bit + 1), (y[order] >> bit) & 1
        (start, end), (left, right) = _runs(group), _runs(group * width + x[order])
        highs = np.concatenate([[0], is_high.cumsum()])
        high_balance = highs[left] - highs[start] - highs[end] + highs[right]
        total[order] += is_high * (left - start - end + right) - high_balance
        order = order[np.argsort(y[order] >> bit, kind="stable")]
    return total


def _runs(ordered: Ints) -> tuple[Ints, Ints]:
    """Find where each item's run of equal values starts and ends."""
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    lengths = np.diff(edges)
    return edges[:-1].repeat(lengths), edges[1:].repeat(lengths)


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)
