"""WMT24's test: Wilcoxon's signed ranks in each domain, joined by Stouffer's method.

scipy.stats gives the same p, but takes over a second for 13 differences with ties, and a pair of
languages needs hundreds of tests.
"""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import ndtr, ndtri

from mtrank.model.arrays import Floats, Ints

# As SciPy: the exact distribution up to these sizes, and the normal one above.
_EXACT, _EXACT_WITH_TIES = 50, 13
_SMALLEST = 1e-300


def p_value(differences: Iterable[Floats]) -> float:
    """Test the paired differences of each domain. A domain without any says nothing."""
    tests = [(_signed_rank_test(values), len(values)) for values in differences if values.any()]
    # A p of 1 has an infinite z, which overrules all other domains. In a tiny domain it is common.
    ps = [p for p, size in tests if p < 1 or size > _EXACT_WITH_TIES]
    if not ps or 1 in ps:
        return 1.0
    return float(ndtr(math.fsum(ndtri(np.maximum(ps, _SMALLEST))) / math.sqrt(len(tests))))


def _signed_rank_test(differences: Floats) -> float:
    """Give Wilcoxon's two-sided p. Zeros are dropped."""
    nonzero = differences[differences != 0]
    _, group, sizes = np.unique(np.abs(nonzero), return_inverse=True, return_counts=True)
    doubled_ranks = (2 * sizes.cumsum() - sizes + 1)[group]
    distance = abs(int((doubled_ranks * np.sign(nonzero)).sum()))
    has_ties = len(sizes) < len(differences)
    if len(differences) > (_EXACT_WITH_TIES if has_ties else _EXACT):
        return 2 * float(ndtr(-distance / math.sqrt((doubled_ranks**2).sum())))
    chances = _distribution(doubled_ranks)
    distances = np.abs(2 * np.arange(len(chances)) - doubled_ranks.sum())
    return float(chances[distances >= distance].sum())


def _distribution(ranks: Ints) -> Floats:
    """Give the chance of each sum of the positive ranks, when all signs are equally likely."""
    chances = np.zeros(ranks.sum() + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return chances
