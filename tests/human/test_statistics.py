import numpy as np
import pytest
from scipy import stats

from human.judged import accuracy, soft_accuracy
from mtrank.config.task import Config
from mtrank.metrics.summary import summarize
from mtrank.model.board import Board
from mtrank.model.judgments import Judgments
from mtrank.model.plan import BoardPlan, MetricChoice, SystemInfo
from mtrank.model.segments import Segments
from mtrank.rank.human import agreement, statistics, wilcoxon
from mtrank.rank.human.scores import HumanScores


@pytest.mark.parametrize("size", [2, 7, 13, 14, 50, 51, 400])
@pytest.mark.parametrize("decimals", [0, 9])
def test_wilcoxon_and_stouffer_equal_scipys(size, decimals):
    domains = np.random.default_rng(size).normal(2, 4, (2, size)).round(decimals)
    expected = [stats.wilcoxon(differences).pvalue for differences in domains]
    assert [wilcoxon.p_value([d]) for d in domains] == pytest.approx(expected, rel=1e-9)
    if max(expected) < 1:
        joined = stats.combine_pvalues(expected, "stouffer").pvalue
        assert wilcoxon.p_value(domains) == pytest.approx(joined, rel=1e-6)


def test_a_tiny_or_tied_domain_does_not_overrule_the_others():
    assert wilcoxon.p_value([np.arange(1.0, 60), np.array([1.0]), np.zeros(9)]) < 1e-4
    assert wilcoxon.p_value([np.zeros(9)]) == 1


def test_weights_equal_repeating_the_systems():
    random = np.random.default_rng(1)
    x, y, times = random.integers(6, size=(3, 1, 12)).astype(float)
    repeated = [values[0].repeat(times[0].astype(int)) for values in (x, y)]
    ranks = [statistics.midranks(values, times) for values in (x, y)]
    assert statistics.pearson(x, y, times) == pytest.approx(stats.pearsonr(*repeated)[0])
    assert statistics.pearson(*ranks, times) == pytest.approx(stats.spearmanr(*repeated)[0])


def test_kendalls_influence_is_the_effect_of_leaving_an_item_out():
    random = np.random.default_rng(2)
    x = random.integers(30, size=300).astype(float)
    y = (x / 4 + random.normal(0, 3, 300)).round()
    tau, influence = statistics.kendall(x, y)
    assert tau == pytest.approx(stats.kendalltau(x, y)[0])
    without = [stats.kendalltau(np.delete(x, at), np.delete(y, at))[0] for at in range(20)]
    assert influence[:20] == pytest.approx(tau - np.array(without), abs=1e-4)


def simulate(seed, systems=12, segments=120):
    """People, a close metric, and a poor one in which lower is better."""
    random = np.random.default_rng(seed)
    truth = random.normal(0, 0.5, (systems, 1)) + random.normal(0, 1, (systems, segments))
    people = truth + random.normal(0, 1, truth.shape)
    close, poor = (
        truth + random.normal(0, bias, (systems, 1)) + random.normal(0, 1, truth.shape)
        for bias in (0.2, 1.5)
    )
    return people, close, -poor


def agreement_of(people, close, poor, domains="a"):
    define = {
        "close": {"kind": "imported"},
        "poor": {"kind": "imported", "higher_is_better": False},
    }
    config = Config(name="t", metrics=["close", "poor"], define=define)
    names, size = [f"s{at:02}" for at in range(len(people))], people.shape[1]
    labels = [domains[at * len(domains) // size] for at in range(size)]
    segments = Segments(labels, [str(at // 3) for at in range(size)])
    choice = MetricChoice(config.metrics, [], "")
    plan = BoardPlan(
        Board("en-de"), {name: SystemInfo(name) for name in names}, segments, choice, []
    )
    scores = {
        name: summarize(config.metric(name), plan.board, "", names, values)
        for name, values in (("close", close), ("poor", poor))
    }
    panel = HumanScores.of(
        Judgments("ESA", names, None, people, [], 1, 1), None, plan, config.human
    )
    return agreement.summarize({"en-de": agreement.sample(config, plan, scores, panel)}).overall


@pytest.mark.parametrize(("domain", "part"), [("", slice(None)), ("b", slice(60, None))])
def test_every_measure_equals_an_independent_one(domain, part):
    whole = simulate(3)
    table = agreement_of(*whole, domains="ab")[domain]
    people, close, poor = (values[:, part] for values in whole)

    def scaled(values):
        means = values.mean(axis=1)
        return values / (means.max() - np.percentile(means, 25))

    combined = scaled(close) + scaled(-poor)
    for name, values in {"close": close, "poor": -poor, "autorank": combined}.items():
        found = {key: estimate.value for key, estimate in table[name].estimates.items()}
        x, y = values.mean(axis=1), people.mean(axis=1)
        sums = (own.reshape(len(own), -1, 3).sum(axis=2) for own in (values, people))
        assert found.pop("soft_accuracy") == pytest.approx(soft_accuracy(*sums), abs=0.004)
        expected = {
            "accuracy": accuracy(x, y),
            "spearman": stats.spearmanr(x, y)[0],
            "pearson": stats.pearsonr(x, y)[0],
            "kendall": stats.kendalltau(values.ravel(), people.ravel())[0],
        }
        assert found == pytest.approx(expected, abs=1e-6)
    assert not max(
        (m.estimates["kendall"] for m in table.values()), key=lambda e: e.value
    ).is_behind
    assert table["poor"].estimates["kendall"].is_behind


def test_intervals_cover_the_mean_of_many_tasks():
    runs = [agreement_of(*simulate(seed))[""]["close"].estimates for seed in range(100)]
    for name in runs[0]:
        mean = np.mean([run[name].value for run in runs])
        covered = np.mean([run[name].interval[0] <= mean <= run[name].interval[1] for run in runs])
        print(name, covered)
        assert covered >= 0.88


def test_a_large_field_gets_the_exact_values_and_an_interval():
    people, close, poor = simulate(5, systems=70, segments=60)
    found = agreement_of(people, close, poor)[""]["close"].estimates["accuracy"]
    assert found.value == pytest.approx(accuracy(close.mean(axis=1), people.mean(axis=1)), abs=1e-6)
    assert found.interval[0] < found.value < found.interval[1] < found.value + 0.1


def test_a_metric_that_lacks_a_pair_is_compared_on_those_it_has():
    def samples(**values):
        return {"": {m: {"accuracy": np.full(1001, value)} for m, value in values.items()}}

    table = agreement.summarize({"a": samples(x=0.5, y=0.6), "b": samples(x=0.9)}).overall[""]
    found = table["y"].estimates["accuracy"]
    assert (found.is_best, found.is_behind) == (True, False)
