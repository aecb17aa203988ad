"""Locks between processes. A lock ends with its process, however that ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


def try_lock(path: Path, wait: bool = False) -> BaseFileLock | None:
    """Take the lock, or return None if another process holds it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.open("ab").close()
    # Some cluster filesystems have no locks. Work must go on there, and a marker file in their
    # place would outlive a killed process.
    lock = FileLock(path, fallback_to_soft=False)
    with suppress(OSError):
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            return None
    return lock


@contextmanager
def locked(path: Path, on_wait: Callable[[], object]) -> Iterator[None]:
    """Hold the lock for the block. `on_wait` is called if another process has it."""
    if not (lock := try_lock(path)):
        on_wait()
        lock = try_lock(path, wait=True)
    assert lock
    try:
        yield
    finally:
        lock.release()


def hold(lock: Path, awaited: str) -> AbstractContextManager[None]:
    return locked(lock, partial(print, f"Waiting for {awaited}.", file=sys.stderr, flush=True))
