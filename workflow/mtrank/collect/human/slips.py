"""Catching the slips by which a table that people filled in would give a wrong order."""

from collections import Counter, defaultdict
from itertools import combinations, permutations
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
    if not scale:
        fixed = [j for j in judgments if j.protocol == "ESA" and not j.campaign]  # no own sliders
        refuse_scores_off_scale(fixed, (0, 100))
        _refuse_two_scales(judgments)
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


def _refuse_two_scales(judgments: list[Judgment]) -> None:
    by_file = defaultdict(list)
    for judgment in judgments:
        if judgment.score is not None and judgment.protocol != "MQM":
            by_file[judgment.file].append(abs(judgment.score))
    full = [
        (file, max(own), np.median(own)) for file, own in by_file.items() if len(own) >= _ENOUGH
    ]
    for (small, top, _), (large, other_top, usual) in permutations(full, 2):
        if 0 < 5 * top < usual:
            cause = f"Its scores reach {top:g}, and those of {large} {other_top:g}."
            cure = "Put both on one scale or, if they are, state it: 'human: {scale: [LOW, HIGH]}'."
            raise MtrankError(Problem("off-scale", cause, cure, small))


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
    by_cell: dict[tuple[str, int], dict[tuple[Path, str], Judgment]] = defaultdict(dict)
    for judgment, position in located:
        if not (judgment.time or judgment.campaign):
            by_cell[judgment.system, position][judgment.file, judgment.annotator] = judgment
    twins: dict[tuple[Path, Path], list[tuple[Judgment, Judgment]]] = defaultdict(list)
    for by_file in by_cell.values():
        for one, other in combinations(by_file.values(), 2):
            if one.file != other.file and len({one.annotator, other.annotator} - {""}) < 2:
                twins[one.file, other.file].append((one, other))
    for files, shared in twins.items():
        alike = [one for one, other in shared if _work(one) == _work(other)]
        is_revised = any(
            one.annotator and other.annotator and one.score != other.score
            for one, other in shared
            if None not in (one.score, other.score)
        )
        if is_revised or len(alike) >= max(3, _ALIKE * len(shared)) or _copies_a_system(shared):
            cause = f"It repeats {len(shared):,} judgments of {files[0]}, {len(alike):,} exactly."
            cure = "Keep one version. If two people made them, name each in a column 'annotator'."
            raise MtrankError(Problem("repeated-file", cause, cure, files[1]))


def _work(judgment: Judgment) -> tuple[float | None, str | None]:
    return judgment.score, judgment.post_edit


def _copies_a_system(shared: list[tuple[Judgment, Judgment]]) -> bool:
    """Tell whether all of one system's varied scores are equal, as in a corrected copy."""
    sizes, differing = Counter(one.system for one, _ in shared), set()
    values = defaultdict(set)
    for one, other in shared:
        values[one.system].add(_work(one))
        differing |= {one.system} if _work(one) != _work(other) else set()
    return any(sizes[s] >= 2 * _ENOUGH and len(values[s]) > 3 for s in sizes.keys() - differing)


def refuse_errors_alone(located: Located) -> None:
    """Refuse MQM's errors alone, among which a flawless translation looks like an unrated one."""
    ratings = [(j, position) for j, position in located if j.protocol == "MQM"]
    by_file = defaultdict(list)
    for rating in ratings:
        by_file[rating[0].file].append(rating)
    for own in (ratings, *by_file.values()):
        rated = defaultdict(set)
        for judgment, position in own:
            rated[judgment.system].add(position)
        if len({*map(frozenset, rated.values())}) > 1 and not any(j.is_flawless for j, _ in own):
            cause = "It has no 'No-error' row, and the systems have rows for different segments."
            cure = "Add a row with the severity No-error for each rated translation that has none."
            raise MtrankError(Problem("no-flawless-rows", cause, cure, own[0][0].file))


def refuse_unnamed_annotators(judgments: list[Judgment]) -> None:
    if unnamed := next((j for j in judgments if j.score is not None and not j.annotator), None):
        cause = "'standardize' goes by annotator, and this judgment names none."
        raise unnamed.fault("no-annotator", cause, "Add the column 'annotator'.")


def settle_blank_post_edits(located: Located, texts: dict[str, list[str]], human: Human) -> Located:
    """Take a blank post-edit for an unchanged translation, or for none, as the task says."""

    def translation(judgment: Judgment, position: int) -> str | None:
        return (
            texts[judgment.system][position] if judgment.system in texts else judgment.translation
        )

    edited = {at for j, at in located if j.post_edit}
    # Whoever copies an unchanged translation leaves blank only the few that are not yet done.
    copies = Counter(
        j.file for j, at in located if j.post_edit and j.post_edit == translation(j, at)
    )
    blanks = Counter(j.file for j, at in located if j.post_edit == "" and at in edited)
    for judgment, position in located:
        if judgment.post_edit == "":
            is_unclear = position in edited and blanks[judgment.file] > copies[judgment.file]
            if is_unclear and not human.blank_post_edits:
                cause = "The post-edit is blank: did nothing need mending, or is it not yet done?"
                cure = "Say which: 'human: {blank_post_edits: …}', with unchanged or skip."
                raise judgment.fault("blank-post-edit", cause, cure)
            is_unchanged = human.blank_post_edits == "unchanged"
            judgment.post_edit = translation(judgment, position) if is_unchanged else None
    return [(j, at) for j, at in located if j.score is not None or j.post_edit is not None]
