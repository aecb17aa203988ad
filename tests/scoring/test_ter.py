import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import TER

from mtrank.metrics.lexical.ter import Ter
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from support import lines_of


def assert_equal(outputs, references, pair="en-de", ours=None, **options):
    metric = Ter(id="ter", label="TER", **(options if ours is None else ours))
    corpus = Corpus.loose(pair, None, dict(enumerate(references)), {"S": outputs})
    [statistics] = metric.measure(corpus, Job(2)).values
    theirs = TER(**options)
    expected = theirs._extract_corpus_statistics(outputs, references)
    assert statistics.tolist() == expected
    score = theirs._aggregate_and_compute(expected).score
    assert metric.from_totals(statistics.sum(axis=0)) == pytest.approx(score, abs=1e-9)


words = st.lists(st.sampled_from("abcdef"), max_size=14).map(" ".join)
awkward = st.lists(
    st.sampled_from([*"aA1.,!-İ 中あ。\n\xa0", "'s", "&amp;", "lt;"]), max_size=15
).map("".join)


@settings(max_examples=400)
@given(words, st.lists(words, min_size=1, max_size=3))
def test_edit_counts_equal_sacrebleus(output, references):
    assert_equal([output], [[reference] for reference in references])


@settings(max_examples=300)
@given(awkward, awkward, st.tuples(*[st.booleans()] * 4))
def test_options_equal_sacrebleus(output, reference, flags):
    names = ("normalized", "no_punct", "asian_support", "case_sensitive")
    assert_equal([output], [[reference]], **dict(zip(names, flags, strict=True)))


@pytest.mark.parametrize(
    ("length", "reference_length", "vocabulary"),
    [(1, 130, 5), (3, 200, 9), (200, 3, 9), (90, 40, 30), (40, 110, 30), (70, 70, 3)],
)
def test_the_beam_and_the_limit_on_shifts(length, reference_length, vocabulary):
    random = np.random.default_rng(length)
    output, reference = (
        " ".join(map(str, random.integers(vocabulary, size=n))) for n in (length, reference_length)
    )
    assert_equal([output], [[reference]])


@pytest.mark.parametrize("target", ["zh", "zh_CN", "zho_Hans", "cmn", "ja_JP"])
def test_chinese_and_japanese_are_split(target):
    texts = ["我们明天去公园。"], [["我们今天去公园。"]]
    assert_equal(*texts, f"en-{target}", ours={}, normalized=True, asian_support=True)


def test_thai_counts_characters():
    corpus = Corpus.loose("en-th", None, {"A": ["วันนี้ไป"]}, {"S": ["วันนี้มา"]})
    assert Ter(id="ter", label="TER").measure(corpus, Job()).values.tolist() == [[[2, 8]]]


@pytest.mark.parametrize(("pair", "system"), [("en-de", "GPT-4"), ("en-is", "Phi-3-Medium")])
def test_real_paragraphs(unpacked, pair, system):
    texts = unpacked("wmt24-news-systems") / "txt"
    references = [lines_of(path)[1::12] for path in texts.glob(f"references/{pair}.*")]
    assert_equal(lines_of(texts / f"system-outputs/{pair}/{system}.txt")[1::12], references)
