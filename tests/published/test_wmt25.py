import json
import shutil

import pandas as pd
import pytest

from mtrank import autorank
from mtrank.metrics.catalog import find_metric
from support import Task, column, lines_of, mtrank, read_tsv

DECIMALS = {
    "cometkiwi-xl": 3,
    "gemba-esa-command-a": 1,
    "gemba-esa-gpt-4.1": 1,
    "metricx-24-hybrid-xl": 1,
    "xcomet-xl": 3,
    "chrf++": 1,
}


def import_and_run(folder, source):
    result = mtrank("import", "wmt25", folder, "--source", source)
    assert result.returncode == 0, result.stderr
    Task(folder).run()
    return Task(folder)


@pytest.fixture(scope="module")
def wmt25(public_data, tmp_path_factory):
    return import_and_run(tmp_path_factory.mktemp("wmt25"), public_data)


@pytest.fixture(scope="module")
def published(public_data):
    return read_tsv(public_data / "expected/wmt25-autorank.tsv")


def test_leaderboard_equals_the_published_tables(wmt25, published):
    ours = {(row["pair"], row["system"]): row for row in wmt25.leaderboard()}
    assert len(ours) == len(published) == 1066
    cells = 0
    for expected in published:
        row = ours[expected["pair"], expected["system"]]
        assert round(float(row["autorank"]), 1) == float(expected["autorank"]), expected
        for name in "humeval display_name constrained organizer supported params_b".split():  # noqa: SIM905
            assert row[name] == expected[name], (name, expected)
        for metric, decimals in DECIMALS.items():
            assert bool(row[metric]) == bool(expected[metric]), (metric, expected)
            if expected[metric]:
                assert round(float(row[metric]), decimals) == float(expected[metric]), expected
                cells += 1
    assert cells == 4582
    assert len({row["pair"] for row in ours.values() if row["humeval"]}) == 16


def test_pages_equal_the_published_tables(wmt25, published):
    tables = {pair: wmt25.table(pair) for pair in {row["pair"] for row in published}}
    for expected in published:
        name = ("▲ " if expected["organizer"] == "true" else "") + expected["display_name"]
        [row] = [row for row in tables[expected["pair"]] if row["System"] == name]
        assert row["AutoRank ↓"] == expected["autorank"]
        assert row["grey"] == (expected["constrained"] == "false")
        assert row["LP supported"] == {"yes": "✓", "no": "✗", "unknown": "?"}[expected["supported"]]
        assert row["Params (B)"] == (expected["params_b"] or "?")
        assert row.get("Humeval") == {"true": "✓", "false": "", "": None}[expected["humeval"]]
        for metric in filter(expected.get, DECIMALS):
            assert float(row[f"{find_metric(metric).label} ↑"]) == float(expected[metric])


def test_the_overall_table_ranks_those_that_entered_every_pair(wmt25, published):
    table = pd.DataFrame(published).astype({"autorank": float})
    table["share"] = (table.autorank - 1) / (table.groupby("pair").system.transform("size") - 1)
    means = table.groupby("system").share.agg(["mean", "size"]).query("size == 31")["mean"]
    rows = read_tsv(wmt25.root / "results/overall.tsv")
    ours = {row["system"]: float(row["score"]) for row in rows if row["place"]}
    assert ours == pytest.approx((1 + (len(means) - 1) * means).to_dict(), abs=0.05)


def test_one_junk_entry_would_reorder_the_others(wmt25):
    table = pd.read_csv(wmt25.root / "results/leaderboard.tsv", sep="\t", index_col="system")
    fields = [own[list(DECIMALS)].dropna(axis=1) for _, own in table.groupby("pair")]
    moved = [
        list(autorank(field).index)
        != list(autorank(pd.concat([field, field.agg(["min"])])).index.drop("min"))
        for field in fields
        if field.shape[1] > 1
    ]
    assert (sum(moved), len(moved)) == (16, 29)


def test_pages_state_their_rule_and_the_gaps(wmt25):
    assert "do not cover Bhojpuri" in wmt25.text("pairs/en-bho_IN.html")
    assert "CometKiwi-XL is left out" in wmt25.text("pairs/en-it_IT.html")
    assert "left out of the mean: CommandR7B 3." in wmt25.text("pairs/en-is_IS.html")
    assert len(wmt25.problems("missing-scores")) == 11


def test_a_copy_with_a_test_set_gives_the_same_ranking(wmt25, unpacked, tmp_path):
    """One submission echoes the English source, from which a test set can be rebuilt."""
    release = shutil.copytree(unpacked("wmt25-general-mt"), tmp_path / "release")
    echoed = [json.loads(line) for line in lines_of(release / "data/systems/Yandex.jsonl")]
    documents = [
        {"doc_id": row["doc_id"].replace("en-ru_RU", pair), "src_text": row["source"], "refs": {}}
        for pair in ("en-ru_RU", "en-is_IS", "en-ja_JP", "en-bho_IN", "en-uk_UA", "en-cs_CZ")
        for row in echoed
    ]
    (release / "data/wmt25-genmt.jsonl").write_text("\n".join(map(json.dumps, documents)))
    scores = release / "data/automatic_scores"
    shutil.copy(scores / "AMI.jsonl", scores / "Withdrawn.jsonl")

    task = import_and_run(tmp_path / "task", release)

    assert len(list(task.root.glob("data/systems/*.jsonl"))) == 12
    # The real en-cs_CZ has documents that this test set lacks.
    assert "en-cs_CZ" not in (task.root / "data/testset.jsonl").read_text()
    for pair in {row["pair"] for row in wmt25.leaderboard()}:
        ours, theirs = (
            column([row for row in t.leaderboard() if row["pair"] == pair], "autorank")
            for t in (task, wmt25)
        )
        assert list(ours) == list(theirs)
        assert list(map(float, ours.values())) == pytest.approx(list(map(float, theirs.values())))
