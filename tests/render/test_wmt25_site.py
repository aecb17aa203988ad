"""The site on WMT25's released scores: 31 pairs, and up to 43 systems in a table."""

import json
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import openpyxl
import pandas as pd
import pytest

from mtrank import autorank
from mtrank.collect.stage import collect
from mtrank.config.task import load_config
from mtrank.files import layout
from mtrank.rank.board import rank_board
from mtrank.render.latex import PREAMBLE
from render.chromium import PHONE, broken_links, overflows, serious_findings, shown
from render.pdflatex import compile_pdf
from support import read_tsv

PAIR = "pairs/en-ja_JP.html"


def correlations_match(by_pair, public_data):
    """For each published correlation that `by_pair` has too."""
    return [
        ours == pytest.approx(float(row["pearson"]), abs=0.005)
        for row in read_tsv(public_data / "expected/wmt25-metric-correlations.tsv")
        if (ours := by_pair[row["pair"]].get(row["metric_a"], {}).get(row["metric_b"])) is not None
    ]


def test_the_sites_correlations_equal_the_published_ones(wmt25, public_data):
    """13 pairs are ranked by five metrics, 16 by four, and 2 by one."""
    pairs = json.loads((wmt25.root / "site/downloads/leaderboard.json").read_text())["pairs"]
    by_pair = {name: pair["correlations"] for name, pair in pairs.items()}
    assert correlations_match(by_pair, public_data) == [True] * (13 * 10 + 16 * 6)


def test_with_every_metric_in_every_pair_all_published_correlations_match(wmt25, public_data):
    pairs = {pair: {"references": True, "low_resource": False} for pair in wmt25.config().pairs}
    config = load_config(wmt25.root / layout.CONFIG, {"pairs": pairs})
    collected = collect(config, wmt25.root / layout.DATA)
    by_pair = {
        plan.board.pair: rank_board(
            config, plan, {s.metric: s for s in collected.imported if s.board == plan.board}
        ).correlations
        for plan in collected.plan.boards
    }
    assert correlations_match(by_pair, public_data) == [True] * 310


def test_every_rank_range_holds_its_systems_place(wmt25):
    for pair in {row["pair"] for row in wmt25.leaderboard()}:
        rows = read_tsv(wmt25.root / f"site/downloads/{pair}.tsv")
        for row in rows:
            place = 1 + sum(float(other["autorank"]) < float(row["autorank"]) for other in rows)
            assert int(row["rank_low"]) <= place <= int(row["rank_high"])


def test_pages_say_where_the_judges_have_another_leader(wmt25):
    table = pd.read_csv(wmt25.root / "results/leaderboard.tsv", sep="\t", index_col="display_name")
    index, split = wmt25.page("index.html"), 0
    for pair, own in table.dropna(subset="gemba-esa-gpt-4.1").groupby("pair"):
        leader = autorank(own.filter(like="gemba")).index[0]
        words = f"the judges alone, {leader} is first"
        entry = index.select_one(f".pairs a[href='pairs/{pair}.html']").parent.text
        assert (words in wmt25.text(f"pairs/{pair}.html")) == (words in entry)
        assert (words in entry) == (leader != own.index[0])
        split += words in entry
    assert split == 19


def test_the_overall_verdict_says_whom_the_judges_put_first(wmt25):
    table = pd.read_csv(wmt25.root / "results/leaderboard.tsv", sep="\t", index_col="display_name")
    by_pair = table.dropna(subset="gemba-esa-gpt-4.1").groupby("pair")
    scaled = [
        (autorank(own.filter(like="gemba")).autorank - 1) / (len(own) - 1) for _, own in by_pair
    ]
    leader = pd.concat(scaled, axis=1).dropna().mean(axis=1).idxmin()
    overall = wmt25.page("index.html").select_one("#overall")
    assert leader not in overall.select_one(".verdict strong").text
    assert f"{leader} is first, over the 29 pairs" in overall.select_one(".notice").text


def test_the_index_shows_places_and_the_best_constrained_system(wmt25):
    index, rows = wmt25.page("index.html"), wmt25.leaderboard()
    own = [row for row in rows if row["pair"] == "en-bho_IN"]
    modest = next(row for row in own if row["constrained"] == "true")
    assert f"Best constrained: {modest['display_name']}, place {modest['place']}" in index.text
    cell = index.select_one("#heatmap a[href='pairs/en-bho_IN.html#s-nllb']")
    [row] = [row for row in own if row["system"] == "NLLB"]
    assert cell.text.split() == [row["place"], f"{float(row['autorank']):.1f}"]
    assert "at most 20 billion parameters" in index.text


def test_pages_give_the_reason_for_a_pairs_metrics(wmt25):
    for pair, reason in (
        ("en-it_IT", "the hybrids measure what"),
        ("en-bho_IN", "an LLM's command"),
    ):
        assert reason in wmt25.text(f"pairs/{pair}.html")
        assert reason in wmt25.page("method.html").select_one("#choice").text


def test_downloads_have_the_year_numbers_and_tables_that_fit_any_page(wmt25, tmp_path):
    folder = wmt25.root / "site/downloads"
    assert "year = {2025}" in (folder / "citation.bib").read_text()
    header, *rows = openpyxl.load_workbook(folder / "leaderboard.xlsx").active.values
    assert {row[header.index("params_b")] for row in rows} >= {7, "<1", None}
    parts = [r"\documentclass[11pt]{article}", PREAMBLE, r"\begin{document}", "x"]
    (tmp_path / "a.tex").write_text(
        "\n".join([*parts, (folder / "en-cs_CZ.tex").read_text(), r"\end{document}"])
    )
    compile_pdf(tmp_path, "a.tex", tmp_path)


def test_no_link_is_broken(wmt25):
    assert broken_links(wmt25.root / "site") == set()


def test_the_tables_compile(wmt25, tmp_path):
    compile_pdf(wmt25.root / "site/downloads", "tables.tex", tmp_path)


def test_the_largest_pair_page_is_under_300_kb_with_its_assets(visit, wmt25):
    largest = max(wmt25.root.glob("site/pairs/*"), key=lambda path: path.stat().st_size)
    page = visit(wmt25, f"pairs/{largest.name}")
    files = [Path(url2pathname(urlsplit(url).path)) for url in page.requested]
    assert {file.suffix for file in files} == {".html", ".css", ".js"}
    assert sum(file.stat().st_size for file in files) < 300_000


def test_a_deep_link_sorts_and_filters(visit, wmt25, public_data):
    published = read_tsv(public_data / "expected/wmt25-autorank.tsv")
    rows = [row for row in published if (row["pair"], row["constrained"]) == ("en-ja_JP", "true")]
    page = visit(wmt25, f"{PAIR}?track=constrained&sort=-m:metricx-24-hybrid-xl")
    expected = sorted((float(row["metricx-24-hybrid-xl"]) for row in rows), reverse=True)
    assert list(map(float, shown(page, "MetricX-24-Hybrid-XL ↑"))) == expected
    page.select_option("[name=domain]", "speech")
    ours = zip(shown(page, "System"), shown(page, "published AutoRank ↓"), strict=True)
    assert dict(ours) == {row["display_name"]: row["autorank"] for row in rows}


@pytest.mark.parametrize("path", ["index.html", PAIR, "systems/yolu.html", "method.html"])
def test_pages_are_accessible_and_fit_a_phone_and_paper(visit, wmt25, path):
    page = visit(wmt25, path, viewport=PHONE)
    assert not overflows(page)
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 703, "height": 1000})  # A4 within its margins
    page.emulate_media(media="print")
    assert not overflows(page)
