import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF

import mtrank
from mtrank.metrics.catalog import find_metric
from mtrank.metrics.lexical import ngrams
from mtrank.metrics.lexical.bleu import Bleu
from mtrank.metrics.lexical.bleu_counts import tokenize
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job

PIECES = [
    *"aab1 2..,,--'!(\"&<\n\r\t\x1c\x1f\x85\xa0\u2028\u200b\u200d\u3000\ufeff\u0301",
    *"“—。中文あ한ก٣İß😀𠀀",
    *["&amp;", "&quot;", "&lt;", "&gt;", "lt;", "<skipped>", "-\n", " the ", " cat ", "3.14"],
]
awkward = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
texts = awkward | st.text(max_size=12)


@st.composite
def corpora(draw, text=texts):
    size = draw(st.integers(1, 4))
    columns = st.lists(st.lists(text, min_size=size, max_size=size), min_size=1, max_size=3)
    references, outputs = draw(columns), draw(columns)
    # Unrelated texts share few long n-grams, so one system starts from a reference.
    outputs.append([text[1:] + draw(awkward) for text in references[-1]])
    return outputs, references


def measure(metric, outputs, references, threads=1):
    corpus = Corpus.loose("en-de", None, dict(enumerate(references)), dict(enumerate(outputs)))
    return metric.measure(corpus, Job(threads)).values


@settings(max_examples=400)
@given(corpora())
def test_chrf_equals_sacrebleu(corpus):
    outputs, references = corpus
    references = [[text if text.strip() else "x" for text in own] for own in references]
    metrics = ["chrf++", "corpus-chrf", "corpus-chrf++"]
    ours = mtrank.score(
        outputs, dict(enumerate(references)), pair="en-de", unicode="keep", metrics=metrics
    )
    plus = CHRF(word_order=2)
    for output, scores in zip(outputs, ours.to_numpy(), strict=True):
        rows = zip(output, *references, strict=True)
        expected = [
            np.mean([plus.sentence_score(text, against).score for text, *against in rows]),
            CHRF().corpus_score(output, references).score,
            plus.corpus_score(output, references).score,
        ]
        np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("tokenizer", ["13a", "zh", "char", "none", "intl", "ja-mecab", "ko-mecab"])
@settings(max_examples=200)
@given(corpora())
def test_bleu_equals_sacrebleu(tokenizer, corpus):
    outputs, references = corpus
    metric = Bleu(id="bleu", label="BLEU", tokenize=tokenizer)
    totals = measure(metric, outputs, references).sum(axis=1)
    theirs = BLEU(tokenize=tokenizer)
    for output, total, score in zip(outputs, totals, metric.from_totals(totals), strict=True):
        expected = theirs.corpus_score(output, references)
        assert total.tolist() == [expected.ref_len, *expected.totals, *expected.counts]
        assert score == pytest.approx(expected.score, abs=1e-9)


def assert_same_tokens(lines, tokenizer):
    split = BLEU(tokenize=tokenizer).tokenizer
    ours, theirs = tokenize(lines, tokenizer), tokenize([split(s.rstrip()) for s in lines], "none")
    assert ours.bounds.tolist() == theirs.bounds.tolist()
    assert (ours.values[: ours.bounds[-1]] == theirs.values[: theirs.bounds[-1]]).all()


@pytest.mark.parametrize("tokenizer", ["13a", "zh"])
def test_tokenizers_agree_on_every_character(tokenizer):
    assert_same_tokens([f"a{chr(code)}b" for code in range(0x30000)], tokenizer)


@pytest.mark.parametrize("tokenizer", ["13a", "zh"])
def test_tokenizers_agree_on_every_short_run_of_digits_and_points(tokenizer):
    from itertools import product

    runs = ["".join(run) for size in range(7) for run in product("a1.- 中", repeat=size)]
    assert_same_tokens(runs, tokenizer)


def test_white_space_is_that_of_python():
    lines = [f"a{chr(code)}b" for code in range(0x110000)]
    assert np.diff(tokenize(lines, "none").bounds).tolist() == [len(s.split()) for s in lines]


@pytest.mark.parametrize(
    ("target", "tokenizer"),
    [
        *[(code, "zh") for code in ("zh", "zh_CN", "zho_Hans", "cmn", "zho_Hant_TW", "yue")],
        *[(code, "ja-mecab") for code in ("ja", "ja_JP", "jpn_Jpan")],
        *[(code, "ko-mecab") for code in ("ko", "ko_KR", "kor_Hang")],
        *[(code, "char") for code in ("th", "th_TH", "tha_Thai", "km")],
        *[(code, "13a") for code in ("de", "sr_Cyrl_RS", "zh_Latn")],
    ],
)
def test_each_spelling_of_a_language_gets_its_tokenizer(target, tokenizer):
    reference = ["我们今天去公园。今日は公園へ行きます。 오늘은 공원에 갑니다. วันนี้ไปสวน, a b c d"]
    output = ["我们明天去公园。明日は公園へ行きます。 내일은 공원에 갑니다. พรุ่งนี้ไปสวน, a b c d"]
    ours = mtrank.score(output, reference, pair=f"en-{target}", metrics="bleu")
    expected = BLEU(tokenize=tokenizer).corpus_score(output, [reference]).score
    assert ours["bleu"].item() == pytest.approx(expected, abs=1e-9)
    assert f"|tok:{tokenizer}" in ours.attrs["signatures"]["bleu"]


def test_a_segment_with_no_overlap_counts_in_corpus_chrf():
    output, reference = ["same text", "xxxxxxxx"], ["same text", "yyyyyyyy"]
    ours = mtrank.score(output, reference, pair="en-de", metrics="corpus-chrf")
    assert ours["corpus-chrf"].item() == pytest.approx(50.0)


@pytest.mark.parametrize("name", ["chrf++", "corpus-chrf++", "bleu"])
def test_blocks_threads_and_order_change_no_score(name, monkeypatch):
    random = np.random.default_rng(0)
    words = ["ein", "Haus", "am", "See", "steht,", "dort.", "(alt)"]
    columns = [[" ".join(random.choice(words, n % 30)) for n in range(200)] for _ in range(5)]
    whole = measure(find_metric(name), columns[2:], columns[:2])
    monkeypatch.setattr(ngrams, "CHARACTERS_PER_BLOCK", 700)
    backwards = [column[::-1] for column in columns]
    pieces = measure(find_metric(name), backwards[:1:-1], backwards[:2], threads=3)
    assert (pieces[::-1, ::-1] == whole).all()
