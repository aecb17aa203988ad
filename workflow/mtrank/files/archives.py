"""Unpacking zip and tar archives, within limits."""

import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from gzip import BadGzipFile
from lzma import LZMAError
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

from mtrank.files import limits
from mtrank.problems import MtrankError, Problem

SUFFIX = re.compile(r"\.(?:zip|tar|tgz|tbz2?|txz|tar\.(?:gz|bz2|xz))$", re.IGNORECASE)
# zipfile raises RuntimeError for a password, and its subclass for an unknown compression.
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, LZMAError, zlib.error, BadGzipFile)


@dataclass
class Room:
    """What may still be unpacked. An archive shares it with the archives inside it."""

    size: float
    members: float

    @classmethod
    def usual(cls) -> "Room":
        return cls(limits.ARCHIVE_BYTES, limits.ARCHIVE_MEMBERS)

    def take(self, member: "_Member", archive: Path) -> None:
        """Count a member before it is read. Neither library reads past the size that it states."""
        self.size, self.members = self.size - member.size, self.members - 1
        if member.size > (most := limits.bytes_for(member.name)):
            what = f"'{member.name}' unpacks to more than {most // limits.MEGABYTE:,} MB"
        elif self.size < 0:
            what = f"It unpacks to more than {limits.ARCHIVE_BYTES // limits.MEGABYTE:,} MB"
        elif self.members < 0:
            what = f"It has more than {limits.ARCHIVE_MEMBERS:,} members"
        else:
            return
        raise limits.exceeded(what, "Pack only the translations.", archive)


class _Member(NamedTuple):
    name: str
    size: int
    is_folder: bool
    open: Callable[[], IO[bytes] | None] | None  # None for a link or a device


def is_archive(path: Path) -> bool:
    """Go by the name, but look into a .tar file: that is also Rarámuri's code."""
    if path.suffix.lower() == ".tar":
        return path.is_file() and tarfile.is_tarfile(path)
    return bool(SUFFIX.search(path.name))


def unpack(archive: Path, target: Path, room: Room | None = None) -> list[str]:
    """Write the archive's files into `target`, and none outside it. Names the links left out."""
    links, written = [], set()
    try:
        for member in _members(archive):
            if room:
                room.take(member, archive)
            name = PurePosixPath(member.name.replace("\\", "/"))
            if ".." in name.parts or PureWindowsPath(name).anchor:
                raise tarfile.TarError(f"'{member.name}' would lie outside its folder")
            if member.open and not member.is_folder and (content := member.open()):
                if name in written:
                    raise tarfile.TarError(f"it has '{name}' twice")
                written.add(name)
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                with content, (target / name).open("wb") as file:
                    shutil.copyfileobj(content, file)
            elif not member.is_folder:
                links.append(str(name))
    except (*_DAMAGE, RuntimeError, UnicodeError) as error:
        reason = "it needs a password" if "password" in str(error) else str(error)
        cause = f"The archive cannot be unpacked: {reason.partition(chr(10))[0].rstrip(':')}."
        cure = "Fetch or pack it again."
        raise MtrankError(Problem("bad-archive", cause, cure, archive)) from None
    return links


def _members(archive: Path) -> Iterator[_Member]:
    # A tar that ends in a zip file would pass for one.
    if not tarfile.is_tarfile(archive) and zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as packed:
            for info in packed.infolist():
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                opener = None if is_link else partial(packed.open, info)
                yield _Member(info.filename, info.file_size, info.is_dir(), opener)
    elif tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for entry in tar:
                extract = partial(tar.extractfile, entry) if entry.isfile() else None
                yield _Member(entry.name, entry.size, entry.isdir(), extract)
    else:
        raise tarfile.TarError("it is no whole zip or tar file")
