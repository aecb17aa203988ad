"""What passes between the engine and a model."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from mtrank.model.spans import Span

Member = TypeVar("Member")


class Item(NamedTuple):
    """One input. A text that the metric does not use is None."""

    translation: str
    source: str | None
    reference: str | None


class Result(NamedTuple):
    score: float
    spans: list[Span] | None = None


class Size(NamedTuple):
    tokens: int  # what it adds to a batch
    is_cut: bool


class Scorer(Protocol):
    # A model that pads gets items of similar length. Any other gets them segment by segment,
    # so that it can keep what a segment's systems share.
    pads: bool

    def size(self, item: Item) -> Size: ...

    def score(self, items: list[Item]) -> list[Result]: ...


def batches(
    members: Iterable[Member], tokens: Callable[[Member], int], budget: Callable[[], int]
) -> Iterator[list[Member]]:
    """Yield runs of members within a budget, which may shrink along the way."""
    batch: list[Member] = []
    total = 0
    for member in members:
        size = tokens(member)
        if batch and total + size > budget():
            yield batch
            batch, total = [], 0
        batch.append(member)
        total += size
    if batch:
        yield batch
