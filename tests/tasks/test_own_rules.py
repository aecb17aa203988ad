"""A task's own options of metrics, against sacreBLEU, and its weights, against pandas."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
import sentencepiece
from sacrebleu import BLEU, CHRF, TER
from sacrebleu.tokenizers import tokenizer_spm

import mtrank
from rank.fields import by_name, documents, rank
from support import OUTPUTS, REFERENCE, REPOSITORY, Task, lines_of

DEMO = REPOSITORY / "data"
REFERENCES = [lines_of(path) for path in sorted(DEMO.glob("references/en-de.*"))]
SENT = {path.stem: lines_of(path) for path in DEMO.glob("system-outputs/en-de/*")}
SENT["Shouting"] = [f"«{text.upper()}…» " for text in SENT["Heron"]]


def bare(texts):
    return ["".join(c for c in text if unicodedata.category(c)[0] != "P") for text in texts]


def assert_equal(tmp_path, options, peer, prepare=list, references=REFERENCES):
    task = Task.empty(tmp_path, metrics=["mine"], define={"mine": options})
    named = {f"ref{n}": texts for n, texts in enumerate([*references])}
    ours = mtrank.score(SENT, named, pair="en-de", metrics="mine", task=task.root)
    used = [prepare(named[name]) for name in options.get("use_references", named)]
    expected = [peer.corpus_score(prepare(SENT[name]), used).score for name in ours.index]
    assert ours["mine"].tolist() == pytest.approx(expected, abs=1e-9)
    return ours.attrs["signatures"]["mine"]


@pytest.mark.parametrize(
    ("options", "peer", "prepare", "signed"),
    [
        ({"kind": "bleu", "lowercase": True}, BLEU(lowercase=True), list, "case:lc"),
        ({"kind": "corpus-chrf", "lowercase": True}, CHRF(lowercase=True), list, "case:lc"),
        ({"kind": "corpus-chrf++", "beta": 3}, CHRF(word_order=2, beta=3), list, "beta:3"),
        ({"kind": "corpus-chrf", "beta": 0.5}, CHRF(beta=0.5), list, "beta:0.5"),
        ({"kind": "bleu", "no_punct": True}, BLEU(), bare, "punct:no"),
        ({"kind": "corpus-chrf++", "no_punct": True}, CHRF(word_order=2), bare, "punct:no"),
        ({"kind": "ter", "no_punct": True}, TER(no_punct=True), list, "punct:no"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_options_equal_sacrebleu(tmp_path, options, peer, prepare, signed):
    assert signed in assert_equal(tmp_path, options, peer, prepare)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_metric_uses_only_its_references(tmp_path):
    options = {"kind": "bleu", "use_references": ["ref1"]}
    assert "nrefs:1" in assert_equal(tmp_path, options, BLEU(), list, [REFERENCES[0], SENT["Wren"]])


def test_a_task_does_so_too_and_names_a_reference_that_it_lacks(task):
    task.write("references/en-de.refB.txt", OUTPUTS["Fair"])
    task.configure(metrics=["bleu"], define={"bleu": {"use_references": "refA"}})
    best = task.run_stages()[0]
    assert float(best["bleu"]) == pytest.approx(
        BLEU().corpus_score(OUTPUTS["Good"], [REFERENCE]).score
    )
    task.configure(metrics=["bleu"], define={"bleu": {"use_references": "refC"}})
    assert "'refC', which is no reference" in task.error().cause


def test_a_reference_of_punctuation_alone_has_no_words(task):
    references = [*REFERENCE[:2], "…"]
    task.write("references/en-de.refA.txt", references)
    options = {"no_punct": True}
    task.configure(metrics=["bleu", "chrf++"], define={"bleu": options, "chrf++": options})
    best, output, references = task.run_stages()[0], bare(OUTPUTS["Good"]), bare(references)
    assert float(best["bleu"]) == pytest.approx(BLEU().corpus_score(output, [references]).score)
    each = [
        CHRF(word_order=2).sentence_score(h, [r]).score
        for h, r in zip(output, references, strict=True)
    ]
    assert float(best["chrf++"]) == pytest.approx(np.mean(each))


@pytest.mark.parametrize("tokenize", ["flores200", "own.model"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_spbleu_equals_sacrebleu(tmp_path, monkeypatch, tokenize):
    """A model that is trained here stands where sacreBLEU keeps its download."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(REFERENCES[0]), model_writer=model, vocab_size=200, minloglevel=2
    )
    name = tokenizer_spm.SPM_MODELS["flores200"]["url"].rpartition("/")[2]
    (tmp_path / "models").mkdir()
    for path in (tmp_path / "models" / name, tmp_path / "own.model"):
        path.write_bytes(model.getvalue())
    monkeypatch.setattr(tokenizer_spm, "SACREBLEU_DIR", str(tmp_path))
    signed = assert_equal(
        tmp_path, {"kind": "bleu", "tokenize": tokenize}, BLEU(tokenize="flores200")
    )
    assert ("tok:flores200" if tokenize == "flores200" else "tok:spm-") in signed


@pytest.mark.parametrize("ranking", ["wmt25", "wmt24"])
def test_a_weight_of_two_is_the_metric_twice(ranking):
    one, other = np.random.default_rng(1).normal(size=(2, 6, 40))
    test_set = documents([4] * 10, ["news", "talk"])
    weighted = rank(
        {"bleurt": one, "comet-22": other}, test_set, ranking=ranking, weights={"bleurt": 2}
    )
    twice = rank({"bleurt": one, "xcomet-xl": one, "comet-22": other}, test_set, ranking=ranking)
    for ours, theirs in zip(by_name(weighted), by_name(twice), strict=True):
        assert ours.autorank == pytest.approx(theirs.autorank)
        assert ours.certainty.interval == pytest.approx(theirs.certainty.interval)
        assert ours.by_domain["news"].autorank == pytest.approx(theirs.by_domain["news"].autorank)
        assert ours.by_metric["bleurt"].share == pytest.approx(2 * theirs.by_metric["bleurt"].share)


def test_the_pages_state_the_weights_and_their_recipe_gives_the_ranking(task, monkeypatch, capsys):
    task.configure(
        metrics=["chrf++", "bleu"], ranking="wmt24", pairs={"en-de": {"weights": {"bleu": 3}}}
    )
    rows = pd.DataFrame(task.run_stages())[["autorank", "chrf++", "bleu"]].astype(float)
    linear = 1 + 2 * (rows.max() - rows) / (rows.max() - rows.min())
    assert rows.autorank.tolist() == pytest.approx(
        ((linear["chrf++"] + 3 * linear.bleu) / 4).tolist()
    )
    assert "Their weights are 1 and 3." in task.text()
    assert "chrF++ 1, BLEU 3" in task.text("method.html")
    monkeypatch.chdir(task.root / "site/downloads")
    exec(task.page("method.html").select_one("#recipe").text)
    assert f"{rows.autorank[1]:.6f}" in capsys.readouterr().out
