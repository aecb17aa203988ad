"""The few segments of a pair on which the costlier checks of content run."""

from dataclasses import dataclass
from functools import cached_property

from mtrank.collect.checks.findings import sample_positions
from mtrank.collect.checks.language import Expectation
from mtrank.collect.checks.order import OrderCheck
from mtrank.collect.formats.inputs import Testset
from mtrank.languages import parse_pair

_CHARACTERS = 300
_COMPARED_CHARACTERS = 100

Trigrams = set[tuple[str, str, str]]


@dataclass(frozen=True)
class Sample:
    testset: Testset
    positions: list[int]

    @classmethod
    def of(cls, testset: Testset) -> "Sample":
        return cls(testset, sample_positions(testset.sources))

    def take(self, texts: list[str]) -> list[str]:
        return [texts[position][:_CHARACTERS] for position in self.positions]

    def trigrams(self, texts: list[str]) -> list[Trigrams]:
        starts = (text[:_COMPARED_CHARACTERS] for text in self.take(texts))
        return [set(zip(text, text[1:], text[2:], strict=False)) for text in starts]

    def similarities(self, trigrams: list[Trigrams]) -> list[float]:
        """Give each segment's Dice coefficient with its closest reference."""
        return [
            max(2 * len(own & other) / (len(own) + len(other) or 1) for other in others)
            for own, *others in zip(trigrams, *self._reference_trigrams, strict=True)
        ]

    @cached_property
    def references(self) -> list[list[str]]:
        return [self.take(texts) for texts in self.testset.references.values()]

    @cached_property
    def order(self) -> OrderCheck:
        return OrderCheck(self.testset.sources)

    @cached_property
    def expectation(self) -> Expectation:
        return Expectation(
            parse_pair(self.testset.pair)[1], [*filter(str.strip, next(iter(self.references), []))]
        )

    @cached_property
    def _reference_trigrams(self) -> list[list[Trigrams]]:
        return [self.trigrams(texts) for texts in self.testset.references.values()]
