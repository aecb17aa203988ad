"""Replacing the site's files, and no others."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

from mtrank.problems import MtrankError, Problem

# It lies in the site itself, so that old pages still go when results/ has been deleted.
MANIFEST = ".mtrank-files"
DRAFT = ".mtrank-draft"
# What each of our pages, and each file of the segment browser, holds.
_MARKS = {"*.html": b"Made with mtrank", "*.js": b'receive({"canary":'}


@contextmanager
def publishing(site: Path) -> Iterator[Path]:
    """Give an empty folder, whose files replace the site's if the block succeeds."""
    draft = site / DRAFT
    shutil.rmtree(draft, ignore_errors=True)  # a killed build leaves one
    draft.mkdir(parents=True)
    try:
        yield draft
        _move_in(draft, site)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def published_files(site: Path) -> set[str]:
    manifest = site / MANIFEST
    return set(manifest.read_text("utf-8", "ignore").splitlines()) if manifest.exists() else set()


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _move_in(draft: Path, site: Path) -> None:
    """Replace the site's files, once all that could fail for want of room or access has passed."""
    names = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
    manifest, previous = site / MANIFEST, published_files(site)
    _refuse_strays(site, names | previous)
    for target in (site / name for name in names):
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(target))
        if not os.access(target.parent, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target.parent))
    during, after = draft / f"{MANIFEST}.during", draft / MANIFEST
    for path, listed in ((during, previous | names), (after, names)):
        write(path, "".join(f"{name}\n" for name in sorted(listed)))
    during.replace(manifest)
    for name in names:
        (draft / name).replace(site / name)
    for name in previous - names:
        _remove(site / name, site)
    after.replace(manifest)


def _refuse_strays(site: Path, known: set[str]) -> None:
    """Refuse pages that the manifest lost, which could go on showing what is now withheld."""
    for folder, (pattern, mark) in product(("pairs", "systems", "segments"), _MARKS.items()):
        for path in sorted((site / folder).rglob(pattern)):
            is_unlisted = path.relative_to(site).as_posix() not in known and path.is_file()
            if is_unlisted and mark in path.read_bytes():
                cause = f"An earlier build made it, but {site / MANIFEST} does not list it."
                cure = f"Save any files of your own, delete {site}/, and run again."
                raise MtrankError(Problem("stray-page", cause, cure, path))


def _remove(path: Path, site: Path) -> None:
    if path.resolve().is_relative_to(site.resolve()) and path.is_file():
        path.unlink()
        with suppress(OSError):
            os.removedirs(path.parent)  # it stops at the first folder that is not empty
