"""Keeping the encodings that the systems of a segment share."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """Like `lru_cache`, for a function that takes and returns a batch."""

    def __init__(self, compute: Callable[[list[Key]], Sequence[Value]], capacity: int) -> None:
        self._compute, self._capacity = compute, capacity
        self._values: OrderedDict[Key, Value] = OrderedDict()

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        if new := [key for key in dict.fromkeys(keys) if key not in self._values]:
            self._values.update(zip(new, self._compute(new), strict=True))
        for key in keys:
            self._values.move_to_end(key)
        values = [self._values[key] for key in keys]
        while len(self._values) > self._capacity:
            self._values.popitem(last=False)
        return values
