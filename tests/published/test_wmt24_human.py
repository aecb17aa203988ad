"""WMT24's ESA judgments, against pandas and SciPy. Half the waves give no published ranking."""

import contextlib
import json
import re
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sacrebleu import BLEU
from scipy import stats

from human.judged import (
    accuracy,
    judgments_of,
    published,
    rank,
    share_of_wins,
    soft_accuracy,
    wmt24_p,
)
from mtrank.files.layout import PLAN
from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.judgments import Judgments
from mtrank.model.plan import Plan
from mtrank.tools.releases.importer import import_release
from support import REPOSITORY, Task, lines_of

cached_lines = cache(lines_of)
TARGETS = {"en-cs": "ces", "en-hi": "hin", "en-ja": "jpn", "en-zh": "zho"}
COLUMNS = ["user", "system", "line", "type", "src", "tgt", "score", "doc", "_", "spans", "t0", "t1"]


@pytest.fixture(scope="module")
def wmt24(unpacked, tmp_path_factory):
    task = Task(tmp_path_factory.mktemp("wmt24"))
    import_release("wmt24", task.root, unpacked("wmt24-news-systems"))
    task.run_stages()
    return task


@pytest.fixture(scope="module")
def rows(wmt24):
    return pd.concat(pd.read_csv(path, names=COLUMNS) for path in wmt24.root.glob("data/human/*"))


def by_segment(wmt24, rows, pair):
    rows = rows[(rows.type == "TGT") & (rows.tgt == TARGETS[pair])]
    rows = rows[~rows.system.str.contains("tutorial") & ~rows.doc.str.contains("#incomplete|#dup")]
    rows = rows.sort_values("t1").drop_duplicates(["user", "system", "line"], keep="last")
    domains = [line.split("\t")[0] for line in lines_of(wmt24.root / f"data/documents/{pair}.docs")]
    rows = rows.assign(domain=[domains[line] for line in rows.line])
    return rows.pivot_table("score", ["domain", "line"], "system")


@pytest.mark.parametrize("pair", TARGETS)
def test_means_p_values_and_rank_ranges(wmt24, rows, pair):
    table = by_segment(wmt24, rows, pair)
    means = table.groupby("domain").mean().mean().sort_values(ascending=False)
    ours = published(wmt24)["pairs"][pair]["human"]["results"]
    assert list(ours) == list(means.index)
    assert [result["score"] for result in ours.values()] == pytest.approx(list(means), abs=1e-9)
    ranges = {system: [1, len(means)] for system in ours}
    for better, worse in combinations(ours, 2):
        p = wmt24_p(table, better, worse)
        assert ours[better]["certainty"]["p_values"][worse] == pytest.approx(p, rel=1e-6)
        ranges[worse][0] += p < 0.05
        ranges[better][1] -= p < 0.05
    assert ranges == {
        system: [result["certainty"][end] for end in ("rank_low", "rank_high")]
        for system, result in ours.items()
    }


@pytest.mark.parametrize("pair", TARGETS)
def test_agreement(wmt24, rows, pair):
    table = by_segment(wmt24, rows, pair).drop(columns="refA")
    people = table.groupby("domain").mean().mean()
    board = pd.DataFrame(wmt24.leaderboard()).query("pair == @pair").set_index("system")
    ours = published(wmt24)["agreement"]["by_pair"][pair][""]
    for metric, sign in {"autorank": -1, "metricx-23-xl": -1, "chrf++": 1, "bleu": 1}.items():
        scores = sign * board.loc[people.index, metric].astype(float)
        expected = [f(scores, people)[0] for f in (stats.spearmanr, stats.pearsonr)]
        found = [ours[metric]["estimates"][n]["value"] for n in ("spearman", "pearson", "accuracy")]
        assert found == pytest.approx([*expected, accuracy(scores, people)], abs=1e-6)

    stored = json.loads((wmt24.root / f"results/scores/chrf++/{pair}.json").read_text())
    chrf = pd.DataFrame(stored["by_segment"], stored["by_system"]).loc[table.columns]
    x, y = chrf[table.index.get_level_values("line") - 1].to_numpy(), table.to_numpy().T
    found = {name: found["value"] for name, found in ours["chrf++"]["estimates"].items()}
    assert found["kendall"] == pytest.approx(stats.kendalltau(x.ravel(), y.ravel())[0], abs=1e-6)
    assert found["soft_accuracy"] == pytest.approx(soft_accuracy(x, y), abs=0.004)


