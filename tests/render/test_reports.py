"""Each team's private report."""

import shlex
import shutil
import statistics

import pytest
from bs4 import BeautifulSoup

from render.chromium import PHONE, overflows, serious_findings
from support import OUTPUTS, REFERENCE, Task, column


def report(task, team):
    page = BeautifulSoup((task.root / f"results/reports/{team}.html").read_bytes(), "html.parser")
    page.style.decompose()
    return page


@pytest.fixture
def reported(demo, tmp_path, call):
    task = Task(shutil.copytree(demo.root, tmp_path / "demo"))
    assert call("report", task.root)[0] == 0
    return task


def test_it_has_the_teams_results_beside_the_best_and_the_median(reported):
    page, rows = report(reported, "Falconry"), reported.leaderboard()
    shown = [[cell.text for cell in row.select("td")] for row in page.select("#places tbody tr")]
    own = [row for row in rows if row["team"] == "Falconry"]
    assert [(cells[0], cells[1].split()[0]) for cells in shown] == [
        (row["display_name"], row["place"] or "none") for row in own
    ]
    field = [float(row["chrf++"]) for row in rows if row["pair"] == "en-bho"]
    cells = [cell.text for cell in page.select("#entry-1 tbody tr")[0].select("td")]
    assert cells[:3] == [
        f"{x:.2f}" for x in (float(own[0]["chrf++"]), max(field), statistics.median(field))
    ]
    assert all(words in page.text for words in ("weakest domain", "nw:2", "place 2 of 7"))


def test_it_stands_alone_and_fits_a_phone_and_paper(reported, visit):
    base = f"{(reported.root / 'results/reports').as_uri()}/"
    page = visit(reported, "Falconry.html", base=base, viewport=PHONE)
    assert (page.requested, overflows(page)) == ([f"{base}Falconry.html"], False)
    assert serious_findings(page) == []
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert not overflows(page)


def test_it_quotes_the_teams_lines_and_names_no_rival_or_reference(task, call):
    looped = "<b>Regen</b> " * 60
    task.write("system-outputs/en-de/Loop.txt", [REFERENCE[0], looped, REFERENCE[2]])
    task.write("system-outputs/en-de/Mimic.txt", OUTPUTS["Good"])
    task.write("systems.csv", "system,team\nLoop,A/B\nPoor,Crows\n")
    task.configure(exclude={"Poor": "It is a copy of Mimic."})
    task.run_stages()
    call("report", task.root)
    names = {path.stem for path in task.root.glob("results/reports/*.html")}
    assert names == {"Good", "Fair", "Mimic", "Crows", "_a-b"}
    assert looped.startswith(report(task, "_a-b").blockquote.text[:-1])
    assert "Line 2" in report(task, "_a-b").text
    assert "the very same translations" in report(task, "Mimic").text
    assert "Poor is not ranked" in report(task, "Crows").text
    for name in names:
        text = str(report(task, name))
        assert [word for word in [*names - {name}, *REFERENCE] if word in text] == []


@pytest.mark.parametrize(
    "settings", [{}, {"define": {"bleu": {"lowercase": True}}}, {"unscored": {"documents": "y"}}]
)
def test_its_command_gives_the_scores_again(task, call, monkeypatch, settings):
    task.write("documents/en-de.docs", ["a\tx", "b\ty", "a\tz"])
    task.write("system-outputs/en-de/It's.txt", [text.upper() for text in OUTPUTS["Fair"]])
    task.configure(metrics=["chrf++", "bleu"], **settings)
    rows = task.run_stages()
    call("report", task.root)
    monkeypatch.chdir(task.root)
    said = call(*shlex.split(report(task, "_it-s").select_one(".recipe").text)[1:])[1]
    [line] = [line for line in said.splitlines() if "It's" in line and "  " in line]
    for name in ("chrf++", "bleu"):
        score = float(column(rows, name)["It's"])
        assert {f"{score:.1f}", f"{score:.2f}"} & {*line.split()}


def test_it_needs_current_results_and_drops_the_reports_of_the_gone(task, call):
    task.run_stages()
    call("report", task.root)
    task.remove("system-outputs/en-de/Poor.txt")
    assert "changed since en-de was ranked" in call("report", task.root)[1]
    task.run_stages()
    call("report", task.root)
    assert {path.stem for path in task.root.glob("results/reports/*.html")} == {"Good", "Fair"}


def test_imported_scores_are_enough(wmt25, call):
    assert call("report", wmt25.root)[0] == 0
    rows = [row for row in wmt25.leaderboard() if row["system"] == "Shy"]
    page = report(wmt25, "Shy")
    assert len(page.select("#places tbody tr")) == len(rows) == 31
    assert "Gemini" not in page.text
