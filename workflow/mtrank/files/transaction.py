"""Changing several files of a task at once: all of them, or none."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from mtrank.files import layout
from mtrank.files.locks import hold
from mtrank.files.textfiles import write_whole

_TARGETS = layout.UNDO / "targets.json"  # while it exists, the change is not complete


@contextmanager
def exclusively() -> Iterator[None]:
    """Wait for any change that is under way, and take back one that was killed."""
    with hold(layout.ADD_LOCK, "files that are being added"):
        _undo()
        yield


def settle() -> None:
    """Make sure that no half of a change is read."""
    if layout.UNDO.exists():
        with exclusively():
            pass


def apply(changes: Mapping[Path, Path | None]) -> None:
    """Give each target the content of its file, or delete it for None."""
    try:
        layout.UNDO.mkdir()
        for number, target in enumerate(changes):
            if os.path.lexists(target):
                shutil.copy2(target, layout.UNDO / str(number), follow_symlinks=False)
        write_whole(_TARGETS, json.dumps(list(map(str, changes))).encode())
        for target, content in changes.items():
            if content:
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(content, _draft(target))
        for target, content in changes.items():
            _draft(target).replace(target) if content else target.unlink(missing_ok=True)
        _TARGETS.unlink()
    finally:
        _undo()


def _undo() -> None:
    targets = json.loads(_TARGETS.read_bytes()) if _TARGETS.exists() else []
    for number, target in enumerate(map(Path, targets)):
        _draft(target).unlink(missing_ok=True)
        if os.path.lexists(old := layout.UNDO / str(number)):
            shutil.copy2(old, _draft(target), follow_symlinks=False)
            _draft(target).replace(target)
        else:
            target.unlink(missing_ok=True)
            for folder in target.parents:
                with suppress(OSError):
                    if folder != layout.DATA:
                        folder.rmdir()
    _TARGETS.unlink(missing_ok=True)
    shutil.rmtree(layout.UNDO, ignore_errors=True)


def _draft(target: Path) -> Path:
    return target.with_name(f".{target.name}.new")
