"""WMT25, and ten times WMT25: grown once in systems, and once in segments."""

import json
import random
import re
import shutil
from functools import partial
from pathlib import Path

from common import SCRATCH, call, peak_memory, public_data, timed


def grow(task: Path, in_systems: bool) -> None:
    """Add nine copies of each score file, each with its scores shuffled within documents."""
    shuffle = random.Random(0).shuffle
    if in_systems:
        header, *rows = (task / "data/systems.csv").read_text().splitlines(keepends=True)
        copies = [re.sub(",[^,]*", f"-{copy},", row, count=1) for copy in range(9) for row in rows]
        (task / "data/systems.csv").write_text("".join([header, *rows, *copies]))
    for path in list(task.glob("data/scores/*.jsonl")):
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        for copy in range(9):
            target = path.with_stem(f"{path.stem}-{copy}") if in_systems else path
            with target.open("a") as file:
                for row in rows:
                    for scores in row["metric_scores"].values():
                        shuffle(scores)
                    name = row["document_id"] + ("" if in_systems else f"-{copy}")
                    print(json.dumps(row | {"document_id": name}), file=file)


call("mtrank", "import", "wmt25", SCRATCH / "original", "--source", public_data())
for title in ("WMT25", "10x systems", "10x segments"):
    task = shutil.copytree(SCRATCH / "original", SCRATCH / title)
    if title != "WMT25":
        grow(task, in_systems="systems" in title)
    seconds, peak = timed(partial(peak_memory, ["mtrank", "run", str(task)]))
    logs = {log.stem: log.read_text().split()[2] for log in task.glob("results/logs/*.log")}
    print(f"{title}: {seconds:.1f} s, {peak} MB; seconds by stage: {logs}", flush=True)
    shutil.rmtree(task)
