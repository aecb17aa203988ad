"""The texts of one board, aligned by segment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mtrank.model.board import Board
from mtrank.model.segments import Segments, pick

Columns = dict[str, list[str]]


@dataclass(frozen=True)
class Corpus:
    board: Board
    segments: Segments
    sources: list[str] | None
    references: Columns
    translations: Columns  # by system
    canary: str | None = None  # never scored; it goes with the text wherever that is republished

    @classmethod
    def loose(
        cls, pair: str, sources: list[str] | None, references: Columns, translations: Columns
    ) -> "Corpus":
        """Make a corpus of texts that belong to no task, and to no document."""
        segments = Segments.unlabelled(len(next(iter(translations.values()), [])))
        return cls(Board(pair), segments, sources, references, translations)

    @property
    def pair(self) -> str:
        return self.board.pair

    @property
    def segment_count(self) -> int:
        return len(self.segments)

    @property
    def size(self) -> int:
        return self.segment_count * len(self.translations)

    def references_at(self) -> list[tuple[str, ...]]:
        """Name each segment's references. A blank one is absent."""
        if all(all(map(str.strip, texts)) for texts in self.references.values()):
            return [tuple(self.references)] * self.segment_count
        return [
            tuple(name for name, texts in self.references.items() if texts[at].strip())
            for at in range(self.segment_count)
        ]

    def select(self, positions: Sequence[int]) -> "Corpus":
        return replace(
            self,
            segments=self.segments.select(positions),
            sources=self.sources and pick(self.sources, positions),
            references={name: pick(texts, positions) for name, texts in self.references.items()},
            translations={name: pick(own, positions) for name, own in self.translations.items()},
        )
