import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sacrebleu

from mtrank.config.rank import Bootstrap
from mtrank.metrics.catalog import find_metric
from mtrank.model.corpus import Corpus
from mtrank.model.segments import Segments
from mtrank.model.work import Job
from mtrank.rank import significance
from mtrank.rank.resample import Draws, widening
from rank.fields import by_name, documents, rank
from support import OUTPUTS, REFERENCE, column

SIZES = [1, 5, 2, 7, 3, 3, 1, 4, 6, 2, 2, 4]


def noisy(quality, seed=0, segments=40):
    return np.array(quality)[:, None] + np.random.default_rng(seed).normal(
        size=(len(quality), segments)
    )


def test_all_equals_a_plain_loop_over_resampled_documents():
    quality = np.array([2, 1.7, 1.6, 1.5, 0.2, -2])
    comet, errors = noisy(quality, 1), 10 - noisy(quality, 2)
    comet[2, :4] = np.nan
    ranking = rank(
        {"comet-22": comet, "metricx-23-xl": errors},
        documents(SIZES),
        constrained=["s04", "s05"],
        humeval={"constrained": 1, "total": 3},
        missing_scores="skip",
    )

    def means(at):
        return np.stack([np.nanmean(comet[:, at], 1), -errors[:, at].mean(1)], axis=1)

    members = np.split(np.arange(40), np.cumsum(SIZES)[:-1])
    observed, ranks, comets = means(np.arange(40)), [], []
    for picks in np.random.RandomState(1).randint(12, size=(1000, 12), dtype=np.int32):
        drawn = means(np.concatenate([members[pick] for pick in picks]))
        x = observed + ranking.resampling.widening * (drawn - observed)
        z = ((x - np.median(x, 0)) / (x.max(0) - np.percentile(x, 25, axis=0))).mean(1)
        ranks.append(np.interp(z, [z.min(), z.max()], [6, 1]))
        comets.append(x[:, 0])
    ranks, comets = np.array(ranks), np.array(comets)
    chosen = []
    for row in ranks:
        first = min([4, 5], key=row.__getitem__)
        chosen.append({first, *[at for at in np.argsort(row) if at != first][:2]})

    for at, standing in enumerate(by_name(ranking)):
        sure = standing.certainty
        ahead = {f"s{n:02}": np.mean(ranks[:, at] < ranks[:, n]) for n in range(6) if n != at}
        assert sure.interval == pytest.approx(np.sort(ranks[:, at])[[24, 975]])
        assert standing.by_metric["comet-22"].interval == pytest.approx(
            np.sort(comets[:, at])[[24, 975]]
        )
        assert sure.ahead_of == pytest.approx(ahead)
        assert sure.beats == [rival for rival, share in ahead.items() if share > 0.975]
        assert sure.rank_low == 1 + sum(share < 0.025 for share in ahead.values())
        assert sure.rank_high == 6 - len(sure.beats)
        assert sure.humeval_chance == pytest.approx(np.mean([at in found for found in chosen]))
    wins = (ranks[:, :, None] < ranks[:, None, :]).mean(axis=0) > 0.975
    order = [int(standing.system[1:]) for standing in ranking.standings]
    ends = [all(wins[a, b] for a in order[:n] for b in order[n:]) for n in range(1, 6)]
    assert set(ends) == {True, False}
    assert np.diff([standing.certainty.cluster for standing in ranking.standings]).tolist() == ends


def test_corpus_metrics_are_recomputed_from_the_drawn_texts():
    metric = find_metric("bleu")
    statistics = metric.measure(
        Corpus.loose("en-de", None, {"a": REFERENCE}, OUTPUTS), Job()
    ).values
    observed = metric.from_totals(statistics.sum(axis=1))
    draws = Draws.of(Segments.unlabelled(3), Bootstrap())
    shifts = (draws.system_scores(metric, statistics, observed) - observed) / draws.summary.widening
    for times, scores in zip(draws.times_drawn[:15], observed + shifts, strict=False):
        drawn = [np.repeat(texts, times).tolist() for texts in (REFERENCE, *OUTPUTS.values())]
        expected = [sacrebleu.corpus_bleu(texts, drawn[:1]).score for texts in drawn[1:]]
        assert scores == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("units", "student"), [(2, 12.706), (3, 4.303), (11, 2.228), (31, 2.042), (1001, 1.962)]
)
def test_widening_follows_the_table_of_students_t(units, student):
    expected = student / 1.96 * (units / (units - 1)) ** 0.5
    assert widening(np.full(units, 7)) == pytest.approx(expected, rel=6e-4)


