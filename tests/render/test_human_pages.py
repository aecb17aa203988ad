import shutil

import numpy as np
import pytest

from human.judged import appraise_row, appraise_rows, as_csv, published
from mtrank.files import layout
from render.chromium import PHONE, broken_links, overflows, serious_findings, shown
from render.pdflatex import compile_pdf
from support import REPOSITORY, Task, lines_of

QUALITY = {"Heron": 90, "refA": 89, "Kestrel": 60, "Albatross": 59, "Wren": 20}
MARK = [{"start_i": 0, "end_i": 2, "severity": "major"}]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """The demo, with invented judgments of one pair."""
    task = Task(tmp_path_factory.mktemp("judged"))
    shutil.copytree(REPOSITORY / layout.DATA, task.root / layout.DATA)
    task.configure(
        (REPOSITORY / layout.CONFIG).read_text().partition("pairs:")[0]
        + "site: {publish_text: true}\npairs: {en-de: {status: final}}\n"
    )
    documents = [line.split("\t")[1] for line in lines_of(task.root / "data/documents/en-de.docs")]
    noise = np.random.default_rng(0)
    rows = [
        appraise_row(system, at, mean + noise.integers(-9, 10), spans=MARK, document=document)
        for system, mean in QUALITY.items()
        for at, document in enumerate(documents)
    ]
    task.write("human/esa.csv", as_csv(rows))
    task.run_stages()
    return task


def test_the_human_ranking_leads_and_the_rest_follow_by_autorank(judged, visit):
    page = visit(judged, "pairs/en-de.html")
    assert page.locator("main table").first.get_attribute("id") == "human-ranking"
    assert shown(page, "Rank range", "#human-ranking")[:5] == ["1–2", "1–2", "3–4", "3–4", "5"]
    assert shown(page, "Cluster", "#human-ranking")[:5] == ["1", "1", "2", "2", "3"]
    rest = [r for r in judged.leaderboard() if r["pair"] == "en-de" and r["system"] not in QUALITY]
    names = page.locator("#unjudged .name bdi").all_text_contents()
    assert names == [row["display_name"] for row in rest if row["place"]]
    assert "The first 5 rows are final" in judged.text()
    assert "This ranking is preliminary" in judged.text("pairs/en-ja.html")
    assert "ranking covers 1 of 3 language pairs" in judged.text("index.html")
    assert "People put it in place 5 of 5" in judged.text("systems/wren.html")
    assert not broken_links(judged.root / "site")


@pytest.mark.parametrize("path", ["pairs/en-de.html", "agreement.html"])
def test_pages_are_accessible_and_fit_a_phone(judged, visit, path):
    page = visit(judged, path, viewport=PHONE)
    assert not overflows(page)
    assert not serious_findings(page)


def test_the_human_table_sorts_and_filters(judged, visit):
    page = visit(judged, "pairs/en-de.html?sort-human=-place")
    assert shown(page, "#", "#human-ranking")[:5] == ["5", "4", "3", "2", "1"]
    page.select_option("[name=track]", "constrained")
    names = {name.strip() for name in shown(page, "System")} - {"Kestrel-7B"}  # it has no place
    assert set(page.locator("#human-ranking tr:visible .name bdi").all_text_contents()) == names
    page.select_option("[name=domain]", "news")
    assert page.locator("#human-ranking th[data-domain]:visible").count() == 1


def test_the_other_pages_lead_to_the_human_table(judged):
    assert "Best system by people: Heron" in judged.text("index.html")
    assert "(rank range 1–2)" in judged.text("index.html")
    assert judged.page("systems/wren.html").select('a[href="../pairs/en-de.html#h-wren"]')
    assert "not judged" in judged.text("systems/dodo.html")
    assert "Error Span Annotation (ESA)" in judged.text()


def test_the_plot_puts_better_systems_higher(judged, visit):
    dots = visit(judged, "agreement.html").locator("#en-de svg").first.locator("circle").all()
    heights = [dot.bounding_box()["y"] for dot in dots]
    assert len(heights) == 4
    assert heights == sorted(heights)


def test_human_spans_show_in_the_segment_browser(judged, visit):
    page = visit(judged, "segments/en-de.html?system=wren&system=dodo&segment=1")
    text = lines_of(judged.root / "data/system-outputs/en-de/Wren.txt")[0]
    assert page.locator(".translation .passage mark.major").text_content() == text[:3]
    assert "Human no score" in page.locator(".translation").last.text_content()


def test_the_latex_has_both_rankings(judged, tmp_path):
    tables = (judged.root / "site/downloads/en-de.tex").read_text("utf-8")
    assert tables.index("final human ranking") < tables.index(": automatic ranking")
    compile_pdf(judged.root / "site/downloads", "tables.tex", tmp_path)


def test_an_anonymous_system_stays_anonymous(task):
    task.write("human/a.csv", as_csv(appraise_rows()))
    task.configure(site={"anonymous": {"Poor": "Hidden"}, "publish_text": True})
    task.run_stages()
    assert "Hidden" in published(task)["pairs"]["en-de"]["human"]["results"]
    for path, content in task.outputs().items():
        assert path.parts[0] != "site" or b"Poor" not in content


def test_a_task_without_judgments_has_no_agreement_page(task):
    task.run_stages()
    assert not (task.root / "site/agreement.html").exists()
    assert "Agreement" not in task.text("index.html")


def test_spans_on_a_reference_show_too(judged, visit):
    page = visit(judged, "segments/en-de.html?system=wren&segment=1")
    text = lines_of(judged.root / "data/references/en-de.refA.txt")[0]
    assert page.locator(".reference mark.major").text_content() == text[:3]
