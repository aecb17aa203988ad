"""What every check of content gives, and the segments on which the costlier ones run."""

from typing import NamedTuple

import numpy as np

from mtrank.model.arrays import Floats
from mtrank.problems import count

_SAMPLED = 40


class Finding(NamedTuple):
    code: str
    cause: str
    cure: str
    segment: int | None = None  # the first that it concerns


def sample_positions(sources: list[str]) -> list[int]:
    """Sample evenly among the longer segments, which tell more than headlines and names."""
    by_length = sorted(range(len(sources)), key=lambda position: -len(sources[position]))
    longer = sorted(by_length[: max(_SAMPLED, len(sources) // 2)])
    size = min(_SAMPLED, len(longer))
    return [longer[index * len(longer) // size] for index in range(size)]


def lengths_of(texts: list[str]) -> Floats:
    return np.fromiter(map(len, texts), float, len(texts))


def share(part: int, whole: int, noun: str) -> str:
    return f"{part:,} of {count(whole, noun)} {'is' if part == 1 else 'are'}"
