"""What a piece of costly work is given, and what is left of it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Job:
    """What a metric gets from whoever runs it."""

    threads: int = 1
    cache: Path = Path("cache")
    budget_usd: float = 0.0
    recurs: bool = False  # the same texts will come again, so even cheap scores are worth keeping
    advance: Callable[[int], object] = _ignore  # takes the number of translations just scored
    note: Callable[[str], object] = _ignore  # takes a remark to show beside the progress
    ask_again: Callable[[], object] = _ignore  # says that the next run may fill a gap


@dataclass(frozen=True)
class UncachedWork:
    """The work that is not in the cache."""

    segments: int
    calls: int = 0
    tokens: int = 0
    usd: float = 0.0
    hours: float = 0.0
    held_usd: float = 0.0  # what the budget must have left for the dearest request
