import numpy as np
import pandas as pd
import pytest

from mtrank.rank.autorank import autorank
from rank.fields import by_name, documents, rank

METRICS = ["comet-22", "bleurt", "gemba-esa-gpt-4.1"]
SEGMENTS = documents([2] * 30, domains=("news", "speech"))


@pytest.fixture
def scores():
    return np.arange(10, 0, -1)[:, None] + np.random.default_rng(0).normal(0, 6, (3, 10, 60))


def ranked(scores, **settings):
    return rank(dict(zip(METRICS, scores, strict=True)), SEGMENTS, **settings)


def test_a_domain_is_ranked_as_if_it_were_the_test_set(scores):
    news = scores[:, :, np.array(SEGMENTS.domains) == "news"].mean(axis=2)
    results = [row.by_domain["news"] for row in by_name(ranked(scores))]
    assert [result.autorank for result in results] == pytest.approx(autorank(news.T, "wmt25"))
    assert [result.scores["bleurt"] for result in results] == pytest.approx(news[1])


def test_a_domain_in_which_a_system_has_no_score_is_left_out(scores):
    scores[0, 3, np.array(SEGMENTS.domains) == "news"] = np.nan
    assert list(ranked(scores, missing_scores="skip").standings[0].by_domain) == ["speech"]


@pytest.mark.parametrize("method", ["wmt25", "wmt24"])
def test_the_metrics_shares_add_up_to_autorank(scores, method):
    for row in ranked(scores, ranking=method, pairs={"en-de": {"scale_to": 12}}).standings:
        assert 1 + sum(result.share for result in row.by_metric.values()) == pytest.approx(
            row.autorank
        )


def test_a_share_names_the_metric_on_which_a_system_loses():
    # z is (0, 0, -2) and (2, 0, -2) / 3, so the means are 1/3, 0 and -4/3.
    by_metric = {"comet-22": np.array([5.0, 5, 1]), "bleurt": np.array([3.0, 2, 1])}
    _, second, third = by_name(rank(by_metric, documents([])))
    assert [result.share for result in second.by_metric.values()] == pytest.approx([0, 0.4])
    assert [result.share for result in third.by_metric.values()] == pytest.approx([1.2, 0.8])


def test_leaving_a_metric_out_equals_not_configuring_it(scores):
    without = by_name(ranked(scores, metrics=METRICS[1:], extra_metrics=METRICS[:1]))
    usual = by_name(ranked(scores))
    places = [row.by_metric["comet-22"].place_without for row in usual]
    assert places == [row.place for row in without] != [row.place for row in usual]
    assert without[0].by_metric["comet-22"].share is None


def test_correlations_equal_those_of_pandas(scores):
    scores[0, 2, :5] = np.nan
    expected = pd.DataFrame(scores.reshape(3, -1).T, columns=METRICS).corr()
    pd.testing.assert_frame_equal(pd.DataFrame(ranked(scores).correlations), expected)


def test_a_constant_metric_has_no_correlation(scores):
    scores[0] = 0.1
    assert ranked(scores).correlations["bleurt"]["comet-22"] is None


@pytest.mark.parametrize(("favoured_by", "marked"), [([0, 1], ["s07"]), ([2], [])])
def test_only_a_favourite_of_the_trained_metrics_is_marked(scores, favoured_by, marked):
    scores[favoured_by, 7] += 9
    assert [row.system for row in ranked(scores).standings if row.families.is_far_apart] == marked


def test_gaps_of_places_that_are_mere_chance_are_rarely_marked():
    fields = np.random.default_rng(1).normal(50, 1, size=(50, 3, 10, 60))
    found = [row.families for scores in fields for row in ranked(scores).standings]
    assert np.mean([places.judges - places.trained >= 3 for places in found]) > 0.2
    assert np.mean([places.is_far_apart for places in found]) <= 0.025
