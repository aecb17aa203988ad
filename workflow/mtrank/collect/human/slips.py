"""Catching the slips by which a table that people filled in would give a wrong order."""

from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from mtrank.collect.human.judgment import Judgment
from mtrank.collect.human.locating import Located
from mtrank.config.human import Human
from mtrank.model.arrays import Floats
from mtrank.problems import MtrankError, Problem

_ENOUGH = 10  # scores, to tell a scale from
_ALIKE = 0.8  # the share of equal scores that two people do not reach


def refuse_scores_off_scale(judgments: list[Judgment], scale: tuple[float, float] | None) -> None:
    """Hold the scores to the stated scale or, in a plain table, to the one that most are on."""
    protocols = ("scores", "ESA", "DA") if scale else ("scores",)
    scored = [j for j in judgments if j.score is not None and j.protocol in protocols]
    values = np.array([judgment.score for judgment in scored], float)
    low, high = scale or _likely_scale(values)
    cause = f"outside the scale, {low:g} to {high:g}." if scale else "far from all the others."
    cure = "Correct it" + ("." if scale else ", or state the scale: 'human: {scale: [LOW, HIGH]}'.")
    if faults := [
        scored[at].fault("off-scale", f"The score {values[at]:g} is {cause}", cure).problems[0]
        for at in np.flatnonzero((values < low) | (values > high))
    ]:
        raise MtrankError(*faults)


def _likely_scale(values: Floats) -> tuple[float, float]:
    few, sizes = max(1, len(values) // 10), np.sort(np.abs(values[values != 0]))
    low, high = -np.inf, np.inf
    gaps = np.flatnonzero(sizes[1:] > 3 * sizes[:-1])
    if len(values) > 2 and (gaps := gaps[gaps >= len(sizes) - 1 - few]).size:
        high = max(3 * sizes[gaps[0]], 0 if len(values) >= _ENOUGH else 100)
        low = -high
    if len(values) >= _ENOUGH and np.median(values) > 0:
        if np.median(values) > 10 and (values > 100).sum() <= few:
            high = min(high, 100)
        if (values < 0).sum() <= len(values) // 20:
            low = 0
    return low, high


def refuse_copies(located: Located) -> None:
    """Refuse two files with the same work in them, where no time says which one counts."""
    by_cell: dict[tuple[str, int, str], dict[Path, Judgment]] = defaultdict(dict)
    for judgment, position in located:
        if not (judgment.time or judgment.campaign):
            by_cell[judgment.system, position, judgment.annotator][judgment.file] = judgment
    shared, alike, rivals = Counter[tuple[Path, Path]](), Counter[tuple[Path, Path]](), set()
    for by_file in by_cell.values():
        for one, other in combinations(by_file.values(), 2):
            shared[files := (one.file, other.file)] += 1
            alike[files] += (one.score, one.post_edit) == (other.score, other.post_edit)
            if one.annotator and one.score != other.score and None not in (one.score, other.score):
                rivals.add(files)
    for files, number in shared.items():
        if files in rivals or alike[files] >= max(3, _ALIKE * number):
            cause = (
                f"It repeats {number:,} judgments of {files[0]}, {alike[files]:,} of them exactly."
            )
            cure = "Keep one version. If two people made them, name each in a column 'annotator'."
            raise MtrankError(Problem("repeated-file", cause, cure, files[1]))


def settle_blank_post_edits(located: Located, texts: dict[str, list[str]], human: Human) -> Located:
    """Take a blank post-edit for an unchanged translation, or for none, as the task says."""

    def translation(judgment: Judgment, position: int) -> str | None:
        return (
            texts[judgment.system][position] if judgment.system in texts else judgment.translation
        )

    edited = {(j.file, at) for j, at in located if j.post_edit}
    # Whoever copies an unchanged translation leaves blank only what is not yet done.
    copying = {j.file for j, at in located if j.post_edit and j.post_edit == translation(j, at)}
    for judgment, position in located:
        if judgment.post_edit == "":
            is_unclear = (judgment.file, position) in edited and judgment.file not in copying
            if is_unclear and not human.blank_post_edits:
                cause = "The post-edit is blank: did nothing need mending, or is it not yet done?"
                cure = "Say which: 'human: {blank_post_edits: …}', with unchanged or skip."
                raise judgment.fault("blank-post-edit", cause, cure)
            is_unchanged = human.blank_post_edits == "unchanged"
            judgment.post_edit = translation(judgment, position) if is_unchanged else None
    return [(j, at) for j, at in located if j.score is not None or j.post_edit is not None]