def test_bleu_agrees_by_segment_as_sacrebleus_sentence_scores_do(wmt24, rows):
    table = by_segment(wmt24, rows, "en-cs").drop(columns="refA").stack().dropna()
    references = [lines_of(path) for path in wmt24.root.glob("data/references/en-cs.*")]
    bleu, folder = BLEU(effective_order=True), wmt24.root / "data/system-outputs/en-cs"
    scores = [
        bleu.sentence_score(
            cached_lines(folder / f"{system}.txt")[line], [lines[line] for lines in references]
        ).score
        for _, line, system in table.index
    ]
    ours = published(wmt24)["agreement"]["by_pair"]["en-cs"][""]["bleu"]["estimates"]["kendall"]
    assert ours["value"] == pytest.approx(stats.kendalltau(scores, table)[0], abs=1e-4)


def test_the_site_names_no_annotator_and_claims_no_final_ranking(wmt24, rows):
    annotators = re.compile("|".join(rows.user.unique()).encode())
    for path in (wmt24.root / "site").rglob("*.*"):
        assert not annotators.search(path.read_bytes())
    assert "is not WMT24's published human ranking" in wmt24.text("pairs/en-ja.html")
    assert "is final" not in wmt24.text("pairs/en-ja.html")


def test_the_manual_has_the_current_figures(wmt24):
    manual = (REPOSITORY / "docs/human.md").read_text("utf-8")
    for row in wmt24.page("agreement.html").select("#all-pairs tbody tr"):
        cells = [re.sub(" (.+)", r" (\1)", cell.get_text()) for cell in row.select("td")]
        assert f"| {' | '.join([row.th.get_text(), *cells])} |" in manual


@pytest.mark.parametrize("pair", TARGETS)
def test_wins_by_document_are_real_and_more_than_a_plain_test_finds(wmt24, pair):
    with contextlib.chdir(wmt24.root):
        judgments = records.load(Judgments, records.judgments_file(Board(pair)))
        [segments] = [b.segments for b in records.load(Plan, PLAN).boards if b.board.pair == pair]
    system, segment = judgments.ratings[:, :2].astype(int).T
    document = pd.factorize(pd.Series(segments.documents))[0]
    random, size, false = np.random.default_rng(0), len(judgments.systems), []
    for _ in range(40):
        dealt = random.permuted(np.tile(np.arange(size), (document.max() + 1, 1)), axis=1)
        ratings = np.column_stack([dealt[document[segment], system], judgments.ratings[:, 1:]])
        false.append(share_of_wins(rank(judgments_of(ratings, segments), segments)))

    table = pd.DataFrame(judgments.by_segment.T, [segments.domains, document]).dropna()
    sums = (table / table.groupby(level=0).transform("size").to_numpy()[:, None]).groupby(level=1)
    gaps = np.array([a - b for a, b in combinations(sums.sum().to_numpy().T, 2)])
    flipped = random.choice([-1, 1], (4000, gaps.shape[1])) @ gaps.T
    plain = np.mean((np.abs(flipped) >= np.abs(gaps.sum(axis=1))).mean(axis=0) < 0.05)
    real = share_of_wins(rank(judgments, segments))
    print(f"| {pair} | {np.mean(false):.1%} | {real:.1%} | {plain:.1%} |")
    assert np.mean(false) <= 0.07
    assert real > plain


def test_spans_after_an_emoji_count_utf16_units(wmt24, rows):
    checked = 0
    for row in rows[(rows.type == "TGT") & (rows.tgt == "ces")].itertuples():
        file = wmt24.root / f"data/system-outputs/en-cs/{row.system}.txt"
        if row.spans != "[]" and "#" not in row.doc and file.exists():
            text = cached_lines(file)[row.line]
            marks = [m for m in json.loads(row.spans) if m["start_i"] != "missing"]
            if marks and max(text[: marks[0]["start_i"]], default="") > "\uffff":
                units = text.encode("utf-16-le")[
                    2 * marks[0]["start_i"] : 2 * marks[0]["end_i"] + 2
                ]
                stored = (wmt24.root / "results/collected/human/en-cs.spans.json").read_text(
                    "utf-8"
                )
                spans = json.loads(stored)["by_system"][row.system][row.line - 1]
                marked = [text[span["start"] : span["end"]] for span in spans]
                checked += units.decode("utf-16-le", "ignore") in marked
    assert checked >= 5
