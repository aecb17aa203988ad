import json
import subprocess
import sys

import openpyxl
import pytest

from mtrank.render.tex import escape
from render.pdflatex import compile_pdf
from support import OUTPUTS, column, read_tsv

NAMES = [
    "=SUM(A1)",
    "[x] 50%_& $^~{#}",
    "\\input{x}",
    '*<1>|"`',
    "Tähetorn Þórð Łę ș",
    "翻訳 Ж\x01",
]


@pytest.fixture
def hostile(task):
    for name in NAMES:
        task.write(f"system-outputs/en-de/{name}.txt", [name, *OUTPUTS["Fair"][1:]])
    for number in range(45):
        task.write(f"system-outputs/en-de/{number:03}.txt", ["Dach" * number, *OUTPUTS["Poor"][1:]])
    task.write("systems.csv", ["system,display_name", "Poor,#REF!"])
    task.configure(name="R&D 100% {task", site={"authors": ["Müller, A.", "B_C"], "year": 2025})
    task.run_stages()
    return task.root / "site/downloads"


def test_every_format_holds_the_leaderboards_numbers(demo):
    folder, expected = demo.root / "site/downloads", demo.leaderboard()
    table = read_tsv(folder / "leaderboard.tsv")
    assert [{key: row[key] for key in expected[0]} for row in table] == expected
    assert read_tsv(folder / "en-ja.tsv") == [row for row in table if row["pair"] == "en-ja"]
    header, *rows = openpyxl.load_workbook(folder / "leaderboard.xlsx").active.values
    pairs = json.loads((folder / "leaderboard.json").read_text())["pairs"]
    systems = [system for pair in pairs.values() for system in pair["systems"] + pair["other_runs"]]
    for row, cells, system in zip(table, rows, systems, strict=True):
        cells = dict(zip(header, cells, strict=True))
        assert row["system"] == cells["system"] == system["system"]
        assert float(row["chrf++"]) == system["scores"]["chrf++"] == pytest.approx(cells["chrf++"])
        interval = system.get("certainty", system)["interval"]
        assert [float(row["autorank_low"]), float(row["autorank_high"])] == interval
        printed = "${:.1f}$" if row["place"] else "$({:.1f})$"
        assert printed.format(float(row["autorank"])) in next(
            line
            for line in (folder / f"{row['pair']}.tex").read_text().splitlines()
            if row["display_name"] in line
        )


def test_names_are_never_formulas(hostile):
    sheet = openpyxl.load_workbook(hostile / "leaderboard.xlsx").active
    assert {cell.data_type for cell in sheet["B"] + sheet["I"]} == {"s"}
    assert "#REF!" in {cell.value for cell in sheet["I"]}
    assert {cell.value for cell in sheet["B"]} >= {*NAMES[:-1], "007"}
    assert "'=SUM(A1)" in column(read_tsv(hostile / "leaderboard.tsv"), "autorank")


def test_a_long_table_of_hostile_names_compiles(hostile, tmp_path):
    compile_pdf(hostile, "tables.tex", tmp_path)


def test_a_pairs_table_and_the_citation_compile_in_a_paper(hostile, tmp_path):
    needs = (hostile / "en-de.tex").read_text().splitlines()[0].removeprefix("% Needs ")
    (hostile / "paper.tex").write_text(
        rf"\documentclass[twocolumn]{{article}}\usepackage[margin=2.5cm]{{geometry}}{needs}"
        r"\begin{document}Text.\input{en-de}\end{document}"
    )
    compile_pdf(hostile, "paper.tex", tmp_path)
    entry = (hostile / "citation.bib").read_text()
    assert entry.count("{") == entry.count("}")
    assert r"author = {M{\"{u}}ller, A. and B\_C}," in entry
    assert "year = {2025}," in entry


def test_what_pdflatex_cannot_set_is_spelled_out():
    assert escape("a--b Ж") == "a-{}-b {[U+0416]}"


def test_the_method_pages_recipe_gives_the_published_autorank(task):
    task.write("scores/s.csv", ["pair,system,e", "en-de,Good,9", "en-de,Fair,1", "en-de,Poor,4"])
    define = {"e": {"kind": "imported", "higher_is_better": False}}
    task.configure(
        metrics=["chrf++", "e"], define=define, ranking="wmt24", pairs={"en-de": {"scale_to": 9}}
    )
    expected = [float(row["autorank"]) for row in task.run_stages()]
    recipe = task.page("method.html").select_one("#recipe").get_text()
    script = f"print = lambda frame: __builtins__.print(frame.autorank.tolist())\n{recipe}"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=task.root / "site/downloads"
    )
    assert json.loads(printed) == pytest.approx(expected)
