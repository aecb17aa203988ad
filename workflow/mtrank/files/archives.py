"""Unpacking zip and tar archives."""

import shutil
import tarfile
import zipfile
from lzma import LZMAError
from pathlib import Path

from mtrank.problems import MtrankError, Problem


def unpack(archive: Path, target: Path) -> None:
    """Write the archive's files into `target`: no links or devices, and nothing outside it."""
    try:
        if zipfile.is_zipfile(archive):
            return shutil.unpack_archive(archive, target, "zip")
        with tarfile.open(archive) as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                if not (target / member.name).resolve().is_relative_to(target.resolve()):
                    raise tarfile.TarError(f"'{member.name}' would lie outside its folder")
                (target / member.name).parent.mkdir(parents=True, exist_ok=True)
                tar.makefile(member, target / member.name)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, LZMAError) as error:
        cause = f"The archive cannot be unpacked: {str(error).splitlines()[0].rstrip(':')}."
        raise MtrankError(Problem("bad-archive", cause, "Fetch it again.", archive)) from None
