"""Where a board's segments come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

Cell = TypeVar("Cell")


@dataclass(frozen=True)
class Segments:
    """The domain and the document of each scored segment; empty strings where none is known."""

    domains: list[str]
    documents: list[str]

    @classmethod
    def unlabelled(cls, count: int) -> "Segments":
        return cls([""] * count, [""] * count)

    def __len__(self) -> int:
        return len(self.documents)

    def select(self, positions: Sequence[int]) -> "Segments":
        return Segments(pick(self.domains, positions), pick(self.documents, positions))

    def by_document(self) -> dict[tuple[str, str], list[int]]:
        """Map each domain and document to the positions of its segments."""
        positions: dict[tuple[str, str], list[int]] = {}
        for position, key in enumerate(zip(self.domains, self.documents, strict=True)):
            positions.setdefault(key, []).append(position)
        return positions

    def groups(self) -> list[list[int]]:
        """List the positions of each document. A segment that is in none stands alone."""
        return [
            group
            for (_, name), positions in self.by_document().items()
            for group in ([positions] if name else ([at] for at in positions))
        ]


def pick(column: list[Cell], positions: Sequence[int]) -> list[Cell]:
    return [column[at] for at in positions]


def deal(documents: list[list[int]], hands: int) -> list[list[list[int]]]:
    """Deal whole documents into shares of about as many segments each."""
    shares: list[list[list[int]]] = [[] for _ in range(hands)]
    sizes = [0] * hands
    for document in sorted(documents, key=len, reverse=True):
        shares[smallest := sizes.index(min(sizes))].append(document)
        sizes[smallest] += len(document)
    return shares
