"""The places where a translation may be cut into segments, and how likely each is."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

from mtrank.model.arrays import Floats

Indices = NDArray[np.intp]

# Costs are rough log-odds. Keeping a cut that the system made is a gain.
_GIVEN, _LINE_BREAK, _SPACE, _IN_A_RUN = -6.0, -3.0, 2.0, 4.0
_MID_SENTENCE, _OTHER_ENDING, _OTHER_OPENING = 3.0, 2.0, 2.0

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_OPENS = r"[\w@#\p{Ps}\p{Pi}・]"
_CUT = regex.compile(
    rf"(\s+)|(?<=[。！？：」』”）…\p{{So}}])()(?={_OPENS})"
    rf"|(?<=[{_UNSPACED}])(?={_OPENS})(?!\p{{M}})|(?=[{_UNSPACED}])(?!\p{{M}})"
)
_ENDINGS = regex.compile(r"([\w\p{M}])|([,，、])|([.!?…。！？।؟])|([\"'”“’»」』;])|([:：])")
_MID_SENTENCE_ENDINGS = (1, 2)
_OPENINGS = regex.compile(r"(@)|(#)|([\"'“„‘«「『—–&-])|(\d)|(\p{Ll})|(\w)")


@dataclass(frozen=True)
class Cuts:
    text: str
    offsets: Indices  # from 0 to the end of the text
    costs: Floats
    given: Indices  # the indices of the system's own cuts
    kinds: Indices  # for each cut, the kinds of character before and after it

    @classmethod
    def of(cls, pieces: list[str]) -> "Cuts":
        text = " ".join(pieces)
        costs = {0: 0.0}
        for match in _CUT.finditer(text):
            cost = _LINE_BREAK if "\n" in match[0] else _SPACE if match.lastindex else _IN_A_RUN
            costs.setdefault(match.end(), cost)
        given = [min(end, len(text)) for end in accumulate(len(piece) + 1 for piece in pieces)]
        costs |= dict.fromkeys(given, _GIVEN)
        offsets = sorted(costs)
        kinds = np.array([edges(text[max(0, at - 4) : at], text[at : at + 1]) for at in offsets])
        mid_sentence = np.isin(kinds[:, 0], _MID_SENTENCE_ENDINGS)
        return cls(
            text,
            np.array(offsets, np.intp),
            np.array([costs[offset] for offset in offsets]) + _MID_SENTENCE * mid_sentence,
            np.searchsorted(offsets, given),
            kinds,
        )

    def cost_like(self, indices: Indices, ending: int, opening: int) -> Floats:
        """Give the cost of these cuts as the counterpart of one in the source."""
        endings, openings = self.kinds[indices].T
        return np.asarray(
            self.costs[indices]
            + _OTHER_ENDING * (endings != ending)
            + _OTHER_OPENING * (openings != opening)
        )


def edges(before: str, after: str) -> tuple[int, int]:
    """Give the kinds of character on the two sides of a cut."""
    return _kind(_ENDINGS, before.rstrip()[-1:]), _kind(_OPENINGS, after.lstrip()[:1])


@lru_cache(maxsize=1 << 16)
def _kind(kinds: "regex.Pattern[str]", character: str) -> int:
    match = kinds.match(character)
    return (match and match.lastindex) or 0
