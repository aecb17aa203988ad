"""One run at a time in a task folder. The locks end with their process, however it ends."""

import fcntl
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_RUN, _JOBS = Path(".snakemake/mtrank-run.lock"), Path(".snakemake/mtrank-jobs.lock")


@cache  # a process that loads the Snakefile twice must not wait for itself
def hold_as_run(task: Path) -> None:
    _hold(task / _RUN, fcntl.LOCK_EX, "another run in this folder")
    os.close(_hold(task / _JOBS, fcntl.LOCK_EX, "the jobs that a killed run left behind"))


def hold_as_job() -> None:
    _hold(_JOBS, fcntl.LOCK_SH, "a run to start")


def _hold(path: Path, mode: int, awaited: str) -> int:
    path.parent.mkdir(exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    # Some cluster filesystems have no locks at all, and the workflow must still run there.
    with suppress(OSError):
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for {awaited}.", file=sys.stderr, flush=True)
            fcntl.flock(descriptor, mode)
    return descriptor
