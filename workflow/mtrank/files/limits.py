"""How much input mtrank takes. docs/files.md states these limits."""

from pathlib import Path

from mtrank.problems import MtrankError, Problem

MEGABYTE = 1 << 20
FILE_BYTES = 256 * MEGABYTE
# JSON Lines are read a line at a time, and may carry reasoning traces beside the translations.
JSON_LINES_BYTES = 2048 * MEGABYTE
JSON_LINE_BYTES = 32 * MEGABYTE
BAD_JSON_LINES = 1_000
LINES = 5_000_000
SEGMENT_CHARACTERS = 100_000
REALIGNED_GROWTH = 5  # times its source, on top of the limit for one segment
NESTING = 200  # the JSON parser has this limit built in
XML_ELEMENTS = 2_000_000
SYSTEMS = 2_000
ARCHIVE_BYTES = 4096 * MEGABYTE
ARCHIVE_MEMBERS = 20_000
ARCHIVE_NESTING = 2


def exceeded(
    what: str, cure: str, file: Path | None = None, line: int | None = None
) -> MtrankError:
    return MtrankError(Problem("limit", f"{what}, which is mtrank's limit.", cure, file, line))


def bytes_for(name: str) -> int:
    return JSON_LINES_BYTES if ".jsonl" in name.lower() else FILE_BYTES


def check_segments(segments: list[str], file: Path, lines: list[int]) -> None:
    if max(map(len, segments), default=0) > SEGMENT_CHARACTERS:
        line = next(
            n for n, text in zip(lines, segments, strict=True) if len(text) > SEGMENT_CHARACTERS
        )
        what = f"A segment has more than {SEGMENT_CHARACTERS:,} characters"
        raise exceeded(what, "Look for runaway output or lost line breaks.", file, line)


def check_realigned(pieces: list[str], sources: list[str]) -> None:
    most = SEGMENT_CHARACTERS + REALIGNED_GROWTH * sum(map(len, sources))
    if sum(map(len, pieces)) + len(pieces) > most:
        what = f"A document to realign has more than {most:,} characters"
        raise exceeded(what, "Give it the segments of its source.")


def check_systems(number: int, file: Path | None = None) -> None:
    if number > SYSTEMS:
        raise exceeded(f"There are more than {SYSTEMS:,} systems", "Split the task.", file)
