"""Changes to a task's files that are planned, and not made yet."""

import filecmp
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from mtrank.collect.formats.wmtjsonl import pair_in_line
from mtrank.collect.names import Files, role_of
from mtrank.files import layout
from mtrank.files.textfiles import stream_lines
from mtrank.languages import find_pair
from mtrank.problems import MtrankError

Changes = dict[Path, Path | None]  # by target: the file that has its new content, or None


@dataclass
class Draft:
    scratch: Path
    sets: dict[str, Files]
    changes: Changes = field(default_factory=dict)

    def content_of(self, target: Path) -> Path | None:
        """Give the file that has what the target will hold."""
        return self.changes.get(target, target if target.exists() else None)

    def staged(self, name: str, content: bytes) -> Path:
        (path := Path(tempfile.mkdtemp(dir=self.scratch), name)).write_bytes(content)
        return path

    def effective(self, changes: Changes) -> Changes:
        """Drop what would change nothing."""

        def differs(old: Path | None, new: Path | None) -> bool:
            return not filecmp.cmp(old, new, shallow=False) if old and new else old != new

        return {to: new for to, new in changes.items() if differs(self.content_of(to), new)}

    def files_with(self, test_set: str, changes: Changes) -> Files:
        """List a set's files as they would be after some more changes."""
        kept = [file for file in self.sets.get(test_set, []) if file[1] not in changes]
        new = [to for to, content in changes.items() if content]
        roles = [role_of(to.relative_to(layout.DATA).as_posix()) for to in new]
        return kept + [(role, to) for role, to in zip(roles, new, strict=True) if role]

    def commit(self, test_set: str, changes: Changes) -> None:
        self.sets[test_set] = self.files_with(test_set, changes)
        self.changes |= changes


def folder_of(test_set: str) -> Path:
    return layout.DATA / "sets" / test_set if test_set else layout.DATA


def packing_of(file: Path) -> str:
    return ".gz" if file.suffix.lower() == ".gz" else ""


def by_pair(file: Path | None, pairs: list[str]) -> tuple[list[str], list[str]]:
    """Part WMT's JSON Lines into those of these pairs, and those of others.

    What names no pair or cannot be read counts with the first, so that a resubmission replaces it.
    """
    own, others = list[str](), list[str]()
    try:
        for _, line in stream_lines(file) if file else []:
            pair = find_pair(pair_in_line(line), pairs)
            (others if pair and pair not in pairs else own).append(f"{line}\n")
    except MtrankError:
        return [""], []
    return own, others
