"""TER's edit count: greedy block shifts, then insertions, deletions and substitutions.

The search has Tercom's limits and tie-breaks, as sacreBLEU has them, since they decide the count.
Its speed comes from keeping the cheapest costs both to and from each cell of the edit table: a
shift changes only some rows, so only those are computed again to judge it.

Row i of a table is for the first i words of the translation. It holds a band of reference
positions, from band[i, 0] up to band[i, 1].
"""

import math

import numpy as np

from mtrank.metrics.lexical.compiled import allocating_kernel
from mtrank.metrics.lexical.symbols import Hashes
from mtrank.model.arrays import Flags, Ints

LONGEST_SHIFT, FARTHEST_SHIFT, SHIFTS_TRIED, BEAM = 10, 50, 1000, 25
UNREACHABLE = 1 << 40


@allocating_kernel
def fewest_edits(symbols: Hashes, bounds: Ints, references: int, systems: int) -> Ints:
    """Count edits by segment and system. A segment has its references, then its systems."""
    width = references + systems
    edits = np.full(((len(bounds) - 1) // width, systems), UNREACHABLE)
    for segment in range(len(edits)):
        row = bounds[segment * width :]
        for system in range(systems):
            words = symbols[row[references + system] : row[references + system + 1]]
            for index in range(references):
                found = _edits(words.copy(), symbols[row[index] : row[index + 1]])
                edits[segment, system] = min(edits[segment, system], found)
    return edits


@allocating_kernel
def _edits(words: Hashes, reference: Hashes) -> int:
    if len(words) == 0 or len(reference) == 0:
        return len(words) + len(reference)
    band = _band(len(words), len(reference))
    shape = (len(words) + 1, np.max(band[:, 1] - band[:, 0]))
    ahead, behind = np.empty(shape, np.int64), np.empty(shape, np.int64)
    trial = np.empty(shape, np.int64)
    for position in range(band[0, 0], band[0, 1]):
        ahead[0, position - band[0, 0]] = position
    shifts = tried = first = 0
    while True:
        for row in range(first + 1, len(words) + 1):
            _fill_row(ahead, band, row, words[row - 1], reference)
        distance = _cost(ahead, band, len(words), len(reference))
        tried_before = tried
        aligned, wrong_word, wrong_reference = _align(ahead, band, words, reference)
        best = (0, 0, 0, 0)  # the gain, the length, and the negated start and target
        for start in range(len(words)):
            nearest = max(0, start - FARTHEST_SHIFT)
            for match in range(nearest, min(len(reference), start + FARTHEST_SHIFT + 1)):
                if words[start] != reference[match]:
                    continue
                helps_word = helps_reference = False
                for last in range(min(LONGEST_SHIFT, len(words) - start, len(reference) - match)):
                    if words[start + last] != reference[match + last]:
                        break
                    helps_word |= wrong_word[start + last]
                    helps_reference |= wrong_reference[match + last]
                    if not (helps_word and helps_reference) or 0 <= aligned[match] - start <= last:
                        continue
                    previous = -1
                    for position in range(match - 1, match + last + 1):
                        target = aligned[position] + 1 if position >= 0 else 0
                        if target != previous:
                            previous = target
                            if tried == tried_before:
                                _fill_backwards(behind, band, words, reference)
                            tried += 1
                            at, moved = _shifted(words, start, last + 1, target)
                            cost = _cost_with(moved, at, reference, band, ahead, behind, trial)
                            merit = (distance - cost, last + 1, -start, -target)
                            if merit > best:
                                best = merit
                    if tried >= SHIFTS_TRIED:
                        return shifts + distance
        if best[0] <= 0:
            return shifts + distance
        first, moved = _shifted(words, -best[2], best[1], -best[3])
        for index in range(len(moved)):
            words[first + index] = moved[index]
        shifts += 1


@allocating_kernel
def _band(words: int, reference: int) -> Ints:
    ratio = reference / words
    beam = math.ceil(ratio / 2 + BEAM) if ratio / 2 > BEAM else BEAM
    band = np.empty((words + 1, 2), np.int64)
    for row in range(1, words + 1):
        diagonal = math.floor(row * ratio)
        band[row, 0], band[row, 1] = max(0, diagonal - beam), min(reference + 1, diagonal + beam)
    band[words, 1] = reference + 1
    band[0, 0], band[0, 1] = max(0, band[1, 0] - 1), band[1, 1]
    return band


@allocating_kernel
def _cost(table: Ints, band: Ints, row: int, position: int) -> int:
    if band[row, 0] <= position < band[row, 1]:
        return int(table[row, position - band[row, 0]])
    return UNREACHABLE


@allocating_kernel
def _fill_row(table: Ints, band: Ints, row: int, word: np.uint64, reference: Hashes) -> None:
    low, one = np.uint64(band[row, 0]), np.uint64(1)
    shift = np.uint64(band[row, 0] - band[row - 1, 0])
    above_end = np.uint64(band[row - 1, 1] - band[row - 1, 0])
    here, before = np.uint64(row), np.uint64(row - 1)
    left, diagonal = UNREACHABLE, _cost(table, band, row - 1, band[row, 0] - 1)
    # Unsigned indices spare Numba's test for negative ones.
    for cell in range(np.uint64(band[row, 1] - band[row, 0])):
        above = table[before, cell + shift] if cell + shift < above_end else UNREACHABLE
        differs = word != reference[max(low + cell, one) - one]
        left = min(min(diagonal + differs, above + 1), left + 1)
        table[here, cell] = left
        diagonal = above


@allocating_kernel
def _fill_backwards(table: Ints, band: Ints, words: Hashes, reference: Hashes) -> None:
    for position in range(band[-1, 0], band[-1, 1]):
        table[-1, position - band[-1, 0]] = len(reference) - position
    for row in range(len(words) - 1, -1, -1):
        low, below_low, word = band[row, 0], band[row + 1, 0], words[row]
        right, diagonal = UNREACHABLE, _cost(table, band, row + 1, band[row, 1])
        for position in range(band[row, 1] - 1, low - 1, -1):
            below = table[row + 1, position - below_low] if position >= below_low else UNREACHABLE
            differs = word != reference[min(position, len(reference) - 1)]
            right = min(min(diagonal + differs, below + 1), right + 1)
            table[row, position - low] = right
            diagonal = below


@allocating_kernel
def _cost_with(
    moved: Hashes, first: int, reference: Hashes, band: Ints, ahead: Ints, behind: Ints, trial: Ints
) -> int:
    """Give the edit distance if the words from `first` on were `moved`."""
    for cell in range(ahead.shape[1]):
        trial[first, cell] = ahead[first, cell]
    for index in range(len(moved)):
        _fill_row(trial, band, first + index + 1, moved[index], reference)
    row, cost = first + len(moved), UNREACHABLE
    for cell in range(band[row, 1] - band[row, 0]):
        cost = min(cost, trial[row, cell] + behind[row, cell])
    return cost


@allocating_kernel
def _shifted(words: Hashes, start: int, length: int, target: int) -> tuple[int, Hashes]:
    """Move a block, and give where the words first change, and the changed stretch."""
    if target < start:
        first, pivot, end = target, start, start + length
    else:
        first, pivot = start, start + length
        end = target if target > pivot else min(target + length, len(words))
    moved = np.empty(end - first, np.uint64)
    for index in range(end - first):
        moved[index] = words[pivot + index - (end - first) * (pivot + index >= end)]
    return first, moved


@allocating_kernel
def _align(ahead: Ints, band: Ints, words: Hashes, reference: Hashes) -> tuple[Ints, Flags, Flags]:
    """Find for each reference word the last word up to it, and which words of either are wrong."""
    aligned = np.empty(len(reference), np.int64)
    wrong_word, wrong_reference = np.ones(len(words), np.bool_), np.ones(len(reference), np.bool_)
    row, position = len(words), len(reference)
    while position:
        cost, aligned[position - 1] = _cost(ahead, band, row, position), row - 1
        differs = words[row - 1] != reference[position - 1]
        if row and cost == _cost(ahead, band, row - 1, position - 1) + differs:
            row, position = row - 1, position - 1
            wrong_word[row] = wrong_reference[position] = differs
        elif row and cost == _cost(ahead, band, row - 1, position) + 1:
            row -= 1
        else:
            position -= 1
    return aligned, wrong_word, wrong_reference
