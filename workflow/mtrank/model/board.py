"""The unit that is collected, scored, ranked and shown."""

from dataclasses import dataclass

from mtrank.languages import Language, parse_pair


@dataclass(frozen=True)
class Board:
    """One test set in one language pair."""

    pair: str
    test_set: str = ""  # empty where the task has only one

    @property
    def id(self) -> str:
        """The name of its files and pages, which no other board of the task has."""
        return ".".join(filter(None, [self.test_set, self.pair]))

    @property
    def languages(self) -> tuple[Language, Language]:
        return parse_pair(self.pair)
