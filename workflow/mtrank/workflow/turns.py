"""One run at a time in a task folder."""

import sys
from contextlib import AbstractContextManager, ExitStack
from functools import cache, partial
from pathlib import Path

from mtrank.files import layout
from mtrank.files.locks import locked


@cache  # keeps the lock until the process ends, which must not wait for itself
def wait_for_turn(task: Path) -> ExitStack:
    held = ExitStack()
    held.enter_context(hold(task / layout.RUN_LOCK, "another run in this folder"))
    for path in layout.files_under(task / layout.JOB_LOCKS):
        with hold(path, "a job that a killed run left behind"):
            pass
    return held


def hold(lock: Path, awaited: str) -> AbstractContextManager[None]:
    return locked(lock, partial(print, f"Waiting for {awaited}.", file=sys.stderr, flush=True))