def test_a_cluster_ends_only_where_all_above_beat_all_below():
    beats = np.triu(np.ones((5, 5), bool), 1)
    beats[1, 3] = False
    order = [3, 0, 4, 2, 1]
    found = significance.clusters(np.arange(5.0)[order], beats[np.ix_(order, order)])
    assert found.tolist() == [2, 1, 3, 2, 2]


def test_identical_systems_share_everything():
    scores = noisy([1, 1, 0])
    scores[1] = scores[0]
    one, twin, _ = by_name(rank({"comet-22": scores}, documents(SIZES)))
    assert (one.place, one.certainty.rank_low, one.certainty.rank_high) == (1, 1, 2)
    assert (twin.place, twin.certainty.interval) == (1, one.certainty.interval)
    assert one.certainty.ahead_of["s01"] == 0.5


@pytest.mark.parametrize("method", ["wmt25", "wmt24"])
@pytest.mark.parametrize("systems", [1, 4])
def test_a_field_without_differences_is_one_cluster(method, systems):
    ranking = rank({"comet-22": np.full((systems, 40), 0.1)}, documents(SIZES), ranking=method)
    for sure in (standing.certainty for standing in ranking.standings):
        assert (sure.interval, sure.rank_low, sure.rank_high, sure.cluster) == (
            (1, 1),
            1,
            systems,
            1,
        )


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        (documents(SIZES), ("document", 12)),
        (documents([40]), ("segment", 40)),
        (Segments.unlabelled(40), ("segment", 40)),
        (Segments(["a", "b"] * 20, [""] * 40), ("segment", 40)),
    ],
)
def test_what_is_resampled(segments, expected):
    resampling = rank({"comet-22": noisy([1, 0])}, segments).resampling
    assert (resampling.unit, resampling.count) == expected


def test_one_system_level_metric_leaves_autorank_without_an_interval():
    ranking = rank({"comet-22": noisy([1, 0]), "bleurt": np.array([2.0, 1])}, documents(SIZES))
    first = ranking.standings[0]
    assert first.certainty is first.by_metric["bleurt"].interval is None
    assert first.by_metric["comet-22"].interval


def test_one_segment_gives_no_interval():
    assert (
        rank({"comet-22": noisy([1, 0], segments=1)}, documents([1])).standings[0].certainty is None
    )


def test_an_interval_stays_within_the_metrics_range():
    ranking = rank({"chrf++": np.array([[100, 100, 40.0], [0, 0, 60]])}, documents([1] * 3))
    assert [standing.by_metric["chrf++"].interval for standing in ranking.standings] == [
        (0, 100)
    ] * 2


def test_the_seed_matters_and_the_order_of_systems_and_documents_does_not():
    scores, segments = np.round(8 * noisy([1, 0.9, 0.8, 0])), documents(SIZES)
    usual = rank({"comet-22": scores}, segments, list("abcd")).standings
    backwards = Segments(segments.domains, segments.documents[::-1])
    turned = rank({"comet-22": scores[::-1, ::-1]}, backwards, list("dcba")).standings
    assert [s.certainty.ahead_of for s in turned] == [s.certainty.ahead_of for s in usual]
    assert rank({"comet-22": scores[::-1]}, segments, list("dcba")).standings == usual
    assert (
        rank({"comet-22": scores}, segments, list("abcd"), bootstrap={"seed": 2}).standings != usual
    )


def test_the_thread_count_and_the_kernel_change_no_bit():
    script = """
import numpy as np
from rank.fields import documents, rank
scores = np.random.default_rng(0).normal(size=(2, 37, 1500))
print(rank({"comet-22": scores[0], "bleurt": scores[1]}, documents([1, 2] * 500)).standings)
"""
    path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | blas | {"PYTHONPATH": path}
        )
        for blas in (
            {"OPENBLAS_NUM_THREADS": "1", "OPENBLAS_CORETYPE": "Nehalem"},
            {"OPENBLAS_NUM_THREADS": "4"},
        )
    )
    assert one == other


def test_the_leaderboard_has_rank_ranges(task):
    task.write("sources/en-de.txt", ["Source."] * 30)
    task.write("references/en-de.refA.txt", REFERENCE * 10)
    for system, lines in (OUTPUTS | {"Twin": OUTPUTS["Good"]}).items():
        task.write(f"system-outputs/en-de/{system}.txt", lines * 10)
    rows = task.run_stages()
    assert column(rows, "rank_low") == {"Good": "1", "Twin": "1", "Fair": "3", "Poor": "4"}
    assert column(rows, "rank_high") == {"Good": "2", "Twin": "2", "Fair": "3", "Poor": "4"}
