import re
import subprocess
import sys
import tomllib
from itertools import chain

import pytest
import yaml

from mtrank import MtrankError
from mtrank.tools.releases import importer
from support import REPOSITORY, Task, mtrank


def test_init_gives_a_task_that_ranks(tmp_path):
    task = Task(tmp_path / "my task")
    assert mtrank("init", task.root).returncode == 0
    assert "site/index.html" in task.run().stderr
    rows = task.leaderboard()
    assert len(rows) == 24
    assert [row["system"] for row in rows if not row["place"]] == ["Kestrel-lite"]
    assert task.page("index.html").select("#overall-ranking tbody tr")
    assert "ranked by chrF++ alone" in task.text("pairs/en-bho.html")
    assert task.problems() == []


def test_init_overwrites_nothing(task):
    result = mtrank("init", task.root)
    assert (result.returncode, "exists already" in result.stderr) == (1, True)
    assert task.config().name == "Test task"


def test_run_outside_a_task_says_how_to_start_one(tmp_path):
    assert "mtrank init" in mtrank("run", cwd=tmp_path).stderr


def test_the_importer_downloads_the_release(public_data, tmp_path, monkeypatch, file_server):
    monkeypatch.setattr(importer, "ARCHIVE_URL", file_server(public_data) + "/{repository}.tar.xz")
    importer.import_release("wmt25", tmp_path)
    assert len(list(tmp_path.glob("data/scores/*.jsonl"))) == 59


@pytest.mark.parametrize(("content", "said"), [(None, "failed"), (b"<html>", "cannot be unpacked")])
def test_a_failed_import_leaves_no_half_task(tmp_path, monkeypatch, file_server, content, said):
    if content:
        (tmp_path / "wmt24-news-systems").write_bytes(content)
    monkeypatch.setattr(importer, "ARCHIVE_URL", file_server(tmp_path) + "/{repository}")
    with pytest.raises(MtrankError, match=said):
        importer.import_release("wmt24", tmp_path / "task")
    assert list((tmp_path / "task").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "extras"), [("mtrank", []), ("neural", ["embedding"]), ("comet", ["neural", "comet"])]
)
def test_the_conda_environments_follow_the_packages_requirements(name, extras):
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project["optional-dependencies"]
    environment = yaml.safe_load((REPOSITORY / f"workflow/envs/{name}.yaml").read_text("utf-8"))
    listed = set(environment["dependencies"][-1]["pip"])
    needed = [line for extra in extras for line in optional[extra]] or project["dependencies"]
    assert listed <= {*project["dependencies"], *chain(*optional.values())}
    assert listed >= {line for line in needed if not re.match("mtrank|pandas|snakemake", line)}


def test_a_run_is_brief_and_outlasts_its_reader(task):
    task.write("system-outputs/en-de/Poor.txt", ["", "", ""])
    command = '"$0" -m mtrank run "$1" 2>&1 | head -n 1; "$0" -m mtrank run "$1" -n -F | true'
    piped = subprocess.run(
        ["bash", "-o", "pipefail", "-ec", command, sys.executable, task.root],
        capture_output=True,
        text=True,
    )
    assert (piped.returncode, "Error" in piped.stderr) == (0, False), piped.stderr
    assert len(task.leaderboard()) == 3
    said = task.run("--forceall", "--cores", "2").stderr.splitlines()
    assert [line.partition("] ")[2] for line in said[:4]] == [
        "Reading and checking data/",
        "Scoring chrf++",
        "Ranking",
        "Writing the site",
    ]
    assert said[6:8] == ["First in en-de: Good", "1 warning: see results/problems.tsv (1 empty)"]
    assert len(said) == 9
    assert "No rule to produce" in mtrank("run", task.root, "results/nothing").stderr
