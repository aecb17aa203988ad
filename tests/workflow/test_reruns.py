"""Through Snakemake: after any change, the outputs are those of a clean run."""

import os
import re
import shutil

import pytest

from mtrank.cli import main
from support import OUTPUTS, REFERENCE, Task, mtrank


def replace_with_an_older_file(task):
    path = task.root / "data/system-outputs/en-de/Poor.txt"
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Hund", b"Dach"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def remove_a_pair(task):
    for name in ("sources/en-nl.txt", "references/en-nl.refA.txt", "system-outputs/en-nl"):
        task.remove(name)


def replace_a_file_and_lose_the_metadata(task):
    shutil.rmtree(task.root / ".snakemake")
    path = task.root / "data/system-outputs/en-nl/Fair.txt"
    path.write_bytes(path.read_bytes().replace(b"Dach", b"Haus"))
    os.utime(path, (0, 0))


def remove_a_submission_and_the_metadata(task):
    shutil.rmtree(task.root / ".snakemake")
    task.remove("system-outputs/en-nl/Fair.txt")


CHANGES = [
    lambda task: task.write("system-outputs/en-de/Late.txt", REFERENCE),
    replace_with_an_older_file,
    lambda task: task.remove("system-outputs/en-de/Good.txt"),
    replace_a_file_and_lose_the_metadata,
    remove_a_submission_and_the_metadata,
    lambda task: task.configure(metrics=["bleu", "corpus-chrf"], ranking="wmt24"),
    remove_a_pair,
]


def test_each_change_gives_a_clean_runs_outputs(task, tmp_path):
    task.add_pair("en-nl")
    task.run()
    for index, change in enumerate(CHANGES):
        before = task.outputs()
        change(task)
        task.run()
        clean = Task(tmp_path / f"clean{index}")
        for folder in ("config", "data"):
            shutil.copytree(task.root / folder, clean.root / folder)
        clean.run_stages()
        assert task.outputs() == clean.outputs() != before, index


def test_a_second_run_does_nothing(task):
    task.run()
    assert "Nothing to be done" in task.run("--cores", "8").stderr


def test_settings_on_the_command_line_apply_to_one_run(task):
    task.run("--config", "metrics=[bleu]")
    assert "chrf++" not in task.leaderboard()[0]
    shutil.rmtree(task.root / ".snakemake")
    task.run()
    assert "bleu" not in task.leaderboard()[0]


@pytest.mark.parametrize("in_a_file", [True, False])
def test_options_are_read_as_the_config_is_and_hold_for_the_export(task, tmp_path, in_a_file):
    for name in ("1.1", "1.10"):
        task.write(f"system-outputs/en-de/{name}.txt", REFERENCE)
    (file := tmp_path / "other.yaml").write_text("exclude: [1.10]\n")
    task.run(*(["--configfile", file] if in_a_file else ["--config", "exclude=1.10"]))
    assert {row["system"] for row in task.leaderboard()} == {*OUTPUTS, "1.1"}
    assert main(["export", str(task.root)]) == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--configfile", "absent.yaml"], "absent.yaml: The file cannot be read"),
        (["--config", "metrics"], "--config KEY=VALUE"),
        (["--config", "metrics=[blue]"], "The options replace metrics"),
    ],
)
def test_a_bad_option_is_explained(task, options, words):
    result = mtrank("run", task.root, *options)
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_the_list_of_problems_is_kept_current(task):
    task.run()
    good = task.outputs()
    assert mtrank("run", task.root, "--config", "metricz=1").returncode == 1
    assert [row["code"] for row in task.problems()] == ["config"]
    task.run()
    assert task.outputs() == good


def test_a_stopped_run_reports_last_and_keeps_the_site(task):
    task.run()
    good = task.outputs()
    task.write("system-outputs/en-de/Good.txt", ["eins"])
    result = mtrank("run", task.root)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "Good.txt:2: It has 1 line" in "".join(result.stderr.splitlines()[-8:])
    assert [row["severity"] for row in task.problems()] == ["error"]
    assert all(task.outputs()[path] == good[path] for path in good if path.parts[0] == "site")
    task.write("system-outputs/en-de/Good.txt", OUTPUTS["Good"])
    task.run()
    assert task.outputs() == good


def test_a_bad_config_gives_no_traceback(task):
    task.configure(metrics=["blue"])
    result = mtrank("run", task.root)
    assert result.returncode == 1
    assert "Did you mean 'bleu'?" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("metric", "rule"),
    [("bleu", "reference"), ("cometkiwi-xl", "qe"), ("gemba-esa-gpt-4.1", "judge")],
)
def test_each_family_has_its_rule(task, metric, rule):
    task.configure(metrics=[metric])
    plan = task.run("--dry-run").stdout
    assert re.search(f"rule score_{rule}:\n.*\n +output: results/scores/{metric},", plan)
