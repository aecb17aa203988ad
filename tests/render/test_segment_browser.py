import contextlib

import pytest
import sacrebleu

from mtrank.config.task import load_config
from mtrank.files import layout
from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.spans import ErrorSpans, Span
from mtrank.render import stage as render
from render.chromium import serious_findings
from support import OUTPUTS, REFERENCE, SOURCES, lines_of

PAGE = "segments/en-de.html"


def texts(page, selector):
    page.wait_for_selector(".segment")
    return page.locator(selector).all_text_contents()


def numbers(page):
    return [int(text.split()[1]) for text in texts(page, ".segment h2")]


def chrf_leads(demo, one, other):
    data = demo.root / "data"
    references = list(zip(*map(lines_of, sorted(data.glob("references/en-de.*"))), strict=True))
    first, second = (lines_of(data / f"system-outputs/en-de/{name}.txt") for name in (one, other))
    score = sacrebleu.CHRF(word_order=2).sentence_score
    rows = enumerate(zip(first, second, references, strict=True), 1)
    return {n: score(a, refs).score - score(b, refs).score for n, (a, b, refs) in rows}


def test_the_largest_gaps_come_first_and_only_the_chosen_systems_load(visit, demo):
    leads = chrf_leads(demo, "Heron", "Plover")
    page = visit(demo, f"{PAGE}?system=heron&system=plover")
    expected = sorted(leads, key=lambda n: -abs(leads[n]))
    assert numbers(page) == expected[:20]
    assert texts(page, ".change")[0].replace("−", "-") == f"{-leads[expected[0]]:+.1f}"
    loaded = {url.rpartition("/")[2] for url in page.requested if "/en-de/" in url}
    assert loaded == {"testset.js", "heron.js", "plover.js"}
    page.get_by_role("button", name="Next").click()
    assert numbers(page) == expected[20:]
    page.select_option("[name=order]", "behind")
    page.reload()
    assert numbers(page) == sorted(leads, key=leads.get)[:20]


def test_systems_can_be_added_and_removed(visit, demo):
    page = visit(demo, f"{PAGE}?system=heron&system=plover&segment=5")
    assert numbers(page) == [5]
    page.locator("[name=system]").nth(2).select_option("dodo")
    page.wait_for_selector("h3:has-text('Dodo')")
    assert texts(page, ".translation h3")[:3] == ["Heron-70B", "Plover-7B", "Dodo-0.05B"]
    for _ in range(2):
        page.locator("[name=system]").nth(1).select_option("")
    page.reload()
    assert set(texts(page, ".translation h3")) == {"Heron-70B"}


def test_domain_and_search_narrow_the_segments(visit, demo):
    page = visit(demo, f"{PAGE}?domain=social&order=text")
    assert numbers(page) == [7, 8, 9, 10, 11, 12]
    page.fill("[name=q]", lines_of(demo.root / "data/sources/en-de.txt")[9].upper())
    assert numbers(page) == [10]


def test_differing_words_are_marked(visit, task):
    task.configure(site={"publish_text": True})
    task.run_stages()
    page = visit(task, f"{PAGE}?system=good&system=fair&segment=1")
    assert texts(page, ".passage") == [
        SOURCES[0],
        REFERENCE[0],
        OUTPUTS["Good"][0],
        OUTPUTS["Fair"][0],
    ]
    assert texts(page, ".passage mark") == ["dem warmen", "einem"]


def test_error_spans_count_code_points_in_a_right_to_left_script(visit, task):
    arabic = "😀 القطة تنام على السطح"
    task.add_pair("en-ar")
    task.write("system-outputs/en-ar/Good.txt", [arabic, "", "x"])
    task.configure(site={"publish_text": True})
    task.run_stages()
    spans = [Span(2, 12, "minor"), Span(8, 12, "critical", "<b>"), Span(0, 0, "major", "omission")]
    with contextlib.chdir(task.root):
        records.save(
            ErrorSpans({"Good": [spans, [], []]}),
            records.spans_file(records.scores_file("chrf++", Board("en-ar"))),
        )
        render.run(load_config(layout.CONFIG))
    page = visit(task, "segments/en-ar.html?system=good&system=fair&segment=1")
    assert texts(page, ".passage .minor") == ["القطة "]
    assert texts(page, ".passage .critical") == ["تنام"]
    assert texts(page, ".errors mark") == ["minor", "critical: <b>", "major: omission"]
    assert texts(page, ".errors q") == ["القطة تنام", "تنام"]
    assert texts(page, ".passage[dir=ltr]") == SOURCES[:1]
    assert texts(page, ".translation .passage[dir=rtl]")[0] == arabic
    assert serious_findings(page) == []


@pytest.mark.parametrize("by_segment", [True, False])
def test_missing_scores_and_missing_texts_are_said(visit, task, by_segment):
    systems = [*OUTPUTS, "Textless"]
    rows = ["pair,system,score,metric"] + [f"en-de,{s},{n},bleurt" for n, s in enumerate(systems)]
    if by_segment:
        rows = [f"{rows[0]},segment"] + [f"{row},{n}" for row in rows[1:] for n in (1, 2, 3)]
        rows[1] = "en-de,Good,,bleurt,1"
    task.write("scores/s.csv", rows)
    task.configure(metrics=["bleurt"], max_missing_share=0.5, site={"publish_text": True})
    task.run_stages()
    page = visit(task, f"{PAGE}?system=good&system=textless")
    assert numbers(page) == ([2, 3, 1] if by_segment else [1, 2, 3])
    assert ("no score" in texts(page, ".scores b")) == by_segment
    assert "has no translations here" in page.inner_text("#summary")


def test_the_canary_goes_with_every_file_of_text(task):
    canary = "BENCHMARK DATA. canary GUID 1234"
    for path in (task.root / "data").rglob("*.txt"):
        path.write_text(f"{canary}\n{path.read_text()}")
    task.configure(site={"publish_text": True})
    task.run_stages()
    files = [path.read_text() for path in task.root.glob("site/segments/en-de/**/*.js")]
    assert [canary in text for text in files] == [True] * 4
