"""Taking arrivals into a task: each that is valid, in one change."""

import tempfile
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from mtrank.collect.arrivals import Arrival, Labelling, arriving
from mtrank.collect.candidate import read_candidates
from mtrank.collect.sets import files_by_set
from mtrank.config.task import Config
from mtrank.files import layout, transaction
from mtrank.files.cache import file_digest
from mtrank.problems import MtrankError, Problem, gather, require
from mtrank.runtime.progress import progress
from mtrank.tools.inbox.draft import Draft
from mtrank.tools.inbox.ledger import Entry, Ledger, read_ledger
from mtrank.tools.inbox.placement import Placement
from mtrank.tools.inbox.submissions import SubmissionDesk
from mtrank.tools.inbox.testsets import place_testset
from mtrank.tools.tasks import inside


@dataclass(frozen=True)
class Terms:
    time: datetime  # when the files came
    exception: str = ""  # why the deadline and the limit on runs do not hold
    is_dry_run: bool = False
    name: str = ""  # under which a kept file first came


def add(paths: list[Path], labelling: Labelling, task: Path, terms: Terms) -> list[Placement]:
    turn = nullcontext() if terms.is_dry_run else transaction.exclusively()
    with arriving(paths, labelling) as arrivals, inside(task) as config, turn:
        return _take(config, arrivals, terms)


def restore(number: str, task: Path, is_dry_run: bool) -> list[Placement]:
    """Add a kept file again, in the place that it had."""
    with inside(task):
        entry = next((entry for entry in read_ledger() if entry.number == number), None)
        require(entry and entry.kept, f"{layout.LEDGER} has no kept file with the number {number}.")
        assert entry
        if not Path(entry.kept).is_file() or file_digest(Path(entry.kept)) != entry.sha256:
            cause, cure = "The kept file is missing or altered.", "Get it from a backup."
            raise MtrankError(Problem("bad-ledger", cause, cure, Path(entry.kept)))
    require(entry.kind != "metadata", f"Copy {entry.kept} over {entry.file} yourself.")
    labels = {"as": entry.kind, "set": entry.set, "system": entry.system, "field": entry.field}
    labels |= {
        "from": entry.sender,
        "team": entry.team,
        "pair": entry.pair * (" " not in entry.pair),
    }
    labelling = Labelling({key: [value] for key, value in labels.items() if value})
    terms = Terms(datetime.now(UTC), f"restored from number {number}.", is_dry_run, entry.file)
    return add([task / entry.kept], labelling, task, terms)


def _take(config: Config, arrivals: list[Arrival], terms: Terms) -> list[Placement]:
    with tempfile.TemporaryDirectory(prefix="mtrank-") as scratch:
        draft = Draft(Path(scratch), files_by_set(layout.DATA, config, []))
        ledger = Ledger(draft)
        desk = SubmissionDesk(config, draft, ledger, terms.time, terms.exception)
        placements = [Placement(arrival, _entry(arrival, terms)) for arrival in arrivals]
        sent = [each for each in placements if each.entry.kind == "submission"]
        candidates = read_candidates([each.arrival for each in sent], Path(), config)
        places = [[(c.test_set, s.pair, s.system) for s in c.submissions] for c in candidates]
        claims = Counter(place for own in places for place in own)
        for each, candidate, own in zip(progress(sent, "Adding"), candidates, places, strict=True):
            each.entry.set, each.warnings = candidate.test_set or each.entry.set, candidate.warnings
            with gather(each.arrival.faults):
                if any(claims[place] > 1 for place in own):
                    raise _contested(own[0][2])
                if not each.arrival.faults:
                    desk.place(candidate, each)
            _settle(each, draft, ledger)
        others = [each for each in placements if each.entry.kind != "submission"]
        placed: list[Entry] = []
        for each in sorted(others, key=lambda each: each.entry.kind != "source"):
            with gather(each.arrival.faults):
                if not each.arrival.faults:
                    place_testset(config, draft, each)
                    if each.changes and any(map(each.entry.is_for_the_place_of, placed)):
                        raise _contested(each.entry.system or each.entry.kind)
                    placed.append(each.entry)
            _settle(each, draft, ledger)
        table = desk.table_changes()
        for path in filter(Path.exists, table):
            found = Entry(time=_now(), outcome="found", kind="metadata", file=path.as_posix())
            ledger.record(found, path)
        draft.changes |= table
        ledger.close()
        if not terms.is_dry_run:
            transaction.apply(draft.changes)
    return placements


def _entry(arrival: Arrival, terms: Terms) -> Entry:
    return Entry(
        time=terms.time.isoformat(timespec="seconds"),
        sender=arrival["from"],
        team=arrival["team"],
        set=arrival["set"],
        pair=arrival["pair"],
        kind=arrival["as"] or "submission",
        system=arrival["system"],
        file=terms.name or Path(arrival.path.absolute().name, arrival.inner).as_posix(),
        field=arrival["field"] * (arrival.file != arrival.original),
    )


def _contested(name: str) -> MtrankError:
    cause = f"Another of these files would take the same place, as '{name}'."
    return MtrankError(Problem("repeated-system", cause, "Tell them apart with --pattern."))


def _settle(placement: Placement, draft: Draft, ledger: Ledger) -> None:
    """Enter a placement in the ledger, after whatever it replaces, and in the draft."""
    entry, faults = placement.entry, placement.arrival.faults
    entry.sender = entry.sender or entry.team
    if faults:
        entry.outcome, entry.note = "refused", faults[0].cause
    elif not placement.changes:
        entry.outcome = "unchanged"
    else:
        entry.outcome = "replaced" if placement.is_replacement else "added"
        taken = ledger.history_of(entry)
        for path in placement.changes:
            if path.exists() and path not in draft.changes:
                # Data may have been put there, or edited, by hand.
                digest = file_digest(path)
                if not taken or digest not in (taken[-1].sha256, taken[-1].placed):
                    taken.append(_found(entry, path))
                    ledger.record(taken[-1], path)
        entry.replaces = taken[-1].number if taken and placement.is_replacement else ""
        draft.commit(entry.set, placement.changes)
    if new := next(filter(None, reversed(placement.changes.values())), None):
        entry.placed = "" if faults else file_digest(new)
    ledger.record(entry, placement.arrival.original)


def _found(successor: Entry, path: Path) -> Entry:
    blank = dict.fromkeys(["sender", "field", "note"], "")
    return replace(successor, time=_now(), outcome="found", file=path.as_posix(), **blank)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
