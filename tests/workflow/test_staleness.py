"""Through Snakemake: a change reruns the jobs that it concerns, and no others."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter

import pytest

from mtrank.cli import main
from mtrank.files import layout
from mtrank.files.locks import locked
from mtrank.runtime.package import BUNDLE
from support import OUTPUTS, REFERENCE, Task, column, mtrank

METRICS = ["chrf++", "bleu"]
SETTINGS = {"metrics": METRICS, "site": {"anonymous": ["Poor"]}}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    task = Task.small(tmp_path_factory.mktemp("finished"))
    task.configure(**SETTINGS)
    task.run()
    return task


@pytest.fixture
def ran(finished, tmp_path):
    return Task(shutil.copytree(finished.root, tmp_path / "task"))


def jobs(result):
    """The jobs that were run or planned. A scoring job goes by its metric."""
    assert result.returncode == 0, result.stderr
    said = result.stdout + result.stderr
    rules = re.findall(r"^(?:local)?(?:rule|checkpoint) (?!all|score)(\w+):", said, re.M)
    return Counter([*rules, *re.findall(r"wildcards: metric=([^,\s]+)", said)])


def configure(**settings):
    return lambda task: task.configure(**SETTINGS | settings)


def touch_and_chmod(task):
    for path in [task.root / layout.CONFIG, *layout.files_under(task.root / "data")]:
        path.chmod(0o600)
        os.utime(path, (time.time() + 3600,) * 2)


def add_judgments_and_metadata(task):
    task.write("human/a.csv", ["system,score", "Good,80", "Fair,70"])
    task.write("systems.csv", ["system,constrained", "Good,true"])


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (configure(name="Another title"), "render"),
        (configure(site={"publish_text": True}), "render"),
        (lambda task: (task.root / layout.ALIASES).unlink(), "render"),
        (configure(ranking="wmt24", bootstrap={"seed": 2}), "rank render"),
        (configure(pairs={"en-de": {"scale_to": 9}}), "collect rank render"),
        (configure(budget_usd=5), ""),
        (touch_and_chmod, ""),
        (add_judgments_and_metadata, "collect rank render"),
        (configure(extra_metrics=["corpus-chrf"]), "collect corpus-chrf rank render"),
        (configure(define={"bleu": {"tokenize": "char"}}), "collect bleu rank render"),
        (
            lambda task: task.write("system-outputs/en-de/Late.txt", REFERENCE),
            "collect chrf++ bleu rank render",
        ),
    ],
)
def test_a_change_reruns_its_own_jobs(ran, tmp_path, change, expected):
    change(ran)
    assert jobs(ran.run("--dry-run")) == jobs(ran.run("-p")) == Counter(expected.split())
    clean = Task(tmp_path / "clean")
    for folder in ("config", "data"):
        shutil.copytree(ran.root / folder, clean.root / folder)
    clean.run_stages()
    assert ran.outputs() == clean.outputs()


def test_an_edited_stylesheet_reruns_only_the_site(ran, tmp_path):
    copy = shutil.copytree(BUNDLE / "workflow", tmp_path / "copy/workflow")
    with (copy / "mtrank/render/assets/page.css").open("a") as sheet:
        sheet.write("h1 { color: teal; }\n")
    cached = sorted(ran.root.glob("cache/**/*"))
    result = mtrank("run", ran.root, "-p", env=os.environ | {"PYTHONPATH": str(copy)})
    assert jobs(result) == {"render": 1}
    assert "teal" in (ran.root / "site/assets/page.css").read_text("utf-8")
    assert sorted(ran.root.glob("cache/**/*")) == cached


def test_a_named_target_is_current_and_the_export_knows_it(ran, capsys):
    shutil.rmtree(ran.root / ".snakemake")
    ran.remove("system-outputs/en-de/Fair.txt")
    assert main(["export", str(ran.root)]) == 1
    assert "has changed" in capsys.readouterr().err
    assert "render" not in jobs(ran.run("results/leaderboard.tsv", "-p"))
    assert set(column(ran.leaderboard(), "system")) == {"Good", "Poor"}
    assert main(["export", str(ran.root)]) == 0
    assert jobs(ran.run("-p")) == {"render": 1}


def test_an_imported_metric_gets_no_job(task):
    task.configure(metrics=["chrf++", "xcomet-xl"], define={"xcomet-xl": {"device": "cuda"}})
    rows = [f"en-de,{system},0.{9 - place}" for place, system in enumerate(OUTPUTS)]
    task.write("scores/a.csv", ["pair,system,xcomet-xl", *rows])
    environment = os.environ | {"MTRANK_GPUS": "4"}
    planned, done = (mtrank("run", task.root, *o, env=environment) for o in (["-n"], ["-p"]))
    assert "xcomet-xl" not in jobs(planned)
    assert jobs(done) == Counter(["collect", "preflight", "chrf++", "rank", "render"])
    assert "gpu=1" not in planned.stdout + done.stderr
    assert column(task.leaderboard(), "xcomet-xl")["Poor"] == "0.7"


def test_a_look_at_the_graph_waits_for_no_run_and_changes_nothing(ran):
    configure(name="Another title")(ran)
    before = {path: path.read_bytes() for path in layout.files_under(ran.root / layout.RESULTS)}
    with locked(ran.root / layout.RUN_LOCK, pytest.fail):
        plan, graph = (mtrank("run", ran.root, o, timeout=60).stdout for o in ("-n", "--dag"))
    assert re.search(r"reason: Updated input files: \S+render/settings.json\n", plan)
    assert re.findall(r'label = "(\w+)".*style="rounded"', graph) == ["all", "render"]
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("prefix", ["", "inner"])
def test_a_module_takes_its_own_config(tmp_path, prefix):
    task = Task.small(tmp_path / prefix)
    (tmp_path / "Snakefile").write_text(
        "from mtrank.workflow import SNAKEFILE\n"
        "module ranking:\n"
        "    snakefile: str(SNAKEFILE)\n"
        "    config: {'name': 'From the module', 'metrics': ['bleu']}\n"
        + f"    prefix: {prefix!r}\n" * bool(prefix)
        + "use rule * from ranking as mt_*\n"
    )
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "mt_all"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert {"bleu", "chrf++"} & task.leaderboard()[0].keys() == {"bleu"}
    assert "From the module" in task.text("index.html")


def test_both_spellings_name_the_bundled_profile(task, monkeypatch):
    calls = []
    monkeypatch.setattr("snakemake.cli.main", calls.append)
    for options in (["--profile", "slurm"], ["--profile=slurm"]):
        main(["run", str(task.root), *options])
    assert calls[0] == calls[1]
    assert calls[0][-1] == str(BUNDLE / "workflow/profiles/slurm")
