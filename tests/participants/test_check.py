import shutil

import pytest

from collect.formats import DOCUMENTS, WRITERS
from mtrank import MtrankError
from mtrank.cli import main
from support import OUTPUTS, SOURCES, Task


@pytest.fixture
def check(capsys):
    def check(file, task, *options):
        status = main(["check", str(file), "--task", str(task.root), *options])
        return status, "".join(capsys.readouterr())

    return check


def test_the_sources_are_enough(tmp_path, check):
    task = Task(tmp_path / "task")
    task.write("sources/en-de.txt", SOURCES)
    (file := tmp_path / "out.de").write_text("Die Katze.\n\nDie Äpfel.\n", encoding="utf-8")
    status, said = check(file, task)
    assert status == 0
    assert "1 of 3 translations is empty" in said
    assert "en-de: 'out' would be accepted (3 segments)" in said


@pytest.mark.parametrize("cut", [0, 60])
@pytest.mark.parametrize("form", [form for form in WRITERS if form != "one xml"])
def test_the_verdict_and_its_words_are_the_pipelines(tmp_path, check, form, cut):
    task = Task.empty(tmp_path)
    WRITERS[form](task, "en-de", DOCUMENTS)
    file = next(task.root.glob("data/**/*Good.*"))
    content = file.read_bytes()
    file.write_bytes(content[: len(content) - cut])
    status, said = check(file, task)
    try:
        task.run_stages()
    except MtrankError:
        assert status == 1
        assert all(error.cure in said for error in task.errors())
    else:
        assert status == 0
    assert status == bool(cut)


def test_the_pair_comes_from_the_option_the_name_or_the_folder(task, tmp_path, check):
    task.add_pair("en-nl")
    file = task.root / "data/system-outputs/en-nl/Good.txt"
    assert "en-nl: " in check(file, task)[1]
    assert "en-nl: " in check(shutil.copy(file, tmp_path / "mine.en-nl.txt"), task)[1]
    bare = shutil.copy(file, tmp_path / "mine.txt")
    assert "en-de: " in check(bare, task, "--pair", "EN_DE")[1]
    for options, said in (((), "Add --pair"), (("--pair", "en-dl"), "Did you mean")):
        status, report = check(bare, task, *options)
        assert status == 1
        assert said in report


def test_what_would_not_be_ranked_is_not_accepted(task, tmp_path, check):
    file = task.write("system-outputs/en-de/Late.txt", OUTPUTS["Good"])
    assert check(tmp_path / "absent.txt", task)[0] == 1
    assert "No sources were found" in check(file, Task(tmp_path / "nowhere"))[1]
    task.configure(exclude="Late")
    assert check(file, task)[0] == 1


def test_the_name_of_a_ranked_reference_is_refused_as_in_a_run(task, check):
    task.write("references/en-de.refB.txt", OUTPUTS["Fair"])
    task.configure(rank_references=["refB"])
    status, said = check(task.write("system-outputs/en-de/refB.txt", OUTPUTS["Good"]), task)
    assert status == 1
    assert "name of a reference that is ranked" in task.error().cause
    assert task.error().cause in said


def test_a_missing_file_is_named_before_its_pair_is_asked_for(task, check, tmp_path):
    task.add_pair("en-nl")
    assert "No such file" in check(tmp_path / "absent.txt", task)[1]
