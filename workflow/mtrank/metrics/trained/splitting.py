"""Cutting an overlong item into aligned pieces that fit a model, and joining their scores."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from mtrank.metrics.trained.items import Item, Result

# The places at which a text can be cut, from the best kind to the worst.
_BOUNDARIES = [
    re.compile(r"""[.!?…।؟]["'”“’»«)]*\s+|[。！？][」』”）]*\s*|\n\s*"""),
    re.compile(r"[,;:،]\s+|[，、；：]\s*"),
    re.compile(r"\s+"),
    re.compile(r"(?s)."),
]
_KEPT_WHOLE = 20  # characters; so short a text goes with both halves


class Piece(NamedTuple):
    item: Item
    offset: int  # of its translation in the whole one


def split_item(item: Item, is_cut: Callable[[Item], bool], offset: int = 0) -> list[Piece]:
    """Halve the texts at matching places, until every piece fits."""
    long = {index: text for index, text in enumerate(item) if text and len(text) > _KEPT_WHOLE}
    if not long or not is_cut(item):
        return [Piece(item, offset)]
    cuts = dict(zip(long, _matching_cuts(list(long.values())), strict=True))
    first = item._replace(**{Item._fields[i]: text[: cuts[i]].rstrip() for i, text in long.items()})
    second = item._replace(**{Item._fields[i]: text[cuts[i] :] for i, text in long.items()})
    return split_item(first, is_cut, offset) + split_item(second, is_cut, offset + cuts.get(0, 0))


def join_pieces(pieces: list[Piece], results: list[Result]) -> Result:
    """Average the pieces, weighted by all texts' length, so that an omission hides nothing."""
    if len(pieces) == 1:
        return results[0]
    weights = [sum(len(text or "") for text in piece.item) for piece in pieces]
    spans = dict.fromkeys(
        replace(span, start=span.start + piece.offset, end=span.end + piece.offset)
        for piece, result in zip(pieces, results, strict=True)
        for span in result.spans or ()
    )
    score = fmean([result.score for result in results], weights)
    return Result(score, None if results[0].spans is None else list(spans))


def _matching_cuts(texts: list[str]) -> list[int]:
    """Give a cut in each text: near its middle, and at about the same share of each."""
    places = [_places(text) for text in texts]
    choices = [
        [_nearest(own, share * len(text)) for own, text in zip(places, texts, strict=True)]
        for share in (place / len(texts[0]) for place in places[0])
    ]

    def cost(cuts: list[int]) -> float:
        shares = [cut / len(text) for cut, text in zip(cuts, texts, strict=True)]
        return max(shares) - min(shares) + 0.1 * abs(shares[0] - 0.5)

    return min(choices, key=cost)


def _places(text: str) -> list[int]:
    for boundary in _BOUNDARIES:
        ends = [match.end() for match in boundary.finditer(text)]
        if central := [end for end in ends if 0.15 < end / len(text) < 0.85]:
            break
    return central


def _nearest(places: list[int], target: float) -> int:
    index = bisect_left(places, target)
    return min(places[max(index - 1, 0) : index + 1], key=lambda place: abs(place - target))
