"""Several test sets in one task, tasks with no source, and many-to-many ones."""

import json
import shutil
from itertools import permutations

import pytest
from sacrebleu import BLEU, CHRF

from render.chromium import broken_links
from support import OUTPUTS, REFERENCE, SOURCES, Task, column, lines_of, mtrank

OTHER = OUTPUTS["Fair"]  # as a reference, it makes Fair the winner


def move_into_set(task, name):
    (folder := task.root / "data/sets" / name).mkdir(parents=True)
    for part in ("sources", "references", "system-outputs"):
        shutil.move(task.root / "data" / part, folder)


@pytest.fixture
def phases(task):
    move_into_set(task, "dev")
    task.add_pair("en-de")
    task.write("references/en-de.refA.txt", OTHER)
    task.remove("system-outputs/en-de/Poor.txt")
    move_into_set(task, "test")
    return task


def of_set(rows, name):
    return [row | {"set": ""} for row in rows if row["set"] == name]


def test_each_board_ranks_as_it_would_alone(phases, tmp_path):
    own = {"test": {"metrics": ["bleu", "chrf++"], "ranking": "wmt24"}, "dev": {}}
    phases.configure(extra_metrics=["bleu"], sets=own | {"dev": {"title": "Warm-up"}})
    together = phases.run_stages()
    for name, settings in own.items():
        alone = Task.empty(tmp_path / name, **settings or {"extra_metrics": ["bleu"]})
        shutil.copytree(phases.root / "data/sets" / name, alone.root / "data")
        assert of_set(together, name) == alone.run_stages()
    assert [of_set(together, name)[0]["system"] for name in own] == ["Fair", "Good"]
    summary = phases.page("systems/good.html").select("#summary tbody th")
    assert {cell.text for cell in summary} == {
        "English → German (Warm-up)",
        "English → German (test)",
    }
    assert "In test, as in WMT24" in phases.text("method.html")
    assert "In Warm-up, as in WMT25" in phases.text("method.html")
    assert broken_links(phases.root / "site") == set()


def test_flat_names_that_differ_in_their_set_are_sets(phases, tmp_path):
    flat = Task.empty(tmp_path / "flat")
    for name, reference, systems in (("dev", REFERENCE, 3), ("test", OTHER, 2)):
        flat.write(f"{name}.en-de.src.en", SOURCES)
        flat.write(f"{name}.en-de.ref.refA.de", reference)
        for system in list(OUTPUTS)[:systems]:
            flat.write(f"{name}.en-de.hyp.{system}.de", OUTPUTS[system])
    assert flat.run_stages() == phases.run_stages()


def test_a_set_and_a_pair_have_their_own_metrics_and_status(phases):
    lower = {"define": {"bleu": {"lowercase": True}}, "metrics": ["bleu"]}
    phases.configure(sets={"test": {"status": "final", "pairs": {"en-de": lower}}})
    phases.write("sets/test/system-outputs/en-de/Good.txt", [text.upper() for text in OTHER])
    phases.run()
    rows = phases.leaderboard()
    expected = BLEU(lowercase=True).corpus_score([text.upper() for text in OTHER], [OTHER]).score
    assert float(column(of_set(rows, "test"), "bleu")["Good"]) == pytest.approx(expected)
    assert {(row["set"], bool(row["bleu"]), bool(row["chrf++"])) for row in rows} == {
        ("dev", False, True),
        ("test", True, False),
    }
    assert "preliminary" not in phases.text("pairs/test.en-de.html")
    assert "preliminary" in phases.text("pairs/dev.en-de.html")


def test_commands_take_a_set(phases, tmp_path):
    phases.configure(sets={"test": {"define": {"chrf++": {"beta": 3}}}})
    phases.run_stages()
    (file := tmp_path / "New.txt").write_text("\n".join(OTHER))
    assert "--set with one of dev" in mtrank("check", file, "--task", phases.root).stderr
    found = mtrank("preview", file, "--task", phases.root, "--set", "dev")
    assert "dev.en-de: 'New' would rank 2 of 4" in found.stdout
    assert mtrank("export", phases.root, "--set", "test").stdout.startswith("test.en-de: 2 sys")
    arguments = ["-m", "chrf++", "--pair", "en-de", "-r", file, file, "--task", phases.root]
    assert (
        "beta:3" in (scored := mtrank("score", *arguments, "--set", "test")).stdout + scored.stderr
    )


