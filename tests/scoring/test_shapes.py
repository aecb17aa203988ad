"""What the Python API is given by mistake yields the right result or a clear error."""

import numpy as np
import pandas as pd
import pytest
from sacrebleu import BLEU

import mtrank
from support import OUTPUTS, REFERENCE

GOOD, FAIR = OUTPUTS["Good"], OUTPUTS["Fair"]
PARTIAL = [FAIR[0], None, FAIR[2]]


@pytest.mark.parametrize(
    ("references", "streams"),
    [
        ([[text] for text in REFERENCE], [REFERENCE]),
        (list(zip(REFERENCE, FAIR, strict=True)), [REFERENCE, FAIR]),
        (np.array([REFERENCE, FAIR]).T, [REFERENCE, FAIR]),
        ([[REFERENCE[0], FAIR[0]], REFERENCE[1], [REFERENCE[2], FAIR[2]]], [REFERENCE, PARTIAL]),
        ([REFERENCE, PARTIAL], [REFERENCE, PARTIAL]),
        (pd.DataFrame({"a": REFERENCE, "b": [FAIR[0], np.nan, FAIR[2]]}), [REFERENCE, PARTIAL]),
    ],
)
def test_references_in_every_clear_shape(references, streams):
    frame = mtrank.score(GOOD, references, pair="en-de", metrics="bleu")
    assert frame["bleu"].item() == pytest.approx(BLEU().corpus_score(GOOD, streams).score)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"hypotheses": set(GOOD)}, "not set"),
        ({"hypotheses": {"A": dict(enumerate(GOOD))}}, "not dict"),
        ({"hypotheses": dict.fromkeys(GOOD).keys()}, "not dict_keys"),
        ({"hypotheses": dict(enumerate(GOOD))}, "not one string"),
        ({"hypotheses": None}, "not NoneType"),
        ({"hypotheses": b"text"}, "not bytes"),
        ({"hypotheses": {1: GOOD, "1": FAIR}}, "Two systems have the name '1'"),
        ({"hypotheses": pd.DataFrame([GOOD, FAIR], ["A", "A"]).T}, "Two systems"),
        ({"hypotheses": pd.Series(GOOD)[::-1], "references": pd.Series(REFERENCE)}, "two orders"),
        ({"references": [REFERENCE, FAIR, GOOD]}, "by reference or by segment"),
        ({"references": [set(REFERENCE)]}, "not set"),
        ({"references": None}, "needs a reference"),
        ({"references": [None] * 3}, "needs a reference"),
        ({"references": [text.split() for text in REFERENCE]}, "lists of words"),
        ({"references": 7}, "not int"),
        ({"sources": dict(enumerate(GOOD))}, "not dict"),
        ({"metrics": None}, "metrics is an id"),
        ({"metrics": []}, "metrics is an id"),
        ({"task": 3}, "task is a folder"),
        ({"budget_usd": "5"}, "budget_usd"),
        ({"by_segment": "no"}, "by_segment"),
    ],
)
def test_score_refuses(arguments, said):
    with pytest.raises(mtrank.MtrankError, match=said):
        mtrank.score(**{"hypotheses": GOOD, "references": REFERENCE, "pair": "en-de"} | arguments)


@pytest.mark.parametrize("name", ["metricx-24-hybrid-xl", "metricx-23-xl", "MetricX_24 XXL"])
@pytest.mark.parametrize("sign", [1, -1])
def test_metricx_may_be_raw_or_negated(name, sign):
    frame = pd.DataFrame({name: [sign * 9.0, sign * 2.0]}, ["many errors", "few errors"])
    assert mtrank.autorank(frame).index[0] == "few errors"


TABLE = pd.DataFrame({"bleu": [30.0, 20.0], "ter": [40.0, 60.0]}, ["A", "B"])


@pytest.mark.parametrize(
    ("frame", "options", "said"),
    [
        (TABLE.set_axis(["A", "A"]), {}, "several rows"),
        (TABLE.assign(system="A"), {}, "several rows"),
        (TABLE.set_axis(["bleu", "bleu"], axis=1), {}, "appears twice"),
        (TABLE.assign(segment=[1, 2]), {}, "by segment"),
        (TABLE.assign(rank_low=[1, 2]), {}, "no metric"),
        (TABLE.T, {}, "rows are metrics"),
        (-TABLE[["ter"]], {}, "Check their sign"),
        (TABLE, {"scale_to": "9"}, "scale_to"),
        (TABLE, {"method": None}, "method"),
        (TABLE, {"lower_is_better": 3}, "not a column"),
    ],
)
def test_autorank_refuses(frame, options, said):
    with pytest.raises(mtrank.MtrankError, match=said):
        mtrank.autorank(frame, **options)


def test_autorank_refuses_scores_by_segment():
    with pytest.raises(mtrank.MtrankError, match="by segment"):
        mtrank.autorank(mtrank.score(OUTPUTS, REFERENCE, pair="en-de", by_segment=True))
