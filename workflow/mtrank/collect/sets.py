"""Telling which test set each file of data/ belongs to."""

from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from mtrank.collect.names import SET_NAME, Files, Role, list_files
from mtrank.config.collect import IntakeSettings
from mtrank.files.tables import has_columns, read_table, table_text
from mtrank.languages import pair_key
from mtrank.problems import MtrankError, Problem, some, suggest


def files_by_set(root: Path, config: IntakeSettings, problems: list[Problem]) -> dict[str, Files]:
    """Give each set's files, the shared systems.csv first. A task without sets has one, ""."""
    files = list_files(root, problems)
    shared = [file for file in files if file[0].kind == "metadata" and not file[0].test_set]
    flat = _flat_sets(files, config)
    homes = {
        path: role.test_set or (role.collection if role.collection in flat else "")
        for role, path in files
    }
    has_sets, sets = any(homes.values()) or config.sets, defaultdict(list)
    for role, path in files:
        if (role, path) not in shared:
            for name in (has_sets and _named_in_rows(role, path, problems)) or [homes[path]]:
                sets[name].append((role, path))
    for name in sets:
        twins = [other for other in sets if other != name and other.casefold() == name.casefold()]
        if name and (twins or not SET_NAME.fullmatch(name)):
            cure = "Use letters, digits, - and _, and let names differ in more than case."
            problems.append(
                Problem("bad-set", f"'{name}' cannot name a set.", cure, sets[name][0][1])
            )
    # The config's order is the site's.
    order = sorted(sets, key=lambda name: ([*config.sets, name].index(name) if name else -1, name))
    return {name: shared + sets[name] for name in order} or {"": shared}


def choose_set(name: str | None, known: Collection[str]) -> str:
    """Give the set that an option names, or else the task's only one."""
    if name in known or (name is None and (len(known) == 1 or "" in known)):
        return name or min(known)
    cause = f"The task has no set '{name}'." if name else "The task has several test sets."
    cure = f"Add --set with one of {some(sorted(known), 12)}." if any(known) else "Leave out --set."
    raise MtrankError(Problem("unknown-set", cause, suggest(name or "", known, cure)))


def _flat_sets(files: Files, config: IntakeSettings) -> set[str]:
    """Take flat names' first parts for sets, if a pair has several or the config names one."""
    flat = [role for role, _ in files if role.collection and not role.test_set]
    scored = {role.collection for role in flat} - {*config.unscored.collections}
    scored -= set() if config.score_test_suites else {"testsuites"}
    sources = {
        (role.collection, pair_key(role.pair))
        for role in flat
        if role.kind in ("source", "reference") and role.collection in scored
        if role.collection not in config.of_pair(role.pair).unscored.collections
    }
    is_shared = max(Counter(pair for _, pair in sources).values(), default=0) > 1
    return scored if is_shared or scored & config.sets.keys() else set()


def _named_in_rows(role: Role, path: Path, problems: list[Problem]) -> list[str]:
    """List the sets in a table's column `set`, if it has one."""
    with suppress(MtrankError):  # the table's own reader reports its faults
        if role.kind.endswith("table") and has_columns(table_text(path), ["set", "system"]):
            names = {row["set"] for row in read_table(path, ["set", "system"], [])[1]}
            if "" in names and len(names) > 1:
                cause, cure = "Some rows have no 'set'.", "Fill it in every row, or in none."
                problems.append(Problem("bad-set", cause, cure, path))
            return sorted(names - {""})
    return []
