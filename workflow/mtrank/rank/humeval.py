"""Which systems go on to human evaluation."""

import numpy as np

from mtrank.model.arrays import Flags, Floats, Ints


def select(
    ranks: Floats, constrained: Flags, eligible: Flags, constrained_quota: int, total: int
) -> Flags:
    """Select the best constrained systems, then the best of the rest up to the total."""
    first = _best(ranks, eligible & constrained, constrained_quota)
    return first | _best(ranks, eligible & ~first, total - first.sum(axis=-1, keepdims=True))


def _best(ranks: Floats, among: Flags, places: Ints | int) -> Flags:
    """Select the best few. A tie for the last place admits all: a name must not decide."""
    ordered = np.sort(np.where(among, ranks, np.inf), axis=-1)
    last = np.broadcast_to(np.clip(places - 1, 0, ranks.shape[-1] - 1), (*ranks.shape[:-1], 1))
    return np.asarray(among & (places > 0) & (ranks <= np.take_along_axis(ordered, last, axis=-1)))
