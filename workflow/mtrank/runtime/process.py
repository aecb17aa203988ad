"""Setting up a process that runs nothing but mtrank."""

import atexit
import gc
import io
import sys
from contextlib import suppress
from typing import Any


def set_up_process() -> None:
    # mtrank builds millions of containers, and hardly a cycle.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # or Python would go through them all once more as it ends
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) and stream is getattr(sys, f"__{name}__"):
            pipe = _Pipe(stream.fileno(), "w", closefd=False)
            text = io.TextIOWrapper(pipe, stream.encoding, stream.errors, write_through=True)
            setattr(sys, name, text)


class _Pipe(io.FileIO):
    """An output whose reader, such as `head`, may leave. The work goes on without it."""

    def write(self, content: Any) -> int:
        rest = memoryview(content)
        with suppress(BrokenPipeError):
            while rest:
                rest = rest[super().write(rest) or 0 :]
        return len(content)
