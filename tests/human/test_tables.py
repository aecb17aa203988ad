"""Judgments as people really fill them in, and what the site may say of them."""

import json
import shutil
import subprocess

import pytest

from human.judged import MEANS, SCORES, appraise_row, as_csv, human_scores, published
from mtrank.cli import main
from mtrank.tools.releases.importer import import_release
from support import OUTPUTS, SOURCES, Task, read_tsv

ROWS = [[s, at, x] for s, scores in SCORES.items() for at, x in enumerate(scores, 1)]
HEADER = ["system", "segment", "score"]


def fill(task, rows, header=HEADER, name="a.csv", **human):
    task.write(f"human/{name}", as_csv([header, *rows]))
    task.configure(human=human)


@pytest.mark.parametrize(
    ("slip", "scale", "words"),
    [(690, None, "690 is far from"), (101, [0, 100], "101 is outside the scale, 0 to 100")],
)
def test_a_mistyped_score_stops_at_its_line(task, slip, scale, words):
    fill(task, [*ROWS[:-1], ["Poor", 3, slip]], scale=scale)
    assert f"a.csv:10: The score {words}" in task.error().message


def test_a_reversed_order_needs_its_direction(task):
    rows = [[name, at, errors] for errors, name in enumerate(OUTPUTS, 1) for at in (1, 2, 3)]
    fill(task, rows)
    assert "nearly the reverse of AutoRank's" in task.error().cause
    fill(task, rows, higher_is_better=False)
    assert human_scores(task) == {"Good": -1, "Fair": -2, "Poor": -3}
    assert "Human score ↓" in task.text()
    fill(task, rows, higher_is_better=True)
    assert human_scores(task) == {"Good": 1, "Fair": 2, "Poor": 3}


def test_a_second_copy_is_refused_and_a_second_annotator_is_not(task):
    fill(task, ROWS)
    fill(task, [*ROWS[:-1], ["Poor", 3, 30]], name="a (1).csv")
    assert "It repeats 9 judgments" in task.error().cause
    fill(task, [[name, at, x - 2] for name, at, x in ROWS[:6]], name="a (1).csv")
    assert human_scores(task)["Fair"] == 94


def test_mqm_that_lists_errors_alone_is_refused(task):
    rows = [["Good", 1, "Other", "major"], *(["Poor", at, "Other", "minor"] for at in (1, 2, 3))]
    fill(task, rows, ["system", "seg_id", "category", "severity"])
    assert "no 'No-error' row" in task.error().cause


def test_mqm_keeps_each_of_two_equal_sources(task):
    task.write("sources/en-de.txt", sources := [SOURCES[0], SOURCES[1], SOURCES[0]])
    rows = [
        [name, 101 + at, source, *(["Other", "major"] if wrong else ["No-error"] * 2)]
        for name, errors in (("Good", [0, 1, 0]), ("Poor", [1, 0, 1]))
        for at, (source, wrong) in enumerate(zip(sources, errors, strict=True))
    ]
    fill(task, rows, ["system", "seg_id", "source", "category", "severity"])
    assert human_scores(task) == pytest.approx({"Good": -5 / 3, "Poor": -10 / 3})


def test_blank_post_edits_must_be_explained(task):
    rows = [["Good", 1, "Eine Katze."], ["Good", 2, ""], ["Fair", 1, "Nein."], ["Fair", 2, "Ja."]]
    header = ["system", "segment", "post_edit"]
    fill(task, rows, header)
    assert "a.csv:3: The post-edit is blank" in task.error().message
    fill(task, rows, header, blank_post_edits="unchanged")
    assert human_scores(task)["Good"] == pytest.approx(-100 * 7 / 6)


def test_appraise_may_count_within_documents(task):
    task.write("documents/en-de.docs", ["news\ta", "news\tb", "news\tb"])
    places = [("a#1-1", 1), ("b", 1), ("b", 2)]
    rows = [
        appraise_row(name, number, x, document=document)
        for name, scores in SCORES.items()
        for (document, number), x in zip(places, scores, strict=True)
    ]
    task.write("human/da.csv", as_csv(row[:9] + row[10:] for row in rows))
    assert human_scores(task) == MEANS


def test_the_importer_brings_in_judgments_in_wmt25s_format(unpacked, tmp_path):
    """The judgments are invented, in the format that the release's README describes."""
    release = shutil.copytree(unpacked("wmt25-general-mt"), tmp_path / "release")
    with (release / "data/automatic_scores/Yolu.jsonl").open() as file:
        first = json.loads(file.readline())
    name = "_#_".join([first["language_pair"], first["domain"], first["document_id"], "0"])
    marks = [{"start_i": 0, "end_i": 1, "severity": "minor"}]
    scores = {
        "Yolu": [{"score": x, "annotator": a, "errors": marks} for a, x in (("a", 70), ("b", 80))]
    }
    row = {"doc_id": name, "src_text": "x", "scores": scores | {"refA": [{"score": 9}]}}
    (release / "data/wmt25-genmt-humeval.jsonl").write_text(json.dumps(row))
    import_release("wmt25", tmp_path / "task", release)
    assert human_scores(Task(tmp_path / "task")) == {"Yolu": 75}


def test_the_export_comes_back_through_libreoffice(task, tmp_path, capsys):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    task.write("system-outputs/en-de/Poor.txt", ["=1+1", '"Regen", 😀', "007"])
    task.configure(human={"scale": [0, 100]})
    task.run_stages()
    assert main(["export", str(task.root)]) == 0
    assert "from 0 to 100, higher is better" in capsys.readouterr().out
    rows = read_tsv(task.root / "results/export/en-de.tsv")
    filled = [row | {"score": SCORES[row["system"]][int(row["segment"]) - 1]} for row in rows]
    (tmp_path / "filled.tsv").write_text(
        as_csv([rows[0], *map(dict.values, filled)], "\t"), "utf-8"
    )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    options = ["--headless", "--infilter=CSV:9,34,76", "--convert-to", "xlsx", "--outdir"]
    command = ["soffice", profile, *options, task.root / "data/human", tmp_path / "filled.tsv"]
    subprocess.run(command, check=True, capture_output=True)
    assert human_scores(task) == MEANS


def test_nothing_is_final_until_the_task_says_so(task):
    task.add_pair("en-nl")
    fill(task, [["Poor", 1, 60], ["Good", 2, 55]], name="en-de.csv")
    task.run_stages()
    assert [table.get("id") for table in task.page().select("table")][:2] == [
        "ranking",
        "human-ranking",
    ]
    assert "Judging by people has only begun" in task.text()
    assert "1 of 3" in task.text()
    assert "by people: Poor" not in task.text("index.html")
    assert published(task)["agreement"] is None
    fill(task, ROWS, name="en-de.csv")
    task.run_stages()
    assert "The human ranking is not final" in task.text()
    task.configure(pairs={"en-de": {"status": "final"}})
    task.run_stages()
    assert "The human ranking is final" in task.text()
    assert "This ranking is preliminary" in task.text("pairs/en-nl.html")
    task.configure(status="final")
    task.run_stages()
    for path, content in task.outputs().items():
        assert path.parts[0] != "site" or b"reliminary" not in content, path
