"""Where a submission goes, what it replaces, and whether the task's rules let it in."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from mtrank.collect.candidate import Candidate
from mtrank.collect.formats.wmtjsonl import pair_in_line
from mtrank.collect.formats.wmtxml import XmlFile
from mtrank.collect.metadata import Metadata, read_metadata
from mtrank.collect.names import Role, role_of
from mtrank.collect.texts import SUBMISSION_KINDS
from mtrank.config.task import Config
from mtrank.files import layout
from mtrank.files.tables import Row, with_cells
from mtrank.languages import find_pair, pair_key
from mtrank.problems import MtrankError, Problem, count, require, some, stop_on_errors
from mtrank.tools.inbox.draft import Changes, Draft, by_pair, folder_of, packing_of
from mtrank.tools.inbox.ledger import Ledger
from mtrank.tools.inbox.placement import Placement, check_name


class SubmissionDesk:
    def __init__(
        self, config: Config, draft: Draft, ledger: Ledger, time: datetime, exception: str
    ) -> None:
        self._ledger = ledger
        self._config, self._draft, self._time, self._exception = config, draft, time, exception
        files = dict.fromkeys(file for own in draft.sets.values() for file in own)
        tables = [(role, path) for role, path in files if role.kind == "metadata"]
        self._table = next((p for r, p in tables if not r.test_set), layout.DATA / "systems.csv")
        metadata, problems = Metadata(), list[Problem]()
        for _, path in tables:
            read_metadata(path, metadata, problems)
        stop_on_errors(problems)
        self._rows = {s: row.cells for (s, pair), row in metadata.rows.items() if not pair}
        self._new_cells: dict[str, dict[str, str]] = {}

    def team_of(self, system: str) -> str:
        return self._rows.get(system, {}).get("team", "")

    def place(self, candidate: Candidate, placement: Placement) -> None:
        arrival, entry, sent = candidate.arrival, placement.entry, candidate.submissions
        systems = sorted({submission.system for submission in sent})
        pairs = sorted({submission.pair for submission in sent})
        entry.system, entry.pair = ", ".join(systems), " ".join(pairs)
        placement.segments = sum(len(submission.translations) for submission in sent)
        teams = {self.team_of(system).casefold(): self.team_of(system) for system in self._rows}
        team = teams.get(arrival["team"].casefold(), arrival["team"])
        cells = {system: self._cells(system, team, arrival["primary"]) for system in systems}
        entry.team = team or self.team_of(systems[0])
        changes: Changes = {}
        for system in systems:
            changes |= self._without(entry.set, system, pairs, systems)
        placement.is_replacement = bool(changes)
        folder, name = (
            folder_of(entry.set),
            systems[0] if len(systems) == 1 else candidate.role.name,
        )
        check_name(name, "system")
        content = arrival.file
        if candidate.role.kind == "jsonl system":
            target = folder / f"systems/{name}.jsonl"
            others = changes.get(target, self._draft.content_of(target))
            lines = by_pair(others, pairs)[1] + by_pair(content, pairs)[0]
            # By pair, so that a file that comes again changes nothing.
            lines.sort(key=lambda line: pair_key(pair_in_line(line)))
            content = self._draft.staged(target.name, "".join(lines).encode())
        elif candidate.role.kind == "xml system":
            target = folder / f"systems/{pairs[0]}/{name}.xml{packing_of(content)}"
        else:
            target = folder / f"system-outputs/{pairs[0]}/{name}.txt{packing_of(content)}"
        role = role_of(target.relative_to(layout.DATA).as_posix())
        require(
            role and role.name == name, f"'{name}' cannot name a system. Give --system another."
        )
        placement.changes = self._draft.effective(changes | {target: content})
        if placement.changes and (breaches := self._breaches(placement, systems, pairs)):
            if not self._exception:
                raise MtrankError(*breaches)
            entry.note = f"{breaches[0].cause} Admitted as an exception: {self._exception}"
        mates = [s for s in self._rows if entry.team and self.team_of(s) == entry.team]
        if (mates := sorted({*mates} - {*systems})) and cells[systems[0]].get("primary") == "true":
            cause = f"In its pairs, {some(mates)} will have a place only if marked as primary."
            placement.warnings.append(Problem("primary", cause, severity="warning"))
        for system, own in cells.items():
            if own:
                self._rows[system] = self._rows.get(system, {}) | own
                self._new_cells[system] = self._new_cells.get(system, {}) | own

    def table_changes(self) -> Changes:
        """Give systems.csv with the teams and the primary runs that were named."""
        if not self._new_cells:
            return {}
        content = with_cells(self._table, "system", self._new_cells)
        plain = self._table.with_suffix("") if packing_of(self._table) else self._table
        return {self._table: None} | {plain: self._draft.staged(plain.name, content)}

    def _cells(self, system: str, team: str, primary: str) -> dict[str, str]:
        """Give what systems.csv does not say yet."""
        check_name(system, "system")
        check_name(team, "team")
        if team and self.team_of(system) not in ("", team):
            cause = f"The name '{system}' is taken by another team."
            raise MtrankError(Problem("taken-name", cause, "Give --system another."))
        is_primary = Row(Path("--primary"), 0, {"primary": primary}).boolean("primary")
        cells = {"team": team, "primary": "" if is_primary is None else str(is_primary).lower()}
        known = self._rows.get(system, {})
        return {
            column: cell for column, cell in cells.items() if cell and cell != known.get(column)
        }

    def _without(self, test_set: str, system: str, pairs: list[str], sent: list[str]) -> Changes:
        """Give the changes that take a system's translations for these pairs out of data/."""
        changes: Changes = {}
        for role, path in self._draft.sets.get(test_set, []):
            if role.kind not in SUBMISSION_KINDS:
                continue
            if role.name != system and role.name.casefold() == system.casefold():
                cause = f"'{system}' differs only in case from a system of the task."
                cure = f"Give --system '{role.name}', or another name."
                raise MtrankError(Problem("taken-name", cause, cure))
            if (role.name != system and role.kind != "xml system") or not (
                self._pairs_in(role, path, pairs)
            ):
                continue
            content = self._draft.content_of(path)
            assert content
            if role.kind == "xml system":
                held = _systems_in(content, role)
                if system not in held:
                    continue
                if held - {*sent}:
                    cause = f"{path} has '{system}' together with other systems."
                    raise MtrankError(
                        Problem("repeated-system", cause, "Take it out of that file.")
                    )
            rest = "".join(by_pair(content, pairs)[1]) if role.kind == "jsonl system" else ""
            plain = path.with_suffix("") if packing_of(path) else path
            changes |= {path: None} | (
                {plain: self._draft.staged(plain.name, rest.encode())} if rest else {}
            )
        return changes

    def _pairs_in(self, role: Role, path: Path, pairs: list[str]) -> bool:
        """Tell whether a file of data/ has translations for any of these pairs."""
        if role.pair:
            return find_pair(role.pair, pairs) in pairs
        content = self._draft.content_of(path)
        if role.kind == "jsonl system":
            return bool(by_pair(content, pairs)[0])
        with suppress(MtrankError):
            return bool(content and XmlFile.read(content, "", "hyp").fitting(pairs))
        return True  # a file that cannot be read is what its resubmission is for

    def _breaches(
        self, placement: Placement, systems: list[str], pairs: list[str]
    ) -> list[Problem]:
        entry, found = placement.entry, []
        config = self._config.of_set(entry.set)
        cure = "The organizers can make an exception, with --admit."
        for earlier in self._ledger.history_of(entry)[-1:]:
            then = datetime.fromisoformat(earlier.time)
            if earlier.outcome != "found" and self._time < then <= datetime.now(UTC):
                cause = f"It came before number {earlier.number}, which it would replace."
                found.append(Problem("superseded", cause, cure))
        for pair in pairs:
            deadline, most = config.limits_of(pair)
            if deadline and self._time > deadline:
                cause = f"It came after the deadline, {deadline.isoformat(timespec='minutes')}."
                found.append(Problem("late", cause, cure))
            if most and entry.team:
                runs = {
                    role.name
                    for role, path in self._draft.sets.get(entry.set, [])
                    if role.kind in SUBMISSION_KINDS and self.team_of(role.name) == entry.team
                    if role.name not in config.excluded_from(pair)
                    and self._pairs_in(role, path, [pair])
                }
                if len(runs | {*systems}) > most and not runs >= {*systems}:
                    cause = f"A team may have {count(most, 'run')} in {pair}, and this one has"
                    cause += f" {some(sorted(runs))}."
                    found.append(Problem("too-many-runs", cause, cure))
        return list(dict.fromkeys(found))


def _systems_in(file: Path, role: Role) -> set[str]:
    with suppress(MtrankError):
        documents = XmlFile.read(file, "", "hyp").documents
        if len(authors := {text.author for own in documents for text in own.tagged("hyp")}) > 1:
            return authors
    return {role.name}
