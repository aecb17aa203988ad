"""What resamples say about a ranking. Systems run along the last axis, and lower ranks win."""

import numpy as np

from mtrank.model.arrays import Flags, Floats, Ints

TAIL = 0.025  # on each side, for 95% confidence


def places(ranks: Floats) -> Ints:
    """Place the systems from 1. Tied systems share the better place."""
    return np.asarray(1 + np.searchsorted(np.sort(ranks), ranks))


def intervals(observed: Floats, resampled: Floats) -> Floats:
    """Give each system the central 95% of its resamples, extended to the observed value."""
    ordered, beyond = np.sort(resampled, axis=0), int(TAIL * len(resampled))
    low, high = ordered[beyond - 1], ordered[-beyond]
    return np.stack([np.minimum(low, observed), np.maximum(high, observed)], axis=-1)


def share_ahead(resampled: Floats) -> Floats:
    """Say how often the row's system is ahead of the column's. A tie counts half."""
    by_system = np.ascontiguousarray(resampled.T)
    wins = np.array([np.count_nonzero(own < by_system, axis=1) for own in by_system])
    return np.asarray((len(resampled) + wins - wins.T) / (2 * len(resampled)))


def significant_wins(ranks: Floats, ahead: Floats) -> Flags:
    """Tell whether the row's system beats the column's, by a two-sided test at 5%."""
    return np.asarray((ahead.T < TAIL) & (ranks[:, None] < ranks))


def p_against_first(observed: Floats, resampled: Floats) -> Floats:
    """Give each later system the p of sacreBLEU's paired bootstrap against the first.

    It counts the resamples in which the gap's size exceeds its mean by as much as the real gap.
    """
    gaps = np.abs(resampled[:, 1:] - resampled[:, :1])
    beyond = (gaps - gaps.mean(axis=0) >= np.abs(observed[1:] - observed[0])).sum(axis=0)
    return np.asarray((beyond + 1) / (len(gaps) + 1))


def rank_ranges(beats: Flags) -> Ints:
    """Give each system its range, from 1 + its losses to N - its wins."""
    return np.stack([1 + beats.sum(axis=0), len(beats) - beats.sum(axis=1)], axis=-1)


def clusters(ranks: Floats, beats: Flags) -> Ints:
    """Number the clusters from 1. One ends where all systems above beat all below."""
    order = np.argsort(ranks, kind="stable")
    ordered = beats[np.ix_(order, order)]
    starts = [ordered[:first, first:].all() for first in range(len(order))]
    return np.cumsum(starts, dtype=np.int64)[np.argsort(order)]
