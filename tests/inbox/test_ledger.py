"""Nothing is lost: resubmissions, the task's rules, and an `add` that is killed."""

import subprocess
import sys

import pytest

from inbox.sent import everything, ledger, placed
from support import OUTPUTS, REFERENCE, SOURCES, Task, column, lines_of


def test_every_earlier_version_can_be_restored(task, inbox, add, call):
    add(inbox("Good.txt", REFERENCE), "--from", "a@example.org", "--received", "2026-03-01T10:00Z")
    assert (
        "came before number 2"
        in add(inbox("Good.txt", SOURCES), "--received", "2026-02-01T10:00Z", "-n")[1]
    )
    add(inbox("Good.csv", ["text", *OUTPUTS["Poor"]]), "--field", "text")
    assert "Already accepted" in add(inbox("Good.txt", OUTPUTS["Poor"]))[1]
    rows = ledger(task)
    assert [(row["number"], row["outcome"], row["replaces"]) for row in rows] == [
        ("1", "found", ""),
        ("2", "replaced", "1"),
        ("3", "replaced", "2"),
        ("4", "unchanged", ""),
    ]
    assert (rows[1]["sender"], rows[1]["time"]) == ("a@example.org", "2026-03-01T10:00:00+00:00")
    task.configure(deadline="2020-01-01")
    for number, expected in ((1, OUTPUTS["Good"]), (3, OUTPUTS["Poor"]), (2, REFERENCE)):
        assert call("restore", number, "--task", task.root)[0] == 0
        assert placed(task, "Good") == expected
    assert "no kept file" in call("restore", 99, "--task", task.root)[1]


def test_a_corrected_reference_replaces_the_only_one(task, inbox, add, call):
    add(inbox("ref2.txt", OUTPUTS["Fair"]), "--as", "reference")
    assert task.run_stages()[0]["system"] == "Fair"
    assert call("restore", 1, "--task", task.root)[0] == 0
    assert [lines_of(path) for path in task.root.glob("data/references/*")] == [REFERENCE]


def test_a_resubmission_replaces_only_its_pairs_in_any_format(tmp_path, inbox, call):
    task, pairs = Task.empty(tmp_path / "task"), ("en-de", "en-nl")
    source, reference = "\n\n".join(SOURCES), "\n\n".join(REFERENCE)
    ids = {pair: f"{pair}_#_news_#_a" for pair in pairs}
    task.write(
        "testset.jsonl",
        [{"doc_id": i, "src_text": source, "refs": {"A": reference}} for i in ids.values()],
    )
    task.write("systems/Owl.jsonl", [{"doc_id": i, "hypothesis": reference} for i in ids.values()])

    def perfect_after(*arguments):
        status, said = call(*arguments, "--task", task.root)
        assert status == 0, said
        return {row["pair"]: row["chrf++"] == "100.0" for row in task.run_stages()}

    worse = inbox("Owl.jsonl", [{"doc_id": ids["en-de"], "hypothesis": source}])
    assert perfect_after("add", worse) == {"en-de": False, "en-nl": True}
    assert "Already accepted" in call("add", worse, "--task", task.root)[1]
    assert perfect_after("add", inbox("Owl.en-nl.txt", SOURCES)) == {"en-de": False, "en-nl": False}
    assert perfect_after("add", inbox("Owl.en-de.txt", REFERENCE)) == {
        "en-de": True,
        "en-nl": False,
    }
    assert perfect_after("restore", 1) == {"en-de": True, "en-nl": False}


@pytest.mark.parametrize(
    ("deadline", "time", "is_late"),
    [
        ("2027-03-01", "2027-03-02T11:59Z", False),
        ("2027-03-01", "2027-03-02T12:01Z", True),
        ("2027-03-01T12:00+01:00", "2027-03-01T11:01Z", True),
    ],
)
def test_the_deadline_holds_unless_it_is_waived(task, inbox, add, deadline, time, is_late):
    task.configure(deadline="2020-01-01", pairs={"en-de": {"deadline": deadline}})
    file = inbox("Good.txt", REFERENCE)
    assert add(file, "--received", time)[0] == is_late
    assert placed(task, "Good") == (OUTPUTS["Good"] if is_late else REFERENCE)
    assert add(file, "--received", time, "--admit", "A power cut.")[0] == 0
    assert ("A power cut." in ledger(task)[-1]["note"]) == is_late


def test_a_time_needs_its_zone(task, inbox, add):
    task.configure(deadline="2027-03-01 12:00")
    assert "deadline: Write a time with its zone" in add(inbox("a.txt", REFERENCE))[1]


def test_a_team_has_a_limit_on_runs_and_may_replace_them(task, inbox, add):
    task.configure(max_runs=2)
    files = [inbox(f"Run{number}.txt", REFERENCE) for number in range(3)]
    assert (
        "may have 2 runs in en-de, and this one has Run0, Run1" in add(*files, "--team", "Owls")[1]
    )
    assert add(inbox("Run1.txt", OUTPUTS["Fair"]))[0] == 0
    assert add(files[2], "--team", "OWLS")[0] == 1
    assert add(files[2], "--team", "Bats")[0] == 0
    assert [*column(task.run_stages(), "team").values()].count("Owls") == 2


KILL = """
import os, pathlib, signal, sys
from mtrank.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
signal, left, replace = int(sys.argv[1]), [int(sys.argv[2])], pathlib.Path.replace
def fatal(self, target):
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), signal)
    return replace(self, target)
pathlib.Path.replace = fatal
sys.exit(main(sys.argv[3:]))
"""


@pytest.mark.parametrize(("signal", "renames"), [(9, 1), (9, 2), (9, 5), (9, 8), (15, 5), (2, 8)])
def test_a_killed_add_leaves_the_task_as_it_was(task, inbox, call, signal, renames):
    before, ranking = everything(task), Task.small(task.root.with_name("copy")).run_stages()
    files = [inbox("Good.txt", OUTPUTS["Poor"]), inbox("New.txt", REFERENCE), "--team", "Owls"]
    command = [signal, renames, "add", *files, "--task", task.root]
    assert subprocess.run([sys.executable, "-c", KILL, *map(str, command)]).returncode in (-9, 130)
    if signal == 9:
        call("report", task.root)
    assert everything(task) == before
    assert task.run_stages() == ranking


def test_a_run_first_takes_back_what_a_killed_add_began(task, inbox):
    command = [9, 5, "add", inbox("New.txt", REFERENCE), "--team", "Owls", "--task", task.root]
    subprocess.run([sys.executable, "-c", KILL, *map(str, command)])
    assert list(task.root.glob("data/**/New.txt"))
    task.run()
    assert "New" not in column(task.leaderboard(), "place")
