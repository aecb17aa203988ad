"""The human ranking on data whose truth is known. `pytest -s` prints the figures of the manual."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from human.judged import judgments_of, rank, share_of_wins
from mtrank.rank.human.documents import sign_flip_tail
from rank.fields import documents

# Documents, annotators, who judges a system's version of a document, and the share judged.
DESIGNS = {
    "60 documents, 20 annotators at random": (60, 20, "any", 1.0),
    "60 documents, 4 annotators at random": (60, 4, "any", 1.0),
    "12 documents, 30 annotators at random": (12, 30, "any", 1.0),
    "60 documents, one annotator for all versions": (60, 10, "document", 1.0),
    "60 documents, 3 of 12 annotators for each system": (60, 12, "system", 1.0),
    "60 documents, each system on half of them": (60, 20, "any", 0.5),
    "60 documents, annotators not named": (60, 20, "unnamed", 1.0),
}


def simulate(seed, count, annotators, who, share, quality=(0,) * 6):
    random = np.random.default_rng(seed)
    sizes = random.choice([1, 2, 3, 5, 8, 25], count, p=[0.3, 0.2, 0.2, 0.15, 0.1, 0.05])
    leniency, starts, rows = random.normal(0, 8, annotators), sizes.cumsum() - sizes, []
    ease = random.normal(0, 6, count).repeat(sizes) + random.normal(0, 6, sizes.sum())
    for document, system in product(range(count), range(len(quality))):
        if random.random() < share:
            chosen = {"document": document, "system": 2 * system + random.integers(3)}
            person = chosen.get(who, random.integers(annotators)) % annotators
            at = starts[document] + np.arange(sizes[document])
            scores = quality[system] + leniency[person] + random.normal(0, 6) + ease[at]
            scores += 6 * random.standard_t(4, len(at))
            named = -1 if who == "unnamed" else person
            rows += [(system, *cell, named, x) for *cell, x in zip(at, scores, strict=True)]
    segments = documents(sizes, ("news", "social", "speech"))
    return judgments_of(rows, segments), segments


@pytest.mark.parametrize("design", DESIGNS)
def test_equal_systems_seldom_win_and_intervals_cover_the_truth(design):
    runs = [rank(*simulate(seed, *DESIGNS[design])) for seed in range(150)]
    wins = np.mean(list(map(share_of_wins, runs)))
    covered = np.mean([r.interval[0] <= 0 <= r.interval[1] for own in runs for r in own.values()])
    print(f"| {design} | {wins:.1%} | {covered:.1%} |")
    assert wins <= 0.07
    assert covered >= 0.9 or "not named" in design


def test_real_gaps_are_found():
    results = rank(*simulate(0, 60, 20, "any", 1.0, quality=(0, 10, 20, 30)))
    assert list(results) == ["s003", "s002", "s001", "s000"]
    assert share_of_wins(results) == 1


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("size", "tolerance"), [(6, 1e-9), (12, 1e-9), (16, 0.15)])
def test_the_tail_equals_that_of_all_sign_flips(seed, size, tolerance):
    parts = np.random.default_rng(seed).standard_t(3, size)
    parts += 0.7 - parts.mean()
    sums = np.array(list(product([-1, 1], repeat=size))) @ parts
    [found] = sign_flip_tail(np.array([parts.sum()]), parts[None], np.zeros(1))
    assert found == pytest.approx(np.mean(sums >= parts.sum() - 1e-9), rel=tolerance)


def test_a_lead_in_each_of_many_documents_is_a_win():
    [found] = sign_flip_tail(np.array([20.0]), np.ones((1, 20)), np.zeros(1))
    assert found == pytest.approx(2.0**-20, rel=0.01)


def test_uneven_scores_equal_a_regression_on_systems_and_segments():
    judgments, segments = simulate(1, 20, 5, "any", 0.6, quality=(0, 3, 6, 9))
    frame = pd.DataFrame(judgments.ratings, columns=["system", "segment", "_", "score"])
    frame["domain"] = [segments.domains[int(at)] for at in frame.segment]
    root = frame.groupby("domain").segment.transform("nunique").to_numpy() ** -0.5
    design = pd.get_dummies(frame[["system", "segment"]].astype(str)).to_numpy(float)
    levels = np.linalg.lstsq(design * root[:, None], frame.score * root, rcond=None)[0][:4]
    results = rank(judgments, segments)
    scores = np.array([results[name].score for name in judgments.systems])
    assert scores - scores[0] == pytest.approx(levels - levels[0], abs=1e-6)


def test_standardized_scores_equal_those_of_pandas():
    judgments, segments = simulate(2, 20, 5, "any", 1.0)
    frame = pd.DataFrame(judgments.ratings, columns=["system", "segment", "annotator", "score"])
    frame["z"] = frame.groupby("annotator").score.transform(lambda x: (x - x.mean()) / x.std())
    frame["domain"] = [segments.domains[int(at)] for at in frame.segment]
    expected = frame.groupby(["system", "domain"]).z.mean().groupby("system").mean()
    results = rank(judgments, segments, standardize=True)
    assert [results[name].score for name in judgments.systems] == pytest.approx(list(expected))


@pytest.mark.parametrize("test", ["documents", "wmt24"])
def test_a_system_that_is_better_wherever_both_were_judged_never_loses(test):
    ease = [90] * 45 + [10] * 15
    rows = [(0, at, -1, ease[at] + 5 + at % 3) for at in range(60)]
    rows += [(1, at, -1, ease[at]) for at in range(45)]
    rows += [(2, at, -1, 50) for at in range(60, 65)]
    segments = documents([5] * 13)
    results = rank(judgments_of(rows, segments), segments, test=test)
    assert results["s001"].certainty.beats == []
    assert results["s000"].certainty.p_values["s002"] is None
    if test == "documents":
        assert results["s000"].certainty.beats == ["s001"]
        assert results["s000"].score - results["s001"].score == pytest.approx(6)
