"""AutoRank. docs/method.md gives the formulas."""

import math
from collections.abc import Callable

import numpy as np

from mtrank.model.arrays import Floats
from mtrank.model.methods import Method

# Differences below this share of the values' size are rounding, and must not be scaled up.
_ROUNDING = 1e-12


def autorank(
    scores: Floats,
    method: Method,
    scale_to: int | None = None,
    weights: Floats | None = None,
    field: Floats | None = None,
) -> Floats:
    """Rank systems by their scores, given by system and metric, in which higher is better.

    1 is best, and `scale_to` (by default the number of systems) is worst. Any leading axes, such
    as resamples, are ranked independently. With `field`, other systems' scores set the scale.
    """
    field = scores if field is None else field
    worst = scale_to or field.shape[-2]
    if method == "wmt24":
        return np.asarray(np.average(_to_ranks(scores, field, worst, _noise(field)), -1, weights))
    scale = _robust_scale(field)
    ours = np.average(scale(scores), -1, weights, keepdims=True)
    theirs = ours if field is scores else np.average(scale(field), -1, weights, keepdims=True)
    return _to_ranks(ours, theirs, worst, _ROUNDING)[..., 0]


def metric_shares(
    scores: Floats, method: Method, scale_to: int | None = None, weights: Floats | None = None
) -> Floats:
    """Give what each metric adds to each system's AutoRank. A row sums to AutoRank - 1."""
    worst, given = scale_to or len(scores), np.ones(scores.shape[1]) if weights is None else weights
    if method == "wmt24":
        return np.asarray(
            (_to_ranks(scores, scores, worst, _noise(scores)) - 1) * given / given.sum()
        )
    scaled = _robust_scale(scores)(scores)
    mean = np.average(scaled, 1, weights)
    span = np.ptp(mean)
    behind = (scaled[mean == mean.max()].mean(axis=0) - scaled) * given
    return np.asarray((worst - 1) * behind / (given.sum() * span if span > _ROUNDING else np.inf))


def _robust_scale(field: Floats) -> Callable[[Floats], Floats]:
    """Make WMT25's z: the distance from the median, over the span from quartile to top."""
    ordered = np.sort(field, axis=-2)
    low, quartile, median, top = (_quantile(ordered, share) for share in (0, 0.25, 0.5, 1))
    noise = _noise(field)
    spread = np.where(top - quartile > noise, top - quartile, top - low)
    return lambda scores: (scores - median) / np.where(spread > noise, spread, np.inf)


def _quantile(ordered: Floats, share: float) -> Floats:
    """Compute np.quantile, which is several times slower on thousands of short rows."""
    position = share * (ordered.shape[-2] - 1)
    below, above = ordered[..., [math.floor(position)], :], ordered[..., [math.ceil(position)], :]
    return np.asarray(below + (above - below) * (position % 1))


def _to_ranks(values: Floats, field: Floats, worst: int, noise: Floats | float) -> Floats:
    top = field.max(axis=-2, keepdims=True)
    span = top - field.min(axis=-2, keepdims=True)
    return np.asarray(1 + (worst - 1) * ((top - values) / np.where(span > noise, span, np.inf)))


def _noise(scores: Floats) -> Floats:
    return np.asarray(_ROUNDING * np.abs(scores).max(axis=-2, keepdims=True))
