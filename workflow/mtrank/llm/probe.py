"""Trying a model on a few texts, before the others are paid for."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from mtrank.llm.dialogue import Dialogue, Reply, Request, Work
from mtrank.llm.estimates import Survey
from mtrank.llm.replies import Archive, Replies
from mtrank.problems import MtrankError, Problem

PROBE = 12  # dialogues
_CURES = {
    "cut off": "They were cut off: raise 'max_tokens', or lower 'reasoning_effort'.",
    "refused": "The model refused them: choose another model, or another 'prompt'.",
    "declined": "The server declined them or broke them off: look into its log, or choose another.",
    "complete": "They lack the form that was asked for: choose a more capable model.",
}


@dataclass(frozen=True)
class _Chosen:
    work: Work
    numbers: Collection[int]
    is_opening: bool = False  # each dialogue ends with its first reply

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[Any]]]]:
        counter = count()
        for group, dialogues in self.work:
            if own := [dialogue for dialogue in dialogues if next(counter) in self.numbers]:
                yield group, map(_opening, own) if self.is_opening else own


def _opening(dialogue: Dialogue[Any]) -> Dialogue[bool]:
    return (yield next(dialogue)).status == "complete"


def probe(
    archive: Archive,
    work: Work,
    needed: Survey,
    run: Callable[[Work], None],
    is_usable: Callable[[Any], bool],
) -> None:
    """Run a few of the open dialogues, and stop if most of them come to nothing."""
    chosen = _Chosen(work, sorted(random.Random(0).sample(needed.open, PROBE)))
    # Once most is done, what is still open may be just the texts that the server always declines.
    is_typical = 2 * len(needed.open) > needed.dialogues

    def failures(part: _Chosen, is_good: Callable[[Any], bool]) -> dict[int, str]:
        ends = zip(part.numbers, _endings(archive, part, is_good), strict=True)
        return {at: end for at, end in ends if end and (is_typical or end != "declined")}

    run(openings := replace(chosen, is_opening=True))
    # A repeat may have four times the limit, so one text has to show that repeats help.
    if 2 * len(failed := failures(openings, bool)) > PROBE:
        scout = replace(chosen, numbers=[min(failed)])
        try:
            run(scout)
        except MtrankError as error:
            if error.problems[0].code != "budget-spent":
                raise
            raise _unusable(archive, failed) from None
        if failures(scout, is_usable):
            raise _unusable(archive, failed)
    run(chosen)
    if 2 * len(failed := failures(chosen, is_usable)) > PROBE:
        raise _unusable(archive, failed)


def _endings(archive: Archive, work: Work, is_usable: Callable[[Any], bool]) -> Iterator[str]:
    """Say of each dialogue that has been run how its last reply failed, or "" if it is usable."""
    for group, dialogues in work:
        replies = Replies(archive, group)
        for dialogue in dialogues:
            heard: list[tuple[Request, Reply]] = []
            end = replies.replay(dialogue, None, lambda *exchange: heard.append(exchange))  # noqa: B023
            if isinstance(end, Request) or is_usable(end.outcome):
                yield ""
            else:
                request, reply = heard[-1]
                yield "declined" if replies.is_declined(request) else reply.status


def _unusable(archive: Archive, failed: dict[int, str]) -> MtrankError:
    cause = f"In a probe of {archive.endpoint.model}, {len(failed)} of {PROBE} texts got"
    cause += " no usable reply, so the others were not sent."
    [(usual, _)] = Counter(failed.values()).most_common(1)
    return MtrankError(Problem("unusable-replies", cause, _CURES[usual]))
