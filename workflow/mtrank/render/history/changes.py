"""How the ranking differs from a snapshot, and why, in words that may be published."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from mtrank.model.plan import Exclusion
from mtrank.model.snapshot import BoardRecord, OverallRecord, RunRecord, Snapshot, State
from mtrank.problems import count
from mtrank.render.anonymity import Disguise

_VERSION = re.compile(r"\|mtrank:[^|]*")


@dataclass(frozen=True)
class Move:
    name: str
    before: int
    after: int
    reason: str


@dataclass(frozen=True)
class Section:
    """The changes to one board, or to one overall ranking."""

    title: str
    board: str  # its id, if it still has a page
    causes: list[str]
    moves: list[Move]


@dataclass(frozen=True)
class Difference:
    label: str
    day: str
    note: str
    sections: list[Section]


class Comparison:
    def __init__(
        self, snapshot: Snapshot, now: State, disguise: Disguise, exclusions: list[Exclusion]
    ) -> None:
        """`exclusions` are the public ones."""
        self._snapshot, self._then, self._now = snapshot, snapshot.state, now
        self._disguise = disguise
        self._reasons = {(e.test_set, e.pair, e.system): e.reason for e in exclusions}

    def difference(self) -> Difference:
        then, now, conceal = self._then, self._now, self._disguise.conceal
        sections = [
            self._board(n, then.boards.get(n), now.boards.get(n)) for n in now.boards | then.boards
        ]
        sections[:0] = [
            self._overall(n, then.overall[n], now.overall[n])
            for n in now.overall
            if n in then.overall
        ]
        kept = [
            replace(own, causes=list(map(conceal, own.causes)))
            for own in sections
            if own.causes or own.moves
        ]
        day = self._snapshot.time.date().isoformat()
        return Difference(self._snapshot.label, day, conceal(self._snapshot.note), kept)

    def _name(self, system: str) -> str:
        if alias := self._disguise.aliases.get(system):
            earlier = self._then.aliases.get(system, alias)
            return alias if earlier == alias else f"{alias} (then {earlier})"
        if system not in self._now.systems | self._then.systems:  # a team
            return self._disguise.teams.get(system) or self._disguise.conceal(system)
        shown = self._now.display_names.get(system) or self._then.display_names.get(system, [])
        return self._disguise.conceal(shown[0] if len(shown) == 1 else system)

    def _board(self, name: str, old: BoardRecord | None, new: BoardRecord | None) -> Section:
        either = new or old
        assert either
        title = either.title + f" ({either.test_set})" * bool(either.test_set)
        if not (old and new):
            cause = "The pair was added." if new else "The pair is no longer ranked."
            return Section(title, name if new else "", [cause], [])
        general = [
            *_test_set(old, new),
            *_metrics(old, new),
            *_settings(old.settings, new.settings),
        ]
        # In the order of the public names, since that of the real ones would tell.
        both = sorted(old.runs.keys() & new.runs.keys(), key=self._name)
        own = {s: _own_change(old.runs[s], new.runs[s], bool(general)) for s in both}
        causes = [
            *(
                f"{self._name(s)} was added."
                for s in sorted(new.runs.keys() - old.runs.keys(), key=self._name)
            ),
            *(
                self._withdrawal(s, new)
                for s in sorted(old.runs.keys() - new.runs.keys(), key=self._name)
            ),
            *(f"{self._name(s)}: {words}." for s in both if (words := own[s])),
            *general,
        ]
        if any(not _is_same(old.runs[s].human_score, new.runs[s].human_score) for s in both):
            was_judged = any(run.human_score is not None for run in old.runs.values())
            causes.append(
                "People's scores changed." if was_judged else "People's scores were added."
            )
        if old.status != new.status:
            causes.append(
                "The result became final." if new.status == "final" else "The result was reopened."
            )
        for system in both:
            if {old.runs[system].humeval, new.runs[system].humeval} == {True, False}:
                when = "now" if new.runs[system].humeval else "no longer"
                causes.append(f"{self._name(system)} is {when} selected for judging by people.")

        def reason(system: str) -> str:
            is_rescored = _rescored(old.runs[system], new.runs[system])
            return own[system] or (
                "its scores changed with the above"
                if is_rescored
                else "its own scores are the same"
            )

        places = [{s: run.place for s, run in record.runs.items()} for record in (old, new)]
        judged = [{s: run.human_place for s, run in record.runs.items()} for record in (old, new)]
        moves = self._moves(places[0], places[1], reason)
        moves += self._moves(judged[0], judged[1], lambda _: "in the ranking by people")
        return Section(title, name, causes, moves)

    def _overall(self, name: str, old: OverallRecord, new: OverallRecord) -> Section:
        causes = list(_settings(old.settings, new.settings))
        for one, other, words in ((new, old, "now"), (old, new, "no longer")):
            names = sorted(map(self._name, one.places.keys() - other.places.keys()))
            causes += [f"{each} is {words} ranked overall." for each in names]
        moves = self._moves(old.places, new.places, lambda _: "by the mean over the pairs")
        return Section("Overall" + f" ({name})" * bool(name), "", causes, moves)

    def _withdrawal(self, system: str, board: BoardRecord) -> str:
        reason = self._reasons.get((board.test_set, board.pair, self._disguise.name(system)), "")
        return f"{self._name(system)} was withdrawn. {reason}".strip()

    def _moves(
        self,
        old: Mapping[str, int | None],
        new: Mapping[str, int | None],
        reason: Callable[[str], str],
    ) -> list[Move]:
        moves = [
            Move(self._name(system), before, after, reason(system))
            for system, after in new.items()
            if after and (before := old.get(system)) and before != after
        ]
        return sorted(moves, key=lambda move: (move.after, move.name))


def summary(difference: Difference, most: int = 4) -> list[str]:
    """Say it in a few lines."""
    if not difference.sections:
        return [f"Nothing has changed since {difference.label}."]
    boards = [own for own in difference.sections if not own.title.startswith("Overall")]
    causes = list(dict.fromkeys(c for own in boards or difference.sections for c in own.causes))
    moved = [own for own in difference.sections if own.moves]
    places = count(sum(len(own.moves) for own in moved), "place")
    rest = [f"... and {len(causes) - most} more"] * (len(causes) > most)
    effect = f"{places} moved, in {count(len(moved), 'ranking')}" if moved else "no place moved"
    return [f"Since {difference.label}, {effect}:", *(f"  {c}" for c in causes[:most] + rest)]


def _own_change(old: RunRecord, new: RunRecord, is_explained: bool) -> str:
    changes = [
        ("its file was replaced", old.text and new.text and old.text != new.text),
        ("it is now ranked", new.place and not old.place),
        ("it no longer has a place", old.place and not new.place),
        (f"its track is now {new.track}", old.track != new.track),
    ]
    if not changes[0][1] and not is_explained and _rescored(old, new):
        changes.append(("its scores changed", True))
    return ", and ".join(words for words, applies in changes if applies)


def _rescored(old: RunRecord, new: RunRecord) -> bool:
    return any(
        not _is_same(old.scores[n], new.scores[n]) for n in old.scores.keys() & new.scores.keys()
    )


def _is_same(old: float | None, new: float | None) -> bool:
    return old == new if old is None or new is None else math.isclose(old, new, abs_tol=1e-9)


def _test_set(old: BoardRecord, new: BoardRecord) -> Iterator[str]:
    if old.segments != new.segments:
        yield f"The test set has {count(new.segments, 'segment')} in place of {old.segments:,}."
        return
    if old.sources != new.sources:
        yield (
            "The source was corrected."
            if old.sources and new.sources
            else "The source was added or removed."
        )
    if old.references != new.references:
        surplus = len(new.references) - len(old.references)
        what = "added" if surplus > 0 else "removed" if surplus else "corrected"
        yield f"A reference was {what}."
    if old.documents != new.documents:
        yield "The documents or their domains changed."


def _metrics(old: BoardRecord, new: BoardRecord) -> Iterator[str]:
    if {*old.metrics} != {*new.metrics}:
        yield f"It is ranked by {', '.join(new.metrics)} in place of {', '.join(old.metrics)}."
    for name in sorted(new.signatures.keys() - old.signatures.keys() - {*new.metrics}):
        yield f"The metric {name} is now shown."
    for name in sorted(old.signatures.keys() - new.signatures.keys() - {*old.metrics}):
        yield f"The metric {name} is no longer shown."
    for name in sorted(old.signatures.keys() & new.signatures.keys()):
        before, after = (_VERSION.sub("", own.signatures[name]).split("|") for own in (old, new))
        if before != after:
            gone, come = (
                "|".join(part for part in one if part not in other) or "its default"
                for one, other in ((before, after), (after, before))
            )
            yield f"The metric {name} changed from {gone} to {come}."


def _settings(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for key, value in new.items():
        if old.get(key, value) != value:
            yield f"The setting {key} changed from {old[key] or 'none'} to {value or 'none'}."
