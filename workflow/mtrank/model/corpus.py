"""The texts of one language pair, aligned by segment."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Corpus:
    pair: str
    sources: list[str] | None
    references: dict[str, list[str]]
    translations: dict[str, list[str]]  # by system
    canary: str | None = None  # never scored; it goes with the text wherever that is republished

    @property
    def segment_count(self) -> int:
        return len(next(iter(self.translations.values())))

    @property
    def size(self) -> int:
        return self.segment_count * len(self.translations)

    def part(self, segments: slice) -> "Corpus":
        return replace(
            self,
            sources=self.sources and self.sources[segments],
            references={name: texts[segments] for name, texts in self.references.items()},
            translations={name: texts[segments] for name, texts in self.translations.items()},
        )