def test_tables_of_scores_and_judgments_name_their_set(phases):
    phases.configure(extra_metrics=["comet-22"])
    rows = [
        f"{name},en-de,{s},0.{n}{len(name)}"
        for name in ("dev", "test")
        for n, s in enumerate(OUTPUTS)
    ]
    phases.write("scores/all.csv", ["set,pair,system,comet-22", *rows[:-1]])
    phases.write("sets/test/human/people.csv", "system,score\nGood,60\nFair,70\n")
    rows = phases.run_stages()
    assert [column(of_set(rows, name), "comet-22")["Fair"] for name in ("dev", "test")] == [
        "0.13",
        "0.14",
    ]
    assert [column(of_set(rows, name), "human")["Fair"] for name in ("dev", "test")] == ["", "70.0"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"sets": {"tset": {}}}, "'test'"),
        ({"sets": {"test": {"budget_usd": 3}}}, "cannot differ by set"),
        ({"sets": {"test": {"metrics": ["blue"]}}}, "'bleu'"),
        ({"weights": {"bleu": 2}}, "no metric of the task"),
        ({"links": {"Home": "javascript:alert(1)"}}, "links.Home"),
    ],
)
def test_mistakes_in_the_settings_are_named(phases, settings, words):
    phases.configure(**settings)
    assert words in phases.errors()[0].message


def test_metrics_that_need_no_source_need_no_source_text(task, tmp_path):
    with_source = task.run_stages()
    task.remove("sources")
    assert task.run_stages() == with_source
    (file := tmp_path / "Short.txt").write_text("Eins.\n")
    assert "1 line" in mtrank("check", file, "--task", task.root).stderr
    task.configure(metrics=["chrf++", "embedding-qe"])
    assert "cannot be computed" in task.error().cause


def test_the_task_speaks_in_its_own_words(task):
    words = {"title": "<b>Fifth</b> task", "introduction": "One.\n\nTwo & three."}
    task.configure(**words, links={"Call": "https://example.org/call"}, languages={"de": "Deutsch"})
    task.run_stages()
    page = task.page("index.html")
    assert page.h1.text == words["title"]
    assert [p.text for p in page.select(".description")] == ["One.", "Two & three."]
    assert page.find("a", string="Call")["href"] == "https://example.org/call"
    assert "English → Deutsch" in task.text()
    assert "German" not in (task.root / "site/downloads/en-de.tex").read_text("utf-8")


def test_one_file_per_language_is_both_source_and_reference(tmp_path):
    task, codes = Task.empty(tmp_path, metrics=["corpus-chrf"]), ["de", "en", "es", "fr", "it"]
    for code in codes:
        task.write(f"texts/{code}.txt", [f"{code * 3} {text}" for text in SOURCES])
    for source, target in permutations(codes, 2):
        for name, code in (("Right", target), ("Echo", source)):
            lines = [f"{code * 3} {text[:-2]}" for text in SOURCES]
            task.write(f"system-outputs/{source}-{target}/{name}.txt", lines)
    rows = task.run_stages()
    assert len(rows) == 40
    for row in rows:
        output = lines_of(task.root / f"data/system-outputs/{row['pair']}/{row['system']}.txt")
        reference = lines_of(task.root / f"data/texts/{row['pair'][3:]}.txt")
        assert float(row["corpus-chrf"]) == pytest.approx(
            CHRF().corpus_score(output, [reference]).score
        )
    matrix = task.page("index.html").select("table.languages tbody tr")
    assert [len(row.select("td a")) for row in matrix] == [4] * 5
    published = json.loads((task.root / "site/downloads/leaderboard.json").read_text("utf-8"))
    assert [row["system"] for row in published["overall"][0]["rows"]] == ["Right", "Echo"]
    assert {cell.text for row in matrix for cell in row.select("td a")} == {"A"}
    assert task.page("index.html").select_one(".leaders li").text == "A Right, first in 20 pairs"
    task.write("system-outputs/de-de/Echo.txt", SOURCES)
    assert "de-de" in task.error().message


def test_a_language_is_named_by_any_of_its_codes(task):
    task.configure(languages={"deu": "Deutsch", "xx": "Nothing"})
    task.run_stages()
    assert "English → Deutsch" in task.text()
    assert len(task.problems("unknown-language")) == 1
