"""Finding translations that stand on other segments' lines, from the sources alone.

A translation's length follows its source's, and it tends to keep numbers and names. All evidence
is a log-likelihood ratio: of a translation belonging to a source, against belonging to any.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from mtrank.collect.checks.findings import Finding, lengths_of
from mtrank.model.arrays import Floats, Ints
from mtrank.problems import count

_SPREAD = 0.12  # of a translation's log length around its source's
_STRAY = 0.1  # the share of translations whose length says nothing
# A number, or the start of a name. With one class in front, the search is several times as fast.
_MARK = re.compile(r"[0-9A-Z](?:(?<=[0-9])[0-9]*|[A-Za-z]{3})")
_MARKED = 3.0  # the evidence of a rare mark that both texts have
_DOUBT, _PROOF = 5.0, 15.0
_WINDOW, _OFFSETS = 200, 4  # the segments that nominate offsets, and how many they nominate
_FEWEST_SHUFFLED = 20
_UNRELATED = 0.25  # a correlation of lengths that even a system that truncates stays above


class OrderCheck:
    def __init__(self, sources: list[str]) -> None:
        self._sources, self._lengths = sources, _log_lengths(sources)
        self._typical = np.quantile(self._lengths, (np.arange(64) + 0.5) / 64)

    def check(self, translations: list[str], lines: list[int]) -> Iterator[Finding]:
        """Look at the stretch that fits worst, and report it if another order explains it."""
        size, lengths = len(translations), _log_lengths(translations)
        is_said = lengths > np.log(5)
        if is_said.sum() < 3:
            return
        lengths -= np.median(lengths[is_said]) - np.median(self._lengths[is_said])
        distinct, which = np.unique(lengths, return_inverse=True)
        chance = _likeness(distinct[:, None] - self._typical).mean(axis=1)[which] + 1e-9

        def fit(at: Ints, source: Ints) -> Floats:
            ratio = _likeness(lengths[at] - self._lengths[source % size]) / chance[at]
            return np.asarray(np.log(_STRAY + (1 - _STRAY) * ratio) * is_said[at])

        everywhere = np.arange(size)
        own = fit(everywhere, everywhere)
        for mark, at in self._rare_marks.items():
            if mark.isdigit():  # names are often spelled anew
                own[at] += _MARKED if mark in translations[at] else -0.5
        doubt, start, end = _best_stretch(-own)
        if doubt < _DOUBT:
            return
        marks = self._marks_in(translations)

        def evidence(offset: int) -> Floats:
            found = fit(everywhere, everywhere + offset)
            found[[at for at, source in marks if (at + offset) % size == source]] += _MARKED
            return found

        window = np.arange(start, end)[:_WINDOW]
        votes = fit(window[:, None], window[:, None] + everywhere).sum(axis=0)
        np.add.at(votes, [(s - at) % size for at, s in marks if start <= at < end], _MARKED)
        offsets = {1, size - 1, *np.argsort(-votes)[:_OFFSETS].tolist()} - {0}
        there = np.maximum(evidence(0), 0)
        (proof, first, last), offset = max((_best_stretch(evidence(o) - there), o) for o in offsets)
        if proof > _PROOF:
            early = (first + last) // 2 + offset < size
            distance = count(offset if early else size - offset, "segment")
            cause = (
                f"From about line {lines[first]} to {lines[last - 1]}, translations come "
                f"{distance} {'early' if early else 'late'}."
            )
            cure = "Look there for segments that were added, lost or moved."
            yield Finding("shifted", cause, cure, first)
        elif self._is_shuffled(lengths, marks, start, end):
            cause = (
                f"From about line {lines[start]} to {lines[end - 1]}, translations are not in the "
                f"order of their sources{_sorting(translations[start:end])}."
            )
            yield Finding("wrong-order", cause, "Restore the order of the source.", start)

    def _is_shuffled(
        self, lengths: Floats, marks: list[tuple[int, int]], start: int, end: int
    ) -> bool:
        """Tell whether the stretch has its sources' lengths or marks, but on other lines."""
        moved = [at != source for at, source in marks if start <= at < end]
        if sum(moved) >= 10 and np.mean(moved) > 0.8 and len(marks) > len(self._rare_marks) / 3:
            return True
        ours, theirs = lengths[start:end], self._lengths[start:end]
        in_place, at_best = np.abs(ours - theirs), np.abs(np.sort(ours) - np.sort(theirs))
        if end - start < _FEWEST_SHUFFLED or in_place.mean() <= 2.5 * at_best.mean():
            return False
        # From one segment to the next, since a whole domain may be long or short.
        ours, theirs = np.diff(ours), np.diff(theirs)
        return bool(ours @ theirs < _UNRELATED * np.sqrt((ours @ ours) * (theirs @ theirs)))

    @cached_property
    def _rare_marks(self) -> dict[str, int]:
        """The marks that only one source has, each with its position."""
        return _unique_marks(self._sources)

    def _marks_in(self, translations: list[str]) -> list[tuple[int, int]]:
        """Pair the translations and sources that are alone in having some mark."""
        found, rare = _unique_marks(translations), self._rare_marks
        return sorted({(at, rare[mark]) for mark, at in found.items() if mark in rare})


def _unique_marks(texts: list[str]) -> dict[str, int]:
    places = defaultdict(set)
    for at, text in enumerate(texts):
        for mark in _MARK.findall(text):
            places[mark].add(at)
    return {mark: own.pop() for mark, own in places.items() if len(own) == 1}


def _log_lengths(texts: list[str]) -> Floats:
    return np.asarray(np.log(lengths_of(texts) + 5))


def _likeness(differences: Floats) -> Floats:
    return np.asarray(np.exp(-np.abs(differences) / _SPREAD))


def _best_stretch(gains: Floats) -> tuple[float, int, int]:
    """Find the stretch with the largest sum: that sum, its start and its end."""
    running = np.concatenate([[0], np.cumsum(gains)])
    end = int(np.argmax(running - np.minimum.accumulate(running)))
    start = int(np.argmin(running[: end + 1]))
    return float(running[end] - running[start]), start, end


def _sorting(texts: list[str]) -> str:
    keys: dict[str, Callable[[str], Any]] = {"alphabetically": str.casefold, "by length": len}
    for name, key in keys.items():
        rises = np.mean([key(a) < key(b) for a, b in pairwise(texts) if key(a) != key(b)] or [0.5])
        if abs(rises - 0.5) > 0.3:
            return f": they are sorted {name}"
    return ""
