"""How lenient each annotator is, from systems and segments that they share with others.

Leniency is a random effect beside the systems' levels and the segments' ease. So it is shrunk to 0
where little is known, and what stays unknown counts as uncertainty.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mtrank.model.arrays import Floats, Ints
from mtrank.rank.human.coverage import Coverage

_ROUNDS = 30


@dataclass(frozen=True)
class Leniency:
    by_cell: Floats  # by system and segment: that of the annotators who judged it
    doubt: Floats  # the covariance that its errors give to the systems' levels
    variance: Floats  # that the choice of annotators gives to each system's score

    @classmethod
    def of(cls, ratings: Floats, documents: Ints, coverage: Coverage) -> "Leniency":
        """`ratings` is as in Judgments, and `documents` numbers each segment's document."""
        system, segment, annotator = ratings[:, :3].astype(np.int64).T
        scores, (systems, segments) = ratings[:, 3], coverage.judged.shape
        people = _indicators(annotator, annotator.max() + 1)
        # One person's scores for one version of a document rise and fall together: they count once.
        keys = np.stack([system, documents[segment], annotator])
        _, sitting, sizes = np.unique(keys, axis=1, return_inverse=True, return_counts=True)
        weight = 1 / sizes[sitting.ravel()]
        design = sparse.hstack([_indicators(system, systems), people, scores[:, None]]).tocsr()
        by_segment = _indicators(segment, segments).T.multiply(weight).tocsr()
        totals = by_segment @ design
        shares = totals.multiply(1 / np.maximum(by_segment.sum(axis=1), 1e-12)[:, None])
        normal = (design.T.multiply(weight) @ design - totals.T @ shares).toarray()
        levels = np.linalg.pinv(normal[:systems, :systems], 1e-9, True) @ normal[:systems, systems:]
        reduced = normal[systems:, systems:] - normal[systems:, :systems] @ levels
        strengths, axes = np.linalg.eigh(reduced[:-1, :-1])
        strengths, pull = np.maximum(strengths, 0), axes.T @ reduced[:-1, -1]

        noise, spread = 1.0, 1.0
        freedom = max(len(sizes) - len(set(keys[1])) - systems, 1)
        for step in range(_ROUNDS):
            precision = strengths + noise / spread
            effects = axes @ (pull / precision)
            rest = np.concatenate([levels[:, :-1] @ effects - levels[:, -1], -effects, [1]])
            residuals = design @ rest - (shares @ rest)[segment]
            squares = (np.bincount(sitting.ravel(), residuals * weight) ** 2).sum()
            noise = max(squares / max(freedom - (strengths / precision).sum(), 1), 1e-12)
            unknown = noise * (1 / precision).sum()
            spread = (effects @ effects + unknown) / len(effects) if step else noise

        cell = system * segments + segment
        per_cell = 1 / np.bincount(cell)[cell]
        by_cell = np.bincount(cell, per_cell * (people @ effects), systems * segments)
        # How much of each annotator's leniency enters each system's level.
        loads = people.multiply((per_cell * coverage.weights[segment])[:, None]).tocsr()
        own = (_indicators(system, systems).T @ loads).toarray()
        rivals = coverage.judged / np.maximum(coverage.judged.sum(axis=0), 1)
        entering = coverage.inverse @ (own - rivals @ (_indicators(segment, segments).T @ loads))
        errors = entering @ axes * np.sqrt(noise / precision)
        parts = own / np.maximum(own.sum(axis=1, keepdims=True), 1e-12)
        variance = (effects @ effects + unknown) / len(effects) * (parts**2).sum(axis=1)
        return cls(
            by_cell.reshape(systems, segments).astype(np.float64), errors @ errors.T, variance
        )


def _indicators(labels: Ints, count: int) -> sparse.csr_array:
    """Give a row for each label, with a 1 in its column. A label of -1 has none."""
    rows = np.flatnonzero(labels >= 0)
    return sparse.csr_array((np.ones(len(rows)), (rows, labels[rows])), (len(labels), count))
