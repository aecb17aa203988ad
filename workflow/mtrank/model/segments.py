"""Where a pair's segments come from."""

from dataclasses import dataclass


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

    def by_document(self) -> dict[tuple[str, str], list[int]]:
        positions: dict[tuple[str, str], list[int]] = {}
        for position, key in enumerate(zip(self.domains, self.documents, strict=True)):
            positions.setdefault(key, []).append(position)
        return positions
