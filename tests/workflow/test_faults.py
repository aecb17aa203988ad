"""After a crash, the next run needs no help, and its outputs are those of a clean run."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from mtrank.metrics.lexical.chrf import Chrf
from support import REFERENCE, Task, mtrank


def start(task, **options):
    command = [sys.executable, "-m", "mtrank", "run", str(task.root), "-p"]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def inputs(task):
    return {path: path.read_bytes() for path in task.root.glob("data/**/*.txt")}


@pytest.fixture
def clean(task, tmp_path):
    task.configure(metrics=["chrf++", "bleu"])
    copy = Task(shutil.copytree(task.root, tmp_path / "clean"))
    copy.run_stages()
    return copy.outputs()


@pytest.mark.parametrize("kill", [os.killpg, os.kill])
def test_killed_at_random_moments(task, clean, kill):
    before, moments = inputs(task), random.Random(kill.__name__)
    for rule in ("collect", "score_reference", "rank", "render"):
        with start(task, start_new_session=True) as run:
            if any(line.startswith(f"localrule {rule}:") for line in run.stderr):
                time.sleep(moments.uniform(0, 0.4))
                kill(run.pid, signal.SIGKILL)
    task.run()
    assert task.outputs() == clean
    assert inputs(task) == before


def test_a_site_whose_build_was_stopped_is_not_taken_for_current(task, clean):
    """SIGTERM is what a scheduler sends, and Snakemake then puts the old index.html back."""
    poor = task.root / "data/system-outputs/en-de/Poor.txt"
    late = poor.rename(task.root / poor.name)
    task.run()
    late.rename(poor)
    with start(task, start_new_session=True) as run:
        while not (task.root / "site/.mtrank-draft").exists():
            assert run.poll() is None
            time.sleep(0.002)
        os.killpg(run.pid, signal.SIGTERM)
        run.communicate()
    task.run()
    assert task.outputs() == clean


def test_a_site_whose_build_failed_is_built_again(task, clean):
    task.configure(metrics=["chrf++"])
    task.run()
    task.configure(metrics=["chrf++", "bleu"])
    (obstacle := task.root / "site/method.html").unlink()
    obstacle.mkdir()
    assert "Is a directory" in mtrank("run", task.root).stderr
    obstacle.rmdir()
    task.run()
    assert task.outputs() == clean


def test_damaged_outputs_are_made_again(task, clean):
    task.run()
    for name in ("results/leaderboard.tsv", "results/collected/plan.json", "site/pairs/en-de.html"):
        (task.root / name).write_bytes((task.root / name).read_bytes()[:-9])
        planned = task.run("--dry-run").stdout
        assert "Nothing to be done" not in planned
        assert "rule collect:" in planned
        task.run()
        assert task.outputs() == clean, name
    (task.root / "results/scores/bleu/en-de.json").unlink()
    with (task.root / "site/.mtrank-files").open("ab") as manifest:
        manifest.write(b"\xff")
    task.run()
    assert task.outputs() == clean


def test_two_runs_at_once(task, clean):
    runs = [start(task), start(task)]
    reports = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert sum("Nothing to be done" in report for report in reports) == 1
    assert task.outputs() == clean


def test_a_write_that_fails_for_want_of_room(task, clean):
    """A cap on the size of files stands in for a full disk, which takes root to make."""
    command = (
        f'trap "" XFSZ; ulimit -f 6; exec {sys.executable} -m mtrank run "{task.root}" --quiet'
    )
    result = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert result.returncode == 1
    assert "File too large" in result.stderr
    task.run()
    assert task.outputs() == clean


def test_a_damaged_cache(task, clean):
    task.run_stages()
    logs = list(task.root.glob("cache/**/*.log"))
    assert len(logs) == 2
    for path in logs:
        path.write_bytes(path.read_bytes()[:-20])
    task.run_stages()
    assert task.outputs() == clean


def test_a_late_submission_costs_only_its_own_segments(task, monkeypatch):
    task.run_stages()
    scored, measure = [], Chrf.measure
    monkeypatch.setattr(Chrf, "measure", lambda *given: scored.append(given[1]) or measure(*given))
    task.write("system-outputs/en-de/Late.txt", REFERENCE)
    task.run_stages()
    assert [list(corpus.translations.values()) for corpus in scored] == [[REFERENCE]]


def test_kernels_are_cached_where_the_package_is_read_only(task, tmp_path):
    """A file in the place of __pycache__ keeps even root from writing there."""
    from mtrank.runtime.package import PACKAGE

    package = shutil.copytree(
        PACKAGE, tmp_path / "mtrank", ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "metrics/lexical/__pycache__").touch()
    files = [
        task.root / f"data/{name}" for name in ("references/en-de.refA.txt", "sources/en-de.txt")
    ]
    environment = os.environ | {
        "XDG_CACHE_HOME": str(tmp_path / "home"),
        "PYTHONPATH": str(tmp_path),
    }
    result = mtrank("score", "-m", "corpus-chrf", "--pair=en-de", "-r", *files, env=environment)
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.glob("home/numba/**/*.nbi"))


@pytest.mark.parametrize("metric", ["chrf++", "bleu"])
def test_cached_kernels_score_alike_without_the_compiler(task, tmp_path, metric):
    files = [task.root / "data/references/en-de.refA.txt"]
    files += sorted(task.root.glob("data/system-outputs/en-de/*"))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONVERBOSE": "1"}
    compiled, cached = (
        mtrank("score", "--json", "-m", metric, "--pair=en-de", "-r", *files, env=environment)
        for _ in range(2)
    )
    assert cached.returncode == 0
    assert cached.stdout == compiled.stdout
    assert "import 'numba.np.linalg'" in compiled.stderr
    assert "import 'numba.np.linalg'" not in cached.stderr
