"""Users' text files. One whose name ends in .gz is unpacked as it is read."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from mtrank.files import limits
from mtrank.problems import MtrankError, Problem

STANDARD_INPUT = Path("-")
ARCHIVE_CURE = "Unpack it, with 'mtrank add' or by hand. A single gzipped file must end in .gz."
# How zip, gzip, xz, bzip2, 7z, rar, zstd and tar begin.
_ARCHIVE = re.compile(
    rb"PK\x03\x04|\x1f\x8b|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd|.{257}ustar[\0 ]",
    re.DOTALL,
)


def read_text(path: Path) -> str:
    content = bytearray()
    with _opened(path, limits.FILE_BYTES) as file:
        while chunk := file.read(limits.MEGABYTE):
            content += chunk
            if len(content) > limits.FILE_BYTES:
                raise _too_large(path, limits.FILE_BYTES)
    if content.count(b"\n") > limits.LINES:
        raise _too_many_lines(path)
    return _decode(content, path, 1)


def read_lines(path: Path) -> list[str]:
    """Read the lines, which only LF and CRLF end: a lone CR, U+0085 or U+2028 is text."""
    lines = read_text(path).replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def stream_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, with their numbers, from a file too large to hold."""
    number = size = 0
    with _opened(path, limits.JSON_LINES_BYTES) as file:
        while line := file.readline(limits.JSON_LINE_BYTES + 1):
            number, size = number + 1, size + len(line)
            if len(line) > limits.JSON_LINE_BYTES:
                what = f"The line is longer than {limits.JSON_LINE_BYTES // limits.MEGABYTE} MB"
                raise limits.exceeded(what, "Write one document a line.", path, number)
            if size > limits.JSON_LINES_BYTES:
                raise _too_large(path, limits.JSON_LINES_BYTES)
            if number > limits.LINES:
                raise _too_many_lines(path)
            if not line.isspace() and (text := _decode(line, path, number).strip()):
                yield number, text


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a crash leaves the old one or the new one, and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    draft.replace(path)


def without_trailing_blanks(segments: list[str], keep: int = 0) -> list[str]:
    end = len(segments)
    while end > keep and not segments[end - 1].strip():
        end -= 1
    return segments[:end]


def unpacked_name(name: str) -> str:
    return name[:-3] if name.lower().endswith(".gz") else name


@contextmanager
def _opened(path: Path, limit: int) -> Iterator[BufferedIOBase]:
    try:
        if path != STANDARD_INPUT and path.stat().st_size > limit:
            raise _too_large(path, limit)
        name = sys.stdin.fileno() if path == STANDARD_INPUT else path
        is_packed, is_own = path.suffix.lower() == ".gz", name is path
        with gzip.open(path) if is_packed else open(name, "rb", closefd=is_own) as file:
            if _ARCHIVE.match(file.peek(262)):
                cause = "This is an archive or a workbook, not a text file."
                raise MtrankError(Problem("archive", cause, ARCHIVE_CURE, path))
            yield file
    except (gzip.BadGzipFile, zlib.error, EOFError):
        cause, cure = "This is not a whole gzip file.", "Pack it again, or drop .gz from its name."
        raise MtrankError(Problem("bad-gzip", cause, cure, path)) from None
    except OSError as error:
        cause, cure = (
            f"The file cannot be read: {error.strerror}.",
            "Check its path and permissions.",
        )
        raise MtrankError(Problem("unreadable", cause, cure, path)) from None


def _decode(content: bytes | bytearray, path: Path, first_line: int) -> str:
    try:
        return content.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        problem = Problem("not-utf8", "The text is not UTF-8.", "Save it as UTF-8.", path, line)
        raise MtrankError(problem) from None


def _too_large(path: Path, limit: int) -> MtrankError:
    what = f"The file holds more than {limit // limits.MEGABYTE:,} MB of text"
    return limits.exceeded(what, "Leave out what is not needed, or split it.", path)


def _too_many_lines(path: Path) -> MtrankError:
    return limits.exceeded(f"The file has more than {limits.LINES:,} lines", "Split it.", path)
