"""Allowing for which segments each system was judged on.

A score is taken as its system's level plus its segment's ease, fitted by least squares. With the
fit in the place of the gaps, every system has a mean over the same segments.
"""

from dataclasses import dataclass

import numpy as np

from mtrank.model.arrays import Flags, Floats


@dataclass(frozen=True)
class Coverage:
    judged: Flags  # by system and segment
    covered: Flags  # the segments judged for the system, or for any that shared ones link it to
    weights: Floats  # by segment: each domain counts equally in a system's mean
    inverse: Floats  # of the normal equations for the systems' levels

    @classmethod
    def of(cls, judged: Flags, domains: list[Flags]) -> "Coverage":
        linked = (judged.astype(np.float32) @ judged.T) > 0
        while ((wider := (linked.astype(np.float32) @ linked) > 0) != linked).any():
            linked = wider
        covered = (linked.astype(np.float32) @ judged) > 0
        weights = np.zeros(judged.shape[1])
        for own in covered[np.unique(linked.argmax(axis=1))]:
            present = [own & domain for domain in domains if (own & domain).any()]
            for segments in present:
                weights[segments] = 1 / (len(present) * segments.sum())
        shares = judged * weights / np.maximum(judged.sum(axis=0), 1)
        normal = np.diag((judged * weights).sum(axis=1)) - np.einsum("si,ti->st", shares, judged)
        # Levels are known only against linked systems, so each group's add up to 0.
        centre = linked / linked.sum(axis=1, keepdims=True)
        return cls(judged, covered, weights, np.linalg.inv(normal + centre) - centre)

    def fit(self, values: Floats) -> tuple[Floats, Floats]:
        """Give each system's level, and what it and each segment's ease leave unexplained."""
        levels = self.inverse @ (self._centred(values) * self.weights).sum(axis=1)
        return levels, self._centred(values - levels[:, None])

    def completed(self, values: Floats) -> Floats:
        if (self.judged == self.covered).all():
            return values
        levels, _ = self.fit(values)
        fitted = levels[:, None] + self._segment_means(values - levels[:, None])
        # Rounded, so that equal systems tie whatever the order of the sums.
        return np.where(self.judged, values, np.where(self.covered, fitted.round(9), np.nan))

    def _segment_means(self, values: Floats) -> Floats:
        totals = np.where(self.judged, values, 0).sum(axis=0)
        return np.asarray(totals / np.maximum(self.judged.sum(axis=0), 1))

    def _centred(self, values: Floats) -> Floats:
        return np.where(self.judged, values - self._segment_means(values), 0)
