"""What a team is told about the files that it sent."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from mtrank.problems import count, format_report, printable
from mtrank.tools.inbox.placement import Placement


def receipts(placements: list[Placement], is_dry_run: bool) -> Iterator[str]:
    """Give one for each team. A system that has no team is its own."""
    by_team = defaultdict(list)
    for each in placements:
        is_sent = each.entry.kind == "submission"
        by_team[each.entry.team or each.entry.sender or each.entry.system * is_sent].append(each)
    for team, own in by_team.items():
        title = "Dry run" if is_dry_run else "Receipt"
        heading = printable(f"{title}{f' for {team}' * bool(team)}, {own[0].entry.time}")
        yield "\n".join([heading, *(_item(each, is_dry_run) for each in own)])


def _item(placement: Placement, is_dry_run: bool) -> str:
    entry, arrival = placement.entry, placement.arrival
    verdict = {"refused": "Refused", "unchanged": "Already accepted"}.get(entry.outcome, "Accepted")
    verdict = (
        f"Would be {verdict.lower()}" if is_dry_run and entry.outcome != "unchanged" else verdict
    )
    lines = [f"{verdict}: {entry.file}"]
    if not arrival.faults:
        kind = "" if entry.kind == "submission" else f"the {entry.kind} "
        name = f"'{entry.system}' " if entry.system else ""
        where = ", ".join(".".join(filter(None, [entry.set, pair])) for pair in entry.pair.split())
        lines.append(
            f"  as {kind}{name}for {where or 'any pair'}, {count(placement.segments, 'segment')}"
        )
        lines += [f"  It replaces the earlier file, number {entry.replaces}."] * bool(
            entry.replaces
        )
        lines += [f"  {entry.note}"] * bool(entry.note)
    if entry.sha256:
        lines.append(f"  {'' if is_dry_run else f'number {entry.number}, '}SHA-256 {entry.sha256}")
    said = format_report(arrival.named(arrival.faults or placement.warnings, Path(entry.file)))
    return "\n".join([*map(printable, lines), *filter(None, [indent(said, "  ")])])
