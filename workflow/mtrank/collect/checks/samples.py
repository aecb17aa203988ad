"""The few segments of a pair on which the costlier checks of content run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mtrank.collect.checks.findings import lengths_of, sample_positions
from mtrank.collect.checks.language import Expectation
from mtrank.collect.checks.order import OrderCheck
from mtrank.collect.formats.inputs import Testset
from mtrank.languages import parse_pair
from mtrank.model.arrays import Floats, Ints

_CHARACTERS = 300
_COMPARED_CHARACTERS = 100
_BITS = 18  # of a character, so that a number holds three of them and a segment


@dataclass(frozen=True)
class Sample:
    testset: Testset
    positions: list[int]

    @classmethod
    def of(cls, testset: Testset) -> "Sample":
        return cls(testset, sample_positions(testset.sources))

    def take(self, texts: list[str]) -> list[str]:
        return [texts[position][:_CHARACTERS] for position in self.positions]

    def trigrams(self, texts: list[str]) -> Ints:
        """Number the distinct character trigrams at the start of each segment, in order."""
        starts = np.array(self.take(texts), f"U{_COMPARED_CHARACTERS}")
        codes = starts.view(np.uint32).reshape(len(starts), -1).astype(np.int64) % (1 << _BITS)
        grams = np.arange(len(starts))[:, None]
        for column in (codes[:, :-2], codes[:, 1:-1], codes[:, 2:]):
            grams = grams << _BITS | column
        grams = np.sort(grams[codes[:, 2:] > 0])
        return grams[np.diff(grams, prepend=-1) > 0]

    def similarities(self, trigrams: Ints) -> Floats:
        """Give each segment's Dice coefficient with its closest reference."""

        def sizes(grams: Ints) -> Ints:
            return np.bincount(grams >> 3 * _BITS, minlength=len(self.positions))

        found = []
        for other in self._reference_trigrams:
            both = np.sort(np.concatenate([trigrams, other]), kind="stable")  # merges the two
            found.append(2 * sizes(both[1:][np.diff(both) == 0]) / np.maximum(sizes(both), 1))
        return np.asarray(np.max(found, axis=0))

    @cached_property
    def source_lengths(self) -> Floats:
        return lengths_of(self.testset.sources)

    @cached_property
    def reference_lengths(self) -> Floats | None:
        return next(map(lengths_of, self.testset.references.values()), None)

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
    def _reference_trigrams(self) -> list[Ints]:
        return [self.trigrams(texts) for texts in self.testset.references.values()]
