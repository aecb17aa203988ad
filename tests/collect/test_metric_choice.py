import pytest

from support import OUTPUTS, Task

WMT25 = ["xcomet-xl", "metricx-24-hybrid-xl", "cometkiwi-xl", "gemba-esa-gpt-4.1"]


def build(root, pair, references=True, metrics=WMT25, **pair_settings):
    task = Task.empty(root, metrics=metrics, extra_metrics=["bleu"], pairs={pair: pair_settings})
    task.add_pair(pair, references)
    rows = [f"{pair},{system},0.{n},-{n},0.{n},{n}" for n, system in enumerate(OUTPUTS)]
    task.write("scores/s.csv", [f"pair,system,{','.join(WMT25)}", *rows])
    return task


def used(task):
    row = task.run_stages()[0]
    return [metric for metric in [*WMT25, "chrf++", "bleu"] if row.get(metric)]


@pytest.mark.parametrize("pair", ["en-de", "eng_Latn-cmn_Hans", "en-nb", "en-tgl", "en-swh"])
def test_a_covered_pair_uses_every_metric(tmp_path, pair):
    assert used(build(tmp_path, pair)) == [*WMT25, "bleu"]


@pytest.mark.parametrize("pair", ["en-mas_KE", "bho-en"])
def test_an_uncovered_language_falls_back_to_chrf(tmp_path, pair):
    task = build(tmp_path, pair)
    assert used(task) == [*WMT25, "chrf++", "bleu"]
    assert "so it is ranked by chrF++ alone" in task.text(f"pairs/{pair}.html")


def test_lexical_metrics_need_no_fallback(tmp_path):
    task = build(tmp_path, "en-mas", metrics=["corpus-chrf"])
    assert task.run_stages()[0]["corpus-chrf"]


def test_low_resource_overrides_either_way(tmp_path):
    task = build(tmp_path / "c", "en-de")
    task.configure(
        metrics=WMT25, low_resource_extras=False, pairs={"en-de": {"low_resource": True}}
    )
    assert used(task) == ["chrf++"]
    assert used(build(tmp_path / "a", "en-de", low_resource=True)) == [*WMT25, "chrf++", "bleu"]
    assert used(build(tmp_path / "b", "en-mas", low_resource=False)) == [*WMT25, "bleu"]


def test_without_references_hybrids_stay_and_cometkiwi_goes(tmp_path):
    task = build(tmp_path, "en-de", references=False)
    assert used(task) == ["xcomet-xl", "metricx-24-hybrid-xl", "gemba-esa-gpt-4.1"]
    assert "XCOMET-XL and MetricX-24-Hybrid-XL run reference-free" in task.text()


def test_cometkiwi_stays_when_nothing_else_can_rank(tmp_path):
    task = build(tmp_path, "en-de", references=False, metrics=["chrf++", "cometkiwi-xl"])
    assert used(task) == ["cometkiwi-xl"]


def test_a_low_resource_pair_without_references_says_so(tmp_path):
    error = build(tmp_path, "en-mas", references=False).error()
    assert "ranked by chrF++ alone, but it has no references" in error.cause
    assert "low_resource: false" in error.cure


def test_a_pair_that_no_metric_can_rank_says_so(task):
    task.remove("references")
    assert "no references, which chrF++ cannot do without" in task.error().cause


def test_the_fallback_is_the_tasks_own_chrf_and_says_so(tmp_path):
    task = build(tmp_path, "es-aym", metrics=["corpus-chrf++", "ter", "xcomet-xl", "comet-22"])
    said = task.run().stderr
    assert "es-aym: This pair is low-resource" in said
    assert "ranked by Corpus chrF++ alone" in said
    assert "{es-aym: {low_resource: false}}" in said
    rows = task.leaderboard()
    assert [row["system"] for row in rows] == list(OUTPUTS)
    assert [bool(rows[0][m]) for m in ("ter", "xcomet-xl", "comet-22")] == [True, True, False]
