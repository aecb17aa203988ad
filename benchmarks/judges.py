"""A judge's request rate and memory, through `mtrank run`, against a server on loopback."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from common import SCRATCH, call, peak_memory

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from llm_server import Fault, Server
from support import Task

LATENCY_S, CONCURRENCY, LIMIT_PER_S = 0.5, 256, 100
SEGMENTS = 2560
PAIRS = [
    f"en-{code}"
    for code in ("cs", "da", "de", "es", "et", "fi", "fr", "is", "it", "nl", "pl", "sv")
]


def bucket(per_second: float) -> Callable[[dict], object]:
    """A provider's limit, with a burst of one second's worth."""
    level, last = per_second, time.monotonic()

    def script(_: dict) -> object:
        nonlocal level, last
        now = time.monotonic()
        level, last = min(per_second, level + (now - last) * per_second), now
        if level < 1:
            return Fault(429, headers={"retry-after": "1"})
        level -= 1
        return "80"

    return script


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def run(title: str, pairs: int, ideal: float, script: Callable, **settings: object) -> None:
    task = Task(SCRATCH / title)
    text = "A paragraph of about the length that WMT25 has, with some words in it. " * 8
    for pair in PAIRS[:pairs]:
        task.write(f"sources/{pair}.txt", [f"{n} {text}" for n in range(SEGMENTS)])
        task.write(f"system-outputs/{pair}/S.txt", [f"{pair} {n} {text}" for n in range(SEGMENTS)])
    with Server() as server:
        server.latency, server.script = LATENCY_S, script
        judge = {"kind": "gemba-da", "model": "m", "base_url": server.url, **settings}
        task.configure(metrics=["j"], define={"j": judge | {"concurrency": CONCURRENCY}})
        start = cpu_seconds()
        peak = peak_memory(["mtrank", "run", str(task.root)], only="score/j")
        first = cpu_seconds()
        call("mtrank", "run", task.root, "--forceall")  # the same work, less the requests
        client_seconds = 2 * first - start - cpu_seconds()
    requests = pairs * SEGMENTS
    rate = requests / (server.times[-1] + LATENCY_S - server.times[0])
    print(
        f"{title}, {requests:,} requests: {rate:.0f}/s, {rate / ideal:.1%} of ideal, "
        f"{rate * LATENCY_S:.0f}x serial; {1 - requests / len(server.times):.2%} rejected; "
        f"{peak} MB; {1000 * client_seconds / requests:.2f} ms of CPU a request",
        flush=True,
    )


run("no limit", 3, CONCURRENCY / LATENCY_S, lambda _: "80")
run("no limit again", 6, CONCURRENCY / LATENCY_S, lambda _: "80")
run("stated limit", 1, LIMIT_PER_S, bucket(LIMIT_PER_S), requests_per_minute=60 * LIMIT_PER_S)
run("unstated limit", 2, LIMIT_PER_S, bucket(LIMIT_PER_S))
