"""What is wrong with a user's input, where, and how to cure it."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

REPEATS_SHOWN = 10
# Warnings that question a team's conduct. They are for the organizer, and stay out of the site.
SUSPICIONS = frozenset({"duplicate", "near-reference"})


@dataclass(frozen=True)
class Problem:
    """A finding. Its words can reach the public site, so they never quote test-set text."""

    code: str
    cause: str
    cure: str = ""
    file: Path | None = None
    line: int | None = None
    pair: str = ""
    system: str = ""
    severity: Literal["error", "warning"] = "error"
    test_set: str = ""
    segment: int | None = None  # the first one that shows it, by its position in the board

    @property
    def board(self) -> str:
        """The id of the board that it concerns, or of the set alone."""
        return ".".join(filter(None, [self.test_set, self.pair]))

    @property
    def message(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return " ".join(filter(None, [f"{place}:" if place else "", self.cause, self.cure]))

    def as_warning(self) -> "Problem":
        return replace(self, severity="warning")


class MtrankError(Exception):
    """Bad input. `problems` holds every finding, and `str()` gives the report."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return format_report(self.problems)


@dataclass(slots=True)
class gather:  # noqa: N801
    """Adds a block's failure to `problems` and goes on, so that one run reports every fault."""

    problems: list[Problem]
    pair: str = ""
    system: str = ""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, MtrankError):
            self.problems += [
                replace(found, pair=found.pair or self.pair, system=found.system or self.system)
                for found in error.problems
            ]
        return isinstance(error, MtrankError)


@contextmanager
def explaining_os_errors() -> Iterator[None]:
    """Turn a full disk or a missing permission into a message, with no traceback."""
    try:
        yield
    except OSError as error:
        file = Path(error.filename) if isinstance(error.filename, str) else None
        raise MtrankError(Problem("system", f"{error.strerror or error}.", file=file)) from error


def require(condition: object, cause: str) -> None:
    """Raise if a function or a command was called in a way that cannot work."""
    if not condition:
        raise MtrankError(Problem("usage", cause))


def stop_on_errors(problems: Sequence[Problem]) -> None:
    if any(problem.severity == "error" for problem in problems):
        raise MtrankError(*problems)


def format_report(problems: Iterable[Problem]) -> str:
    """Give one line per problem, with errors last, where the eye lands."""
    lines = []
    seen: Counter[tuple[str, str, Path | None]] = Counter()
    for problem in sorted(problems, key=lambda problem: problem.severity == "error"):
        kind = (problem.severity, problem.code, problem.file)
        seen[kind] += 1
        if seen[kind] <= REPEATS_SHOWN:
            pair = f" [{problem.board}]" if problem.board else ""
            lines.append(printable(f"{problem.severity}{pair}: {problem.message}"))
    for (severity, code, file), times in seen.items():
        if times > REPEATS_SHOWN:
            more = count(times - REPEATS_SHOWN, f"more {code} {severity}")
            lines.append(printable(f"... and {more}" + (f" in {file}" if file else "")))
    return "\n".join(lines)


def print_report(problems: Sequence[Problem]) -> None:
    if problems:
        print(format_report(problems), file=sys.stderr)


def printable(text: str) -> str:
    """Spell out control characters, so that a submitted name cannot drive the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), folded, n=1)
    return f"Did you mean '{folded[nearest[0]]}'?" if nearest else otherwise


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], shown: int = 4) -> str:
    rest = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
