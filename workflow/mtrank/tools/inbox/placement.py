"""What is to become of one arrival."""

import re
from dataclasses import dataclass, field

from mtrank.collect.arrivals import Arrival
from mtrank.files import layout
from mtrank.problems import MtrankError, Problem
from mtrank.tools.inbox.draft import Changes
from mtrank.tools.inbox.ledger import Entry

_UNSAFE = re.compile(r"^[-=+@]|[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass
class Placement:
    arrival: Arrival
    entry: Entry
    changes: Changes = field(default_factory=dict)
    segments: int = 0
    warnings: list[Problem] = field(default_factory=list)
    is_replacement: bool = False


def check_name(name: str, option: str) -> None:
    """Refuse a name that a spreadsheet would run or, for a system, that cannot name its file."""
    is_file = option == "system"
    if _UNSAFE.search(name) or (
        is_file
        and (re.search(r"[/\\]", name) or layout.is_litter(name) or len(name.encode()) > 200)
    ):
        cure = f"Give --{option} a name with no slash that starts with a letter or a digit."
        raise MtrankError(Problem("bad-name", f"'{name}' cannot be used as a name.", cure))
