"""Judgments that are thin, split or sent twice, and must give no wrong winner."""

import numpy as np
import pytest

from human.judged import appraise_row, as_csv, judgments_of, published, rank
from rank.fields import documents
from support import Task

SIZE, SYSTEMS = 60, "ABCD"


@pytest.fixture
def task(tmp_path):
    """Four systems, in the order of their names, on a test set without documents."""
    task = Task.empty(tmp_path)
    task.write("sources/en-de.txt", [f"Sentence {at}." for at in range(SIZE)])
    task.write("references/en-de.txt", [f"Das ist der Satz Nummer {at}." for at in range(SIZE)])
    for cut, name in enumerate(SYSTEMS, 1):
        lines = [f"Das ist der Satz Nummer {at}."[4 * cut :] for at in range(SIZE)]
        task.write(f"system-outputs/en-de/{name}.txt", lines)
    return task


def table(task, name, rows, header=("system", "segment", "score")):
    task.write(f"human/{name}.csv", as_csv([header, *rows]))


def scores(systems=SYSTEMS, segments=range(1, SIZE + 1), top=90):
    return [[s, at, top - 10 * SYSTEMS.index(s) + at % 7] for s in systems for at in segments]


def results(task):
    task.run_stages()
    return published(task)["pairs"]["en-de"]["human"]["results"]


def test_documents_that_only_the_judgments_name_count(task):
    """A wins in 6 documents of 12, by a little more than it loses in the others."""
    rows = [
        [system, at + 1, 50 + (system == "A") * (11 if at // 5 % 2 else -5), f"d{at // 5}"]
        for system in "AB"
        for at in range(SIZE)
    ]
    table(task, "a", [row[:3] for row in rows])
    assert results(task)["A"]["certainty"]["beats"] == ["B"]
    assert "compared by segment" in task.text()
    table(task, "a", rows, ("system", "segment", "score", "document"))
    assert results(task)["A"]["certainty"]["beats"] == []
    assert "compared by document" in task.text()


def test_one_judgment_makes_no_winner(task):
    task.configure(humeval={"constrained": 0, "total": 3})
    table(task, "a", [*scores("ABC"), ["D", 1, 100]])
    assert list(results(task)) == ["A", "B", "C", "D"]
    assert "Best system by people: A" in task.page("index.html").text


@pytest.mark.parametrize("status", ["preliminary", "final"])
def test_groups_that_share_nothing_have_no_common_winner(task, status):
    task.configure(status=status)
    table(task, "a", scores("AB", range(1, 31), 50) + scores("CD", range(31, 61), 90))
    task.run_stages()
    assert "share no judged segment" in task.text()
    assert "Best system by" not in task.page("index.html").text


def test_no_win_goes_against_the_shared_segments():
    """0 beats 1 wherever both were judged. Only their results against 2 say otherwise."""
    given = [{0: 64, 1: 60}] * 30 + [{0: 55, 2: 60}] * 100 + [{1: 75, 2: 60}] * 100
    ratings = [(system, at, 0, x) for at, own in enumerate(given) for system, x in own.items()]
    segments = documents([5] * 46)
    found = rank(judgments_of(ratings, segments), segments)
    assert found["s001"].score > found["s000"].score
    assert found["s001"].certainty.beats == ["s002"]


def test_a_copy_is_found_without_its_annotator_and_with_one_system_corrected(task):
    table(
        task, "a", [[*row, "Ann"] for row in scores()], ("system", "segment", "score", "annotator")
    )
    table(task, "b", scores())
    assert task.error().code == "repeated-file"
    table(task, "b", scores("AB") + scores("CD", top=80))
    assert task.error().code == "repeated-file"


def test_two_scales_are_refused(task):
    table(task, "a", scores("AB"))
    table(task, "b", [[system, at, 1 + at % 5] for system, at, _ in scores("CD")])
    assert task.error().code == "off-scale"


def test_z_scores_need_annotators(task):
    task.configure(human={"standardize": True})
    table(task, "a", scores())
    assert task.error().code == "no-annotator"


def test_blank_post_edits_are_questioned_across_files(task):
    header = ("system", "segment", "post_edit")
    table(task, "a", [["A", at, "Anders." * (at < 5)] for at in range(1, 21)], header)
    table(task, "b", [["B", at, "Ganz anders."] for at in range(1, 21)], header)
    assert task.error().code == "blank-post-edit"


def test_mqm_needs_flawless_rows_across_files_and_each_row_once(task):
    header = ("system", "seg_id", "category", "severity")
    errors = [["B", at, "Accuracy", "Minor"] for at in range(1, 21) for _ in range(2)]
    table(task, "a", [["A", 1, "Accuracy", "Major"], ["A", 2, "Style", "Neutral"]], header)
    table(task, "b", errors, header)
    assert task.error().code == "no-flawless-rows"
    table(task, "a", [["A", at, "No-error", "No-error"] for at in range(1, 21)], header)
    assert results(task)["B"]["score"] == -2
    table(task, "b", errors * 2, header)
    assert task.error().code == "repeated-file"


def test_numbers_within_documents_need_the_documents(task):
    rows = [appraise_row("A", 1 + at % 5, 70, document=f"d{at // 5}") for at in range(SIZE)]
    task.write("human/a.csv", as_csv(rows))
    task.configure(human={"numbering": "from-1"})
    assert "en-de.docs" in task.error().cure


def test_appraises_direction_is_not_the_tasks_to_turn(task):
    rows = [appraise_row(system, at - 1, score) for system, at, score in scores()]
    task.write("human/a.csv", as_csv(rows))
    task.configure(human={"higher_is_better": False})
    assert np.diff([own["score"] for own in results(task).values()]) == pytest.approx(-10)
    assert next(iter(results(task))) == "A"
