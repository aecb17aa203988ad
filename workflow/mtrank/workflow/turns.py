"""One run at a time in a task folder."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path

from mtrank.files import layout
from mtrank.files.locks import hold


@cache  # keeps the lock until the process ends, which must not wait for itself
def wait_for_turn(task: Path) -> ExitStack:
    held = ExitStack()
    held.enter_context(hold(task / layout.RUN_LOCK, "another run in this folder"))
    for path in layout.files_under(task / layout.JOB_LOCKS):
        with hold(path, "a job that a killed run left behind"):
            pass
    return held
