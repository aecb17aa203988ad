"""Cutting a document's translation anew, into as many segments as its source has.

It looks at the source alone. No reference and no metric has a say, so a system cannot gain from it.
The search is a beam over cuts, whose time grows with the text's length times its segments at most.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from mtrank.collect.formats.cuts import Cuts, Indices, edges
from mtrank.files import limits
from mtrank.model.arrays import Floats

_BEAM = 32
_ENDS = 600  # the cuts that are tried for one segment
_EMPTY = 6.0  # the cost of leaving a segment without text; all costs are rough log-odds
_ANCHOR = 2.0
_ANCHORS = 40
_VARIANCE, _TAILS = 1.0, 5.0
_WIDE = 3.0  # a Chinese, Japanese or Korean character says about as much as this many others
# Marks that a translation tends to keep, with the cost of each one too many or too few.
_MARKS = {
    re.compile(pattern): cost
    for pattern, cost in {
        r"[.!?…](?![\w.!?…])|[。！？।؟]+": 1.0,
        r"[?？؟]+": 1.0,
        r"[!！]+": 0.8,
        r"[\"“”„«»「」]|&quot;": 0.3,
        r"[()（）]": 0.5,
        r"[:：]": 0.3,
    }.items()
}
# Numbers, the starts of words, and symbols such as emoji: any that both languages share.
_TOKEN = re.compile(
    r"(\d+)|([A-Za-z]{4})[A-Za-z]*|([^\W\d_]{4})|([@#*%/\u2190-\u2bff\U0001f000-\U0001faff])"
)


def realign(pieces: list[str], sources: list[str]) -> list[str]:
    """Cut the text of `pieces`, whole and in order, into one segment for each source."""
    limits.check_realigned(pieces, sources)
    cuts = Cuts.of([piece.strip() for piece in pieces if piece.strip()])
    if not cuts.text:
        return [""] * len(sources)
    offsets = cuts.offsets[_Search.of(cuts, sources).best_path()].tolist()
    return [
        cuts.text[start:end].strip() for start, end in zip([0, *offsets], offsets, strict=False)
    ]


@dataclass(frozen=True)
class _Search:
    cuts: Cuts
    sources: list[str]
    widths: Floats  # of the text before each cut
    expected: Floats  # each segment's width
    marks: list[Indices]  # how many of each kind come before each cut
    tokens: dict[str, list[int]]  # the offsets of each token

    @classmethod
    def of(cls, cuts: Cuts, sources: list[str]) -> "_Search":
        widths = np.concatenate([[0], np.cumsum(_widths(cuts.text))])[cuts.offsets]
        shares = np.array([_widths(source).sum() + 1 for source in sources])
        marks = [
            np.searchsorted([m.start() for m in mark.finditer(cuts.text)], cuts.offsets)
            for mark in _MARKS
        ]
        tokens = defaultdict(list)
        for match in _TOKEN.finditer(cuts.text):
            tokens[_token(match)].append(match.start())
        return cls(cuts, sources, widths, shares * widths[-1] / shares.sum(), marks, dict(tokens))

    def best_path(self) -> list[int]:
        """Give the cut that ends each segment."""
        starts, costs = np.zeros(1, np.intp), np.zeros(1)
        steps = []
        for index in range(len(self.sources)):
            ends = self._ends(index, starts)
            totals = costs[:, None] + self._costs(index, starts, ends)
            origins, costs = totals.argmin(axis=0), totals.min(axis=0)
            # Paths that have used more or less text compare by what remains, too.
            ahead = _length_cost(
                self.widths[-1] - self.widths[ends], self.expected[index + 1 :].sum()
            )
            kept = np.argsort(costs + ahead, kind="stable")[:_BEAM]
            kept = kept[np.isfinite(costs[kept])]
            starts, costs = ends[kept], costs[kept]
            steps.append((starts, origins[kept]))
        path, state = [], 0
        for ends, origins in reversed(steps):
            path.append(int(ends[state]))
            state = origins[state]
        return path[::-1]

    def _ends(self, index: int, starts: Indices) -> Indices:
        widths = self.widths
        if index == len(self.sources) - 1:
            return np.array([len(widths) - 1])
        reach = widths[starts.max()] + 3 * self.expected[index] + 100
        ends = np.arange(starts.min(), np.searchsorted(widths, reach))
        if len(ends) > _ENDS:
            distance = np.abs(widths[ends] - widths[starts[0]] - self.expected[index])
            doubt = self.cuts.costs[ends] + 10 * distance / (distance.max() + 1)
            ends = ends[np.argpartition(doubt, _ENDS)[:_ENDS]]
        # The system's next cuts are always tried, however far its text has run away.
        following = np.searchsorted(self.cuts.given, starts, "right")
        given = self.cuts.given[np.minimum(following, len(self.cuts.given) - 1)]
        return np.unique(np.concatenate([ends, starts, given]))

    def _costs(self, index: int, starts: Indices, ends: Indices) -> Floats:
        """Price each stretch of text as this segment's translation, by start and end."""
        source, offsets = self.sources[index], self.cuts.offsets

        def between(running: Floats | Indices) -> Floats:
            return np.asarray(running[ends] - running[starts, None], np.float64)

        lengths = between(self.widths)
        costs = _length_cost(np.maximum(lengths, 0), self.expected[index])
        for (mark, cost), running in zip(_MARKS.items(), self.marks, strict=True):
            own = len(mark.findall(source))
            costs += cost * np.minimum(np.abs(between(running) - own) / (1 + own / 4) ** 0.5, 4)
        shared = Counter(t for t in map(_token, _TOKEN.finditer(source)) if t in self.tokens)
        for token in sorted(shared, key=lambda token: len(self.tokens[token]))[:_ANCHORS]:
            places = np.array(self.tokens[token][:1000])
            found = places.searchsorted(offsets[ends]) - places.searchsorted(offsets[starts, None])
            costs -= _ANCHOR * np.minimum(found, shared[token])
        if index + 1 < len(self.sources):
            costs += self.cuts.cost_like(ends, *edges(source, self.sources[index + 1]))
        costs[lengths == 0] = _EMPTY if source.strip() else 0
        costs[lengths < 0] = np.inf
        return costs


def _length_cost(widths: Floats, expected: float) -> Floats:
    """Price a length by Gale and Church's model, with heavy tails for added or lost text."""
    variance = _VARIANCE * (widths + expected) + (0.05 * expected) ** 2 + 10
    return np.asarray(_TAILS * np.log1p((widths - expected) ** 2 / variance / 6))


def _widths(text: str) -> Floats:
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    return np.where((points >= 0x2E80) & (points < 0xD800), _WIDE, 1.0)


def _token(match: re.Match[str]) -> str:
    return match[match.lastindex or 0].casefold()
