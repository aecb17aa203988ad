"""Comparing systems by document, because one person judges a whole one at a sitting."""

from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from mtrank.model.arrays import Floats, Ints
from mtrank.rank.human.coverage import Coverage
from mtrank.rank.human.leniency import Leniency
from mtrank.rank.resample import widening
from mtrank.rank.significance import TAIL

_ROUNDING = 1e-9
_NEWTON_STEPS = 12
_FEW_PARTS = 12


class DocumentTest:
    def __init__(
        self, values: Floats, ratings: Floats | None, documents: Ints, coverage: Coverage
    ) -> None:
        self._values, self._documents, self._coverage = values, documents, coverage
        self._leniency = Leniency(np.zeros(values.shape), np.zeros((len(values),) * 2), np.zeros(1))
        if ratings is not None and ratings[:, 2].max() > 0:
            self._leniency = Leniency.of(ratings, documents, coverage)

    def p_values(self, scores: Floats) -> Floats:
        """Test each gap between `scores`, in its own direction. NaN where no segment is shared.

        A gap is a sum over documents. If the systems are equal, each document's part could as well
        have the other sign, which gives the gap's distribution. One that rests on third systems,
        against what the shared segments show, is never significant.
        """
        coverage, doubt = self._coverage, self._leniency.doubt
        levels, influence = self._fit(fair := self._values - self._leniency.by_cell)
        # By system and rival: its weighted sum over the segments that both were judged on.
        sums = np.einsum("si,ti->st", np.nan_to_num(fair) * coverage.weights, coverage.judged)
        is_opposed = (sums - sums.T) * np.sign(scores[:, None] - scores) < -_ROUNDING
        table = np.full((len(scores),) * 2, np.nan)
        for one in range(len(scores) - 1):
            rest = slice(one + 1, None)
            shared = self._by_document(
                coverage.judged[rest] * coverage.judged[one] * coverage.weights
            )
            total, gap = shared.sum(axis=1), levels[one] - levels[rest]
            parts = (
                influence[one]
                - influence[rest]
                + shared * (gap / np.where(total, total, 1))[:, None]
            )
            unknown = doubt[one, one] + doubt.diagonal()[rest] - 2 * doubt[one, rest]
            lead = gap * np.sign(scores[one] - scores[rest])
            p = 2 * sign_flip_tail(lead, parts, np.where(unknown > _ROUNDING**2, unknown, 0))
            least = 2.0 ** (1 - np.count_nonzero(shared, axis=1))  # when all signs agree
            table[one, rest] = table[rest, one] = np.where(
                total, p.clip(least, 1).clip(max=1), np.nan
            )
        return np.where(is_opposed, 1, table.round(9))

    def margins(self) -> Floats:
        """Give half the width of each score's 95% interval, or NaN if it has only one document."""
        coverage = self._coverage
        levels, influence = self._fit(self._values)
        ease = coverage.completed(self._values) - levels[:, None] - coverage.fit(self._values)[1]
        weights, ease = coverage.covered * coverage.weights, np.nan_to_num(ease)
        ease = weights * (ease - (weights * ease).sum(axis=1, keepdims=True))
        variance = ((influence + self._by_document(ease)) ** 2).sum(axis=1)
        sizes = self._by_document(coverage.judged * coverage.weights)
        factors = [widening(own) if np.count_nonzero(own) > 1 else np.nan for own in sizes]
        spread = np.sqrt(variance * np.square(factors) + self._leniency.variance)
        return np.asarray(-ndtri(TAIL) * spread).round(9)

    def _fit(self, values: Floats) -> tuple[Floats, Floats]:
        """Give the systems' levels, and how far each document pulls each of them."""
        coverage = self._coverage
        levels, residuals = coverage.fit(values)
        return levels, coverage.inverse @ self._by_document(residuals * coverage.weights)

    def _by_document(self, by_segment: Floats) -> Floats:
        """Sum each row over the segments of each document."""
        order = np.argsort(self._documents, kind="stable")
        starts = np.flatnonzero(np.diff(self._documents[order], prepend=-1))
        return np.asarray(np.add.reduceat(by_segment[:, order], starts, axis=1))


def sign_flip_tail(sums: Floats, parts: Floats, variance: Floats) -> Floats:
    """Give the chance that each row of parts, under random signs, reaches its sum.

    Normal noise of `variance` is added. A few parts are flipped in every way. For more, the
    saddlepoint approximation needs no draws, and unlike the normal one it loses no power where
    some parts are large. It is used where the result could be significant.
    """
    parts = parts[:, parts.any(axis=0)]
    if parts.shape[1] <= _FEW_PARTS:
        flipped = parts @ np.array(list(product([-1.0, 1.0], repeat=parts.shape[1]))).T
        excess = flipped - sums[:, None] + 10 * _ROUNDING
        return np.asarray(ndtr(excess / (np.sqrt(variance)[:, None] + _ROUNDING)).mean(axis=1))
    scale = np.sqrt((parts**2).sum(axis=1) + variance) + _ROUNDING
    z = sums / scale
    near = (z > 0.5) & (z < 5)
    own, noise = parts[near] / scale[near, None], variance[near] / scale[near] ** 2
    target = tilt = z[near]
    for _ in range(_NEWTON_STEPS):
        slopes = np.tanh(tilt[:, None] * own)
        curvature = (own**2 * (1 - slopes**2)).sum(axis=1) + noise + _ROUNDING
        tilt = tilt + (target - (own * slopes).sum(axis=1) - tilt * noise) / curvature
    cumulant = (np.logaddexp(x := tilt[:, None] * own, -x) - np.log(2)).sum(axis=1)
    root = np.sqrt(2 * (tilt * target - cumulant - noise * tilt**2 / 2))
    correction = np.log(tilt * np.sqrt(curvature) / root) / root
    chances = np.asarray(ndtr(-z))
    # Where nearly all signs agree, the correction fails, and Chernoff's bound is the closer.
    chances[near] = np.minimum(ndtr(-root - correction), np.exp(-(root**2) / 2))
    return chances
