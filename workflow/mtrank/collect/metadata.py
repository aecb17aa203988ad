"""data/systems.csv: what is known about each system."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from mtrank.collect.parameters import printed_parameters
from mtrank.files.tables import Row, is_summary, read_table
from mtrank.languages import find_pair, pair_key
from mtrank.model.plan import SystemInfo
from mtrank.problems import Problem, gather, suggest

COLUMNS = (
    "system",
    "pair",
    "display_name",
    "constrained",
    "track",
    "organizer",
    "params_b",
    "supported_pairs",
    "unsupported_pairs",
    "description",
    "team",
    "primary",
)
_KINDS = {"constrained": True, "unconstrained": False}


@dataclass
class Metadata:
    rows: dict[tuple[str, str], Row] = field(default_factory=dict)  # by system and pair

    def describe(
        self,
        pair: str,
        systems: list[str],
        references: Collection[str],
        baselines: Collection[str],
        problems: list[Problem],
    ) -> dict[str, SystemInfo]:
        """Describe a pair's systems, and warn of those whose track is unknown among known ones."""
        found = {system: self._info(system, pair) for system in systems}
        has_kinds = any(info.constrained is not None for info in found.values())
        has_tracks = any(info.track for info in found.values())
        stated = {system: self._cells(system, pair).get("primary") for system in systems}
        # Where a team has named its primary run, its other runs need not be marked.
        chosen = {
            i.team for system, i in found.items() if i.team and i.is_primary and stated[system]
        }
        for system, info in found.items():
            is_unknown = info.constrained is None if has_kinds else has_tracks and not info.track
            found[system] = replace(
                info,
                is_reference=system in references,
                is_primary=info.is_primary and bool(stated[system] or info.team not in chosen),
                organizer=info.organizer or system in baselines,
                is_track_unknown=is_unknown and system not in references,
            )
            if found[system].is_track_unknown:
                cause = f"systems.csv gives no track for '{system}', so it is shown as unknown."
                problems.append(
                    Problem("unknown-track", cause, "", None, None, pair, system, "warning")
                )
        return found

    def _info(self, system: str, pair: str) -> SystemInfo:
        return _describe(Row(Path(), 0, self._cells(system, pair) | {"system": system}), pair)

    def _cells(self, system: str, pair: str) -> dict[str, str]:
        """Give the system's own row, overlaid with the filled cells of its row for this pair."""
        layers = (
            self.rows[key] for key in ((system, ""), (system, pair_key(pair))) if key in self.rows
        )
        return {name: cell for row in layers for name, cell in row.cells.items() if cell}

    def display_names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for (system, _), row in self.rows.items():
            if row["display_name"]:
                names.setdefault(system, []).append(row["display_name"])
        return names

    def check_teams(self, systems: Collection[str]) -> list[Problem]:
        """Refuse a team that could be taken for another one, or for a system outside it."""
        rows = [row for (system, _), row in self.rows.items() if row["team"] and system in systems]
        members, problems = {(row["system"], row["team"]) for row in rows}, []
        spellings: dict[str, str] = {}
        for team, row in {row["team"]: row for row in rows}.items():
            if (other := spellings.setdefault(team.casefold(), team)) != team:
                cause = f"The teams '{other}' and '{team}' differ only in case."
                problems.append(row.fault("team-name", cause, "Spell one team in one way."))
            if team in systems and (team, team) not in members:
                cause = f"'{team}' is a team, and also a system that is not in it."
                cure = "Put the system in that team, or rename one of the two."
                problems.append(row.fault("team-name", cause, cure))
        return problems

    def check_names(self, systems: Collection[str], pairs: Collection[str]) -> list[Problem]:
        problems = []
        for (system, _), row in self.rows.items():
            if system not in systems and not is_summary(system):
                cure = suggest(system, systems, "The name must be that of the system's file.")
                fault = row.fault("unknown-system", f"No system is named '{system}'.", cure)
                problems.append(replace(fault, system=system))
            if (pair := row["pair"]) and find_pair(pair, pairs) not in pairs:
                cause = f"The task has no pair '{pair}'."
                problems.append(row.fault("unknown-pair", cause, suggest(pair, pairs)))
        return [problem.as_warning() for problem in problems]


def read_metadata(path: Path, metadata: Metadata, problems: list[Problem]) -> None:
    header, rows = read_table(path, ["system"], problems)
    columns = {name: re.sub(r"[\s-]+", "_", name) for name in header.cells}
    for name in columns.values():
        if name not in COLUMNS:
            cure = suggest(name, COLUMNS, f"The columns are {', '.join(COLUMNS)}.")
            fault = header.fault("unknown-column", f"The column '{name}' is not used.", cure)
            problems.append(fault.as_warning())
    for written in rows:
        row = replace(written, cells={name: written[old] for old, name in columns.items()})
        key = (row["system"], pair_key(row["pair"]))
        if key in metadata.rows and metadata.rows[key].file != path:  # a set's own file
            filled = {name: cell for name, cell in row.cells.items() if cell}
            row = replace(row, cells=metadata.rows[key].cells | filled)
        elif key in metadata.rows:
            cause = f"'{row['system']}' is already on line {metadata.rows[key].line}."
            problems.append(row.fault("repeated-system", cause, "Keep one of the two rows."))
            continue
        # A row of totals has counts in the place of booleans.
        with gather([] if is_summary(row["system"]) else problems, system=row["system"]):
            _describe(row, "")
            is_count = row.is_blank("params_b") or printed_parameters(row["params_b"]) is not None
            if not is_count:
                cause = f"The parameter count '{row['params_b']}' is shown as unknown."
                fault = row.fault("bad-parameters", cause, "Write it like 7, 7B or 630M.")
                problems.append(replace(fault, system=row["system"]).as_warning())
            metadata.rows[key] = row


def _describe(row: Row, pair: str) -> SystemInfo:
    supported = pair_key(pair) in _pairs(row, "supported_pairs")
    known = supported or pair_key(pair) in _pairs(row, "unsupported_pairs")
    stated = row.boolean("constrained")
    return SystemInfo(
        display_name=row["display_name"] or row["system"],
        constrained=_KINDS.get(row["track"].casefold()) if stated is None else stated,
        track=row["track"],
        organizer=bool(row.boolean("organizer")),
        supported=supported if known else None,
        params_b=printed_parameters(row["params_b"]) or "",
        description=row["description"],
        team=row["team"],
        is_primary=row.boolean("primary") is not False,
    )


def _pairs(row: Row, column: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", pair_key(row[column]))
