"""What the benchmarks share: the public data, and timing."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import psutil

from mtrank.files.archives import unpack
from mtrank.files.textfiles import read_lines
from mtrank.model.corpus import Corpus

Result = TypeVar("Result")
_SCRATCH = tempfile.TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)


def public_data() -> Path:
    if not (folder := os.environ.get("MTRANK_TEST_DATA")):
        raise SystemExit("Set MTRANK_TEST_DATA to the folder of public WMT data.")
    return Path(folder).resolve()


@cache
def release(name: str) -> Path:
    unpack(public_data() / f"{name}.tar.xz", SCRATCH)
    return SCRATCH / name


def wmt24(pair: str) -> tuple[list[str], list[list[str]], dict[str, list[str]]]:
    """Sources, references and outputs, less the canary."""
    texts = release("wmt24-news-systems") / "txt"
    outputs = sorted(texts.glob(f"system-outputs/{pair}/*"))
    return (
        read_lines(texts / f"sources/{pair}.txt")[1:],
        [read_lines(path)[1:] for path in sorted(texts.glob(f"references/{pair}.*"))],
        {path.stem: read_lines(path)[1:] for path in outputs},
    )


def wmt24_sample(pair: str, every: int) -> Corpus:
    """Every Nth segment of all systems, with one reference."""
    sources, references, outputs = wmt24(pair)
    corpus = Corpus.loose(pair, sources, {"A": references[0]}, outputs)
    return corpus.select(range(0, corpus.segment_count, every))


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """The shortest time in seconds, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def call(*command: object) -> None:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(result.stderr)


def peak_memory(command: list[str], only: str = "") -> int:
    """Run it, and give the most megabytes that its processes (those that match `only`) held."""
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(
                peak, sum(p.memory_info().rss for p in family if only in " ".join(p.cmdline()))
            )
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return peak >> 20
