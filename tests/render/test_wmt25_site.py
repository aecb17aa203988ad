"""The site on WMT25's released scores: 31 pairs, and up to 43 systems in a table."""

import json
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from mtrank.collect.stage import collect
from mtrank.config.task import load_config
from mtrank.files import layout
from mtrank.rank.board import rank_board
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
