"""The overall ranking: by hand, and on simulated tasks whose truth is known."""

import json

import numpy as np
import openpyxl
import pytest

from mtrank.config.task import Config
from mtrank.metrics.summary import summarize
from mtrank.model.board import Board
from mtrank.model.plan import BoardPlan, MetricChoice, SystemInfo
from mtrank.model.segments import Segments
from mtrank.rank.board import rank_board
from mtrank.rank.overall import OverallRanker
from render.pdflatex import compile_pdf
from support import Task, read_tsv

SCORES = {
    "en-de": {"Auk": 0.9, "Bat": 0.8, "Cod": 0.5},
    "en-fr": {"Auk": 0.6, "Bat": 0.7, "Cod": 0.5, "Doe": 0.9, "Elk": 0.55},
}


@pytest.fixture
def scored(tmp_path):
    task = Task(tmp_path)
    rows = [f"{pair},{name},{x}" for pair, own in SCORES.items() for name, x in own.items()]
    task.write("scores/comet.csv", ["pair,system,comet-22", *rows])
    task.write("systems.csv", "system,constrained\nAuk,no\nBat,no\nCod,yes\nDoe,yes\nElk,no\n")
    return task


def overall(task, **settings):
    task.configure(metrics=["comet-22"], overall=settings)
    task.run_stages()
    rows = read_tsv(task.root / "results/overall.tsv")
    return [(r["system"], r["place"], r["score"] and round(float(r["score"]), 6)) for r in rows]


def test_autoranks_are_put_on_one_scale_and_partial_entries_stand_apart(scored):
    # As shares of each pair's range: Auk 0 and 3/4, Bat 1/4 and 1/2, Cod 1 and 1.
    ranked = [("Auk", "1", 1.75), ("Bat", "1", 1.75), ("Cod", "3", 3)]
    assert overall(scored) == [*ranked, ("Doe", "", ""), ("Elk", "", "")]
    page = scored.page("index.html")
    assert "Doe" not in page.select_one("#overall-ranking").text
    assert "Doe" in page.select_one(".apart").text
    assert page.select("#overall-ranking tbody tr")[2].select("td")[-1].text == "1"  # in its track


def test_a_metrics_mean_can_count_an_absent_pair_as_the_worst(scored):
    assert overall(scored, by="comet-22")[:2] == [("Auk", "1", 0.75), ("Bat", "1", 0.75)]
    assert overall(scored, missing="zero")[2:4] == [("Doe", "3", 3), ("Elk", "4", 4.75)]
    mine = {"mine": {"kind": "imported", "bounds": [0, 1]}}
    scored.write(
        "scores/comet.csv",
        (scored.root / "data/scores/comet.csv").read_text().replace("comet-22", "mine"),
    )
    scored.configure(metrics=["mine"], define=mine, overall={"by": "mine", "missing": "zero"})
    scored.run_stages()
    rows = read_tsv(scored.root / "results/overall.tsv")
    assert [(row["system"], row["score"], row["pairs"]) for row in rows[3:]] == [
        ("Doe", "0.45", "1"),
        ("Elk", "0.275", "1"),
    ]


def test_every_download_has_it_unless_it_is_off(scored, tmp_path_factory):
    overall(scored)
    folder = scored.root / "site/downloads"
    assert read_tsv(folder / "overall.tsv") == read_tsv(scored.root / "results/overall.tsv")
    assert openpyxl.load_workbook(folder / "leaderboard.xlsx")["Overall"]["B4"].value == "Cod"
    assert (
        json.loads((folder / "leaderboard.json").read_text())["overall"][0]["rows"][2]["score"] == 3
    )
    assert (folder / "overall.tex").read_text() in (folder / "tables.tex").read_text()
    compile_pdf(folder, "tables.tex", tmp_path_factory.mktemp("pdf"))
    assert overall(scored, enabled=False) == []
    assert not list(folder.glob("overall*"))
    assert "Overall" not in scored.text("index.html")


QUALITY, DOCUMENTS, PAIRS = (
    np.array([2, 1.2, 1, 1, 0.4, -1]),
    40,
    ["en-de", "en-fr", "en-it", "en-ja"],
)


def simulate(seed, by, names_are_shared):
    """A document that suits a system does so in every target language."""
    normal, systems = np.random.default_rng(seed).normal, [f"s{n}" for n in range(len(QUALITY))]
    config = Config(name="Test", metrics=["bleurt"], overall={"by": by})
    suits, choice = normal(size=(len(systems), DOCUMENTS)), MetricChoice(["bleurt"], [], "")
    plans = [
        BoardPlan(
            Board(pair),
            {name: SystemInfo(name) for name in systems},
            Segments(
                [""] * DOCUMENTS,
                [f"{n}{'' if names_are_shared else pair}" for n in range(DOCUMENTS)],
            ),
            choice,
            [],
        )
        for pair in PAIRS
    ]
    ranker = OverallRanker(config, plans)
    for plan in plans:
        values = QUALITY[:, None] + suits + normal(0, 0.5, suits.shape)
        scores = {"bleurt": summarize(config.metric("bleurt"), plan.board, "", systems, values)}
        ranker.add(rank_board(config, plan, scores), scores)
    return sorted(ranker.finish().rows, key=lambda row: row.system)


def coverage(by, names_are_shared=True):
    tasks = [simulate(seed, by, names_are_shared) for seed in range(200)]
    truth = QUALITY if by == "bleurt" else np.interp(QUALITY, [-1, 2], [6, 1])
    low, high = np.array([[row.interval for row in rows] for rows in tasks]).transpose(2, 0, 1)
    rate = np.mean(((low <= truth) & (truth <= high))[:, 1:-1])  # the ends of the scale are pinned
    print(f"\n{by}, draws {'shared' if names_are_shared else 'apart'}: {rate:.1%}")
    return rate


@pytest.mark.parametrize("by", ["autorank", "bleurt"])
def test_intervals_cover_the_truth_where_pairs_share_documents(by):
    assert coverage(by) == pytest.approx(0.95, abs=0.025)


def test_they_would_not_if_each_pair_were_drawn_alone():
    assert coverage("bleurt", names_are_shared=False) < 0.8


def test_pairs_without_documents_share_draws_by_their_source(task):
    """Two copies of one pair know no more than that pair does."""
    task.configure(overall={"by": "chrf++"})

    def interval():
        task.run_stages()
        published = json.loads((task.root / "site/downloads/leaderboard.json").read_text("utf-8"))
        return published["overall"][0]["rows"][0]["interval"]

    alone = interval()
    task.add_pair("en-nl")
    assert interval() == pytest.approx(alone)
