import contextlib
import hashlib
from dataclasses import replace

import pytest

from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.scores import Scores
from mtrank.rank import stage as rank
from mtrank.render import stage as render
from mtrank.render.display import heat
from mtrank.render.slugs import slugs
from support import OUTPUTS, REFERENCE, column

NAMES = [
    "Command A+ with-reasoning",
    "GPT 5.5",
    "Tähetorn",
    "007",
    "NA",
    "good",
    "<div id=sec1>",
    "<script>",
    "=SUM(A1)",
    "50%_&",
    "{wildcard} $(id) 'quoted\"",
]


def test_names_are_kept_as_written(task):
    for name in NAMES:
        task.write(f"system-outputs/en-de/{name}.txt", [name, *OUTPUTS["Fair"][1:]])
    task.write("systems.csv", ["system,display_name", "Poor,a/b"])
    task.configure(name="<b>Task</b>")
    task.run()
    assert set(column(task.leaderboard(), "autorank")) == {*NAMES, *OUTPUTS}
    assert {row["System"] for row in task.table()} == {*NAMES, "Good", "Fair", "a/b"}
    assert not task.page().select("#sec1, b")
    assert column(task.leaderboard(), "display_name")["=SUM(A1)"] == "'=SUM(A1)"


def test_the_index_links_each_pair_by_its_languages(task):
    task.add_pair("cs-sr_Latn_RS")
    task.run_stages()
    links = {a["href"]: a.get_text() for a in task.page("index.html").select("#pairs a")}
    assert links == {
        "pairs/cs-sr_Latn_RS.html": "Czech → Serbian (Latin, Serbia)",
        "pairs/en-de.html": "English → German",
    }
    assert "preliminary" in task.text("index.html")
    assert "preliminary" in task.text()


def test_file_names_are_safe_and_distinct():
    names = [*NAMES, "Good", "a/b", "a b", "..", "翻訳", "翻译", "CON", "x" * 300, "x" * 301]
    found = slugs(names)
    assert len({slug.casefold() for slug in found.values()}) == len(names)
    assert all(slug.replace("-", "").isalnum() and slug.isascii() for slug in found.values())
    assert max(map(len, found.values())) < 100
    assert (found["Tähetorn"], found["GPT 5.5"]) == ("tahetorn", "gpt-5-5")
    assert found["CON"] != "con"


def test_system_level_scores_are_said_to_have_no_interval(task):
    task.write(
        "scores/s.csv", ["pair,system,bleurt", "en-de,Good,3", "en-de,Fair,2", "en-de,Poor,1"]
    )
    task.configure(metrics=["bleurt"], humeval={"constrained": 0, "total": 1})
    assert set(column(task.run_stages(), "rank_low").values()) == {""}
    assert "Rank range" not in task.table()[0]
    for page in ("pairs/en-de.html", "systems/good.html"):
        assert "There is no interval: at least one ranked metric has system-level" in task.text(
            page
        )


def test_a_ranked_reference_is_marked_and_takes_no_place_in_the_quotas(task):
    task.write("references/en-de.refB.txt", REFERENCE)
    task.configure(rank_references=["refB"], humeval={"constrained": 0, "total": 1})
    selected = column(task.run_stages(), "humeval")
    assert list(selected.items())[:2] == [("refB", "false"), ("Good", "true")]
    assert [mark.parent.get_text() for mark in task.page().select("#ranking .human")] == ["refB"]


def test_one_system_has_every_page(task):
    for system in ("Fair", "Poor"):
        task.remove(f"system-outputs/en-de/{system}.txt")
    task.run_stages()
    assert [(row["AutoRank ↓"], row["Rank range"]) for row in task.table()] == [("1.0", "1")]
    assert "Place 1 of 1" in task.text("systems/good.html")


def test_a_system_page_has_its_own_warnings_and_the_method_page_the_cut_segments(task):
    task.write("system-outputs/en-de/Poor.txt", ["Hund.", "", "Birnen."])
    task.run_stages()
    with contextlib.chdir(task.root):
        path = records.scores_file("chrf++", Board("en-de"))
        records.save(replace(records.load(Scores, path), cut={"Poor": 2, "Good": 0}), path)
        rank.run(task.config())
        render.run(task.config())
    warnings = [item.get_text() for item in task.page("systems/poor.html").select(".warnings li")]
    assert warnings[0] == "chrF++ cut 2 segments at its token limit."
    assert warnings[1].startswith("Segment 2: 1 of 3 translations is empty.")
    assert not task.page("systems/good.html").select(".warnings")
    [row] = task.page("method.html").select("#cut tbody tr")
    assert [cell.get_text() for cell in row.select("th, td")] == [
        "Poor",
        "en-de",
        "chrF++",
        "2 of 3",
    ]


def test_the_test_sets_hashes_are_those_of_its_files(demo):
    shown = {code.get_text() for code in demo.page("method.html").select("#test-sets code")}
    files = [*demo.root.glob("data/sources/*"), *demo.root.glob("data/references/*")]
    assert shown == {hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


@pytest.mark.parametrize("broken", [40, -4000])
def test_a_broken_system_does_not_flatten_the_colours(broken):
    assert heat([54, 53, 52, 51, 50, 49, broken], True) == [5, 3, 2, 0, -1, -1, -5]
    assert heat([1, 2, 3], False) == [5, 0, -5]


def test_the_method_page_gives_a_judges_cost(task):
    task.run_stages()
    assert "replies cost" not in task.text("method.html")
    with contextlib.chdir(task.root):
        path = records.scores_file("chrf++", Board("en-de"))
        records.save(replace(records.load(Scores, path), cost_usd=1234.5), path)
        rank.run(task.config())
        render.run(task.config())
    assert "replies cost US$1,234.50" in task.text("method.html")


def test_one_exclusion_stands_once_under_its_display_name(task):
    task.add_pair("en-nl")
    task.write("systems.csv", "system,display_name\nPoor,Poor MT\n")
    task.configure(exclude={"Poor": "Late."})
    task.run_stages()
    assert [item.text for item in task.page("index.html").select("#not-ranked li")] == [
        "Poor MT in all 2 pairs. Excluded by the organizers: Late."
    ]
