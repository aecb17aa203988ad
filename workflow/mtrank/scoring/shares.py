"""What sampling would save, and what it would cost in certainty."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from mtrank.metrics.base import Metric
from mtrank.model.corpus import Corpus
from mtrank.model.segments import Segments
from mtrank.model.work import UncachedWork
from mtrank.scoring.portions import Portions

# A model of segment scores, fitted to WMT25's intervals: the shares of their variance that all
# metrics have in common, that belong to the document, and that whole metrics leave unexplained.
_COMMON, _OF_DOCUMENT, _UNEXPLAINED = 0.4, 0.1, 0.75


def work_at(share: float, work: Mapping[Metric, Iterable[Corpus]], cache: Path) -> UncachedWork:
    """Estimate the uncached work if each of these metrics scored this share."""
    sampled = [(replace(metric, sample=share), corpora) for metric, corpora in work.items()]
    found = [metric.estimate(Portions(metric, own), cache) for metric, own in sampled]
    return UncachedWork(
        sum(own.segments for own in found),
        usd=sum(own.usd for own in found),
        hours=max(own.hours for own in found),
    )


def fitting_share(
    work: Mapping[Metric, Iterable[Corpus]], cache: Path, usd: float, budget_usd: float
) -> float | None:
    """Find a share at which judges that would cost `usd` fit the budget, with room to spare."""
    share = max(metric.sample for metric in work)
    for _ in range(4):
        share = math.floor(share * 0.9 * budget_usd / usd * 1000) / 1000
        share = math.floor(share * 100) / 100 if share > 0.05 else share
        if share <= 0:
            break
        if (usd := work_at(share, work, cache).usd) <= budget_usd:
            return share
    return None


def expected_widening(
    share: float, segments: Segments, weights: Mapping[str, float], sampled: Iterable[str]
) -> float:
    """Say how many times as wide AutoRank's intervals get if some ranked metrics are sampled."""
    parts = {name: weight / sum(weights.values()) for name, weight in weights.items()}
    own = [parts[name] ** 2 for name in sampled if name in parts]
    sizes = [len(group) for group in segments.groups()]
    crowd = sum(size**2 for size in sizes) / sum(sizes) if len(segments.by_document()) > 1 else 1
    whole = _COMMON + (1 - _COMMON) * sum(part**2 for part in parts.values())
    whole *= 1 + (crowd - 1) * _OF_DOCUMENT
    noise = sum(own) * (_UNEXPLAINED if len(own) < len(parts) else 1)
    noise *= 1 - _OF_DOCUMENT * (1 - 1 / crowd)
    return math.sqrt(1 + noise / whole * (1 / share - 1))
