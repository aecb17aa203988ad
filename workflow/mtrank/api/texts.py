"""The texts that `mtrank.score` is given, in any of their shapes, as a corpus."""

from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like, is_scalar

from mtrank.files.limits import SEGMENT_CHARACTERS
from mtrank.languages import find_pair
from mtrank.model.corpus import Columns, Corpus
from mtrank.model.segments import Segments
from mtrank.problems import require

_NAMED = (Mapping, pd.DataFrame)


def corpus_of(
    pair: object, hypotheses: Any, references: Any, sources: Any, documents: Any = None
) -> Corpus:
    require(isinstance(pair, str), f"The pair is a string such as 'en-de', not {pair!r}.")
    _require_one_order(hypotheses, references, sources, documents)
    translations = _systems(hypotheses)
    size = len(next(iter(translations.values()), []))
    require(size, "There is nothing to score.")
    corpus = Corpus.loose(
        find_pair(str(pair)),
        sources=None if sources is None else _segments(sources, "sources"),
        references=_references(() if references is None else references, size),
        translations=translations,
    )
    named = [*translations.items(), *corpus.references.items(), ("sources", corpus.sources)]
    if documents is not None:
        names = list(map(str, _listed(documents, "documents")))
        corpus = replace(corpus, segments=Segments([""] * len(names), names))
        named.append(("documents", names))
    for name, texts in named:
        counts = f"{name!r} has {len(texts or ())} segments, but {named[0][0]!r} has {size}."
        require(texts is None or len(texts) == size, counts)
    return corpus


def _systems(given: Any) -> Columns:
    if isinstance(given, _NAMED):
        return _named(given, "systems")
    items = _listed(given, "hypotheses")
    if not all(map(is_list_like, items)):
        return _named({"hypotheses": items}, "systems")
    return _named({f"hypotheses[{at}]": item for at, item in enumerate(items)}, "systems")


def _references(given: Any, size: int) -> Columns:
    if isinstance(given, _NAMED):
        return _named(given, "references")
    items = _listed(given, "references")
    if items and not any(map(is_list_like, items)):
        return _named({"references": items}, "references")
    lists = [_listed(item, "references") if is_list_like(item) else [item] for item in items]
    by_reference = all(len(own) == size for own in lists) and all(map(is_list_like, items))
    if len(lists) == size:
        turned = [list(column) for column in zip_longest(*lists)]
        require(
            not by_reference or size == 1 or turned == lists,
            f"The references are {size} lists of {size}, so they could be listed by reference or "
            "by segment. Give {name: segments} for each reference.",
        )
        words = [str(text) for own in lists for text in own]
        is_split = len(words) > 4 * size and not any(" " in word for word in words)
        require(
            by_reference or not is_split, "The references are lists of words. Give whole texts."
        )
        lists = turned
    return _named({f"references[{at}]": own for at, own in enumerate(lists)}, "references")


def _named(given: Any, role: str) -> Columns:
    names = [str(name) for name in given]
    for name in names:
        require(names.count(name) == 1, f"Two {role} have the name {name!r}.")
    may_lack = role == "references"
    return {str(name): _segments(texts, str(name), may_lack) for name, texts in given.items()}


def _segments(given: object, name: str, may_lack: bool = False) -> list[str]:
    segments = _listed(given, name)
    for at, text in enumerate(segments):
        if not isinstance(text, str):
            cause = f'Segment {at} of {name!r} is {text!r}, not a string. An empty one is "".'
            require(may_lack and is_scalar(text) and pd.isna(text), cause)
            segments[at] = ""
        elif len(text) > SEGMENT_CHARACTERS:
            require(False, f"Segment {at} of {name!r} is too long.")
    return segments


def _listed(given: Any, name: str) -> list[Any]:
    """List the items of a sequence. A set has no order, and a mapping would give its keys."""
    kind = "one string" if isinstance(given, str) else type(given).__name__
    is_sequence = is_list_like(given) and not isinstance(given, (Set, *_NAMED))
    require(is_sequence, f"{name!r} must be a list of segments, not {kind}.")
    return list(given)


def _require_one_order(*arguments: Any) -> None:
    """Refuse pandas objects with the same labels in other orders: segments pair by position."""
    groups = (each.values() if isinstance(each, Mapping) else [each] for each in arguments)
    indexes = [
        x.index for group in groups for x in group if isinstance(x, pd.Series | pd.DataFrame)
    ]
    for index in indexes[1:]:
        is_reordered = not index.equals(indexes[0]) and set(index) == set(indexes[0])
        require(not is_reordered, "The texts have one index in two orders. Sort them alike.")
