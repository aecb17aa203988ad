"""The record of every file that came, and the folder in which each is kept."""

import csv
import re
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from mtrank.files import layout
from mtrank.files.cache import file_digest
from mtrank.files.textfiles import read_text, unpacked_name
from mtrank.files.tsv import as_text, table_bytes
from mtrank.problems import MtrankError, Problem
from mtrank.tools.inbox.draft import Draft, packing_of


@dataclass
class Entry:
    """A row of the ledger. Users keep that file: a column may be added, and none may change."""

    number: str = ""
    time: str = ""
    outcome: str = ""  # added, replaced, unchanged, refused, or found in data/ when it was replaced
    sender: str = ""
    team: str = ""
    set: str = ""
    pair: str = ""  # several are separated by spaces
    kind: str = ""
    system: str = ""  # or the reference's name
    file: str = ""
    sha256: str = ""  # of the file as it came
    field: str = ""
    placed: str = ""  # the SHA-256 of the file that it became in data/
    kept: str = ""
    replaces: str = ""
    note: str = ""

    def is_for_the_place_of(self, other: "Entry") -> bool:
        return (self.set, self.kind, self.system) == (other.set, other.kind, other.system) and (
            not {*self.pair.split()}.isdisjoint(other.pair.split()) or self.pair == other.pair
        )


_COLUMNS = [field.name for field in fields(Entry)]


def read_ledger() -> list[Entry]:
    if not layout.LEDGER.exists():
        return []
    lines = read_text(layout.LEDGER).splitlines(keepends=True)
    header, *rows = list(filter(any, csv.reader(lines, delimiter="\t"))) or [[]]
    if header != _COLUMNS or not all(r[0].isdecimal() and len(r) <= len(header) for r in rows):
        cure = "Put back the ledger as mtrank wrote it."
        raise MtrankError(Problem("bad-ledger", "Its columns have changed.", cure, layout.LEDGER))
    return [Entry(*(re.sub(r"^'(?=\s*[-=+@])", "", cell) for cell in row)) for row in rows]


class Ledger:
    def __init__(self, draft: Draft) -> None:
        self.entries, self._draft = read_ledger(), draft
        self._last = max((int(entry.number) for entry in self.entries), default=0)

    def record(self, entry: Entry, file: Path) -> None:
        """Number an entry, and keep its file, unless that is too large to have been read."""
        self._last += 1
        entry.number = str(self._last)
        if file.is_file():
            entry.sha256 = entry.sha256 or file_digest(file)
            if entry.outcome != "refused" or file.stat().st_size < 64 << 20:
                suffix = re.sub(r"[^\w.]", "", Path(unpacked_name(file.name)).suffix[:9])
                kept = layout.RECEIVED / "files" / f"{entry.sha256[:20]}{suffix}{packing_of(file)}"
                entry.kept = kept.as_posix()
                self._draft.changes |= {} if kept.exists() else {kept: file}
        self.entries.append(entry)

    def history_of(self, entry: Entry) -> list[Entry]:
        """List the files that have had this one's place."""
        taken = (own for own in self.entries if own.outcome not in ("refused", "unchanged"))
        return [own for own in taken if entry.is_for_the_place_of(own)]

    def close(self) -> None:
        rows = [[as_text(cell) for cell in astuple(entry)] for entry in self.entries]
        self._draft.changes[layout.LEDGER] = self._draft.staged(
            "ledger", table_bytes(_COLUMNS, rows)
        )
