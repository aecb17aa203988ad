"""A task that release 0.1.0 (commit d8bc07b) ran, with the leaderboard that it gave."""

import os
import re
import shutil
from pathlib import Path

from llm_server import Server
from support import Task, mtrank, read_tsv

STORED = Path(__file__).with_name("0.1.0")
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


def machine_without_the_weights(folder):
    """The same package versions and model revision, and nothing with which to score."""
    for package, version in (("torch", "2.13.0"), ("transformers", "4.57.6")):
        (record := folder / f"{package}-{version}.dist-info").mkdir(parents=True)
        (record / "METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    model = folder / "models--sentence-transformers--all-MiniLM-L6-v2"
    for name, content in (("refs/main", REVISION), (f"snapshots/{REVISION}/config.json", "{}")):
        (model / name).parent.mkdir(parents=True)
        (model / name).write_text(content)
    paths = {"PYTHONPATH": str(folder), "HF_HUB_CACHE": str(folder)}
    return os.environ | paths | {"HF_HUB_OFFLINE": "1"}


def test_nothing_is_bought_or_scored_again(tmp_path):
    task = Task(shutil.copytree(STORED, tmp_path / "task"))
    with Server() as server:
        written = (STORED / "config/config.yaml").read_text()
        task.configure(re.sub(r"http://\S+", server.url, written))
        result = mtrank("run", task.root, env=machine_without_the_weights(tmp_path / "machine"))
    assert result.returncode == 0, result.stderr
    assert server.requests == []
    for pattern in ("chrf++*", "scripted*", "sentence*"):
        logs = f"cache/v1/{pattern}/**/*.log"
        assert len(list(task.root.glob(logs))) == len(list(STORED.glob(logs))) == 1
    released = [list(row.items()) for row in read_tsv(STORED / "leaderboard.tsv")]
    assert [list(row.items())[: len(released[0])] for row in task.leaderboard()] == released
