"""What the readers of every format produce, and how they find a judgment's pair."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from mtrank.languages import find_pair, is_pair, pair_key, parse_pair
from mtrank.model.judgments import Protocol
from mtrank.model.methods import Numbering
from mtrank.model.spans import Severity, Span
from mtrank.problems import MtrankError, Problem, some, suggest

SEVERITIES: dict[str, Severity] = {name: name for name in get_args(Severity)}


@dataclass(slots=True)
class Judgment:
    """One score or post-edit, of a segment or of a whole system."""

    file: Path
    line: int | None
    protocol: Protocol
    pair: str
    system: str
    score: float | None
    segment: int | None = None  # its line in the source, from 1
    annotator: str = ""
    time: float = 0.0
    campaign: str = ""  # where each download holds the whole log so far
    spans: list[Span] = field(default_factory=list)
    counts_utf16: bool = False  # in its spans
    is_flawless: bool = False  # an MQM rating that says so, with a row 'No-error'
    post_edit: str | None = None  # empty where the cell was left blank
    number: int | None = None  # in place of `segment`, where a tool has its own ways to count
    numbering: Numbering | None = None
    domain: str = ""
    # What the annotator saw, where the format says.
    document: str = ""
    source: str | None = None
    translation: str | None = None

    @property
    def is_of_system(self) -> bool:
        return self.segment is None and self.number is None and self.source is None

    @property
    def whole_document(self) -> str:
        """The document's name, less the range of segments that WMT22 adds to it."""
        return re.sub(r"#[\d-]+$", "", self.document)

    def fault(self, code: str, cause: str, cure: str) -> MtrankError:
        return MtrankError(Problem(code, cause, cure, self.file, self.line, self.pair, self.system))


class PairFinder:
    """Finds a judgment's pair, which tools spell their own way or leave to the file's name."""

    def __init__(self, known: Collection[str], file: Path, name: str, test_set: str) -> None:
        self.test_set = test_set
        self._known, self._file, self._name = sorted(known), file, name
        self._found: dict[tuple[str, str], str] = {}

    def knows(self, written: str) -> bool:
        return bool(self._fitting(find_pair(written, self._known)))

    def find(self, written: str = "", label: str = "") -> str:
        """Find the pair. `label` is other text that may name it, such as a campaign's id."""
        if (written, label) not in self._found:
            self._found[written, label] = self._choose(written, label)
        return self._found[written, label]

    def _choose(self, written: str, label: str) -> str:
        fitting = self._fitting(find_pair(written, self._known)) if written else self._known
        if not fitting:
            cure = suggest(written, self._known, f"The pairs are {some(self._known)}.")
            cure = cure if self._known else "Move it into the folder human/ of its set."
            cause = f"It has judgments for '{written}', which is no pair of this task."
            raise MtrankError(Problem("unknown-pair", cause, cure, self._file))
        for choice in (_named_in(label, fitting), _named_in(self._name, fitting), fitting):
            if len(choice) == 1:
                return choice[0]
        cause = f"Its judgments could be for any of {some(fitting)}."
        cure = f"Move it into a folder with the pair's name, such as human/{fitting[0]}/."
        raise MtrankError(Problem("unknown-pair", cause, cure, self._file))

    def _fitting(self, pair: str) -> list[str]:
        if pair in self._known:
            return [pair]
        if not is_pair(pair):
            return []
        return [
            known
            for known in self._known
            if all(
                one.base == other.base and (one.script == other.script or not one.states_script)
                for one, other in zip(parse_pair(pair), parse_pair(known), strict=True)
            )
        ]


def _named_in(text: str, pairs: list[str]) -> list[str]:
    """Find the pairs named, as in `mqm_ende.tsv`. Of en-de and en-de_CH, the longer counts."""

    def has(name: str) -> bool:
        return bool(re.search(rf"(?<![a-z]){name}(?![a-z])", pair_key(text)))

    named = [pair for pair in pairs if has(pair_key(pair))]
    if longest := [one for one in named if not any(one in other for other in {*named} - {one})]:
        return longest
    return [pair for pair in pairs if has("-?".join(part.base for part in parse_pair(pair)))]
