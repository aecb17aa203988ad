from dataclasses import replace

import numpy as np
import pytest

from mtrank import MtrankError
from support import Task, column, defined, lines_of, measure, mtrank


def triples(corpus):
    references = corpus.references["refA"]
    return [
        triple
        for texts in corpus.translations.values()
        for triple in zip(corpus.sources, texts, references, strict=True)
    ]


@pytest.fixture(scope="module")
def metricx(seeded, tmp_path_factory):
    return seeded.metricx_checkpoint(tmp_path_factory.mktemp("seeded"))


@pytest.mark.parametrize(
    ("variant", "with_references", "limit", "sign", "template"),
    [
        ("23", True, 1024, 1, "candidate: {mt} reference: {ref}"),
        ("23-qe", True, 1024, 1, "candidate: {mt} source: {src}"),
        ("24", True, 1536, -1, "source: {src} candidate: {mt} reference: {ref}"),
        ("24", False, 1536, -1, "source: {src} candidate: {mt}"),
    ],
)
def test_metricx_equals_a_plain_forward_pass(
    seeded, metricx, wmt, tmp_path, variant, with_references, limit, sign, template
):
    import torch
    from transformers import AutoTokenizer, MT5ForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(seeded.T5)
    model = MT5ForConditionalGeneration.from_pretrained(metricx).eval()
    expected, cut = [], []
    for src, mt, ref in triples(wmt):
        ids = tokenizer(template.format(src=src, mt=mt, ref=ref), verbose=False)["input_ids"]
        cut.append(len(ids) > limit)
        with torch.no_grad():
            inputs = torch.tensor([ids[:-1][: limit - 1]])
            logits = model(inputs, decoder_input_ids=torch.tensor([[0]]), use_cache=False).logits
        expected.append(sign * float(logits[0, 0, 250089].clamp(0, 25)))

    metric = defined(kind="metricx", model=str(metricx), variant=variant, tokenizer=seeded.T5)
    ours = measure(metric, wmt if with_references else replace(wmt, references={}), tmp_path)
    assert len(set(np.round(expected, 2))) > 20
    np.testing.assert_allclose(ours.values.ravel(), expected, rtol=0, atol=1e-5)
    assert ours.cut.ravel().tolist() == cut
    assert any(cut)


def test_metricx_refuses_a_tied_output_layer(seeded, wmt, tmp_path):
    folder = seeded.metricx_checkpoint(tmp_path / "metricx-24-tied", tie_word_embeddings=True)
    with pytest.raises(MtrankError, match="separate output layer"):
        measure(defined(kind="metricx", model=str(folder), tokenizer=seeded.T5), wmt, tmp_path)


def test_metricx_runs_in_bfloat16(seeded, metricx, wmt, tmp_path):
    options = {"kind": "metricx", "model": str(metricx), "variant": "24", "tokenizer": seeded.T5}
    full, half = (
        measure(defined(**options, precision=precision), wmt.select(range(6)), tmp_path).values
        for precision in ("float32", "bfloat16")
    )
    assert 0 < np.abs(full - half).mean() < 0.2


def test_bleurt_equals_a_plain_forward_pass(seeded, wmt, tmp_path):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder = seeded.regression_checkpoint(tmp_path / "model")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder).eval()
    expected = [
        model(**tokenizer([ref], [mt], truncation=True, return_tensors="pt")).logits.item()
        for _, mt, ref in triples(wmt)
    ]
    ours = measure(defined(kind="bleurt", model=str(folder)), wmt, tmp_path)
    assert np.std(expected) > 0.05
    np.testing.assert_allclose(ours.values.ravel(), expected, rtol=0, atol=1e-5)


def test_bleurt_refuses_a_classifier_and_a_model_with_no_head(seeded, wmt, tmp_path):
    classifier = seeded.regression_checkpoint(tmp_path / "model", labels=3)
    for model, said in ((classifier, "3 labels"), (seeded.XLM_R, "would stay random")):
        with pytest.raises(MtrankError, match=said):
            measure(defined(kind="bleurt", model=str(model)), wmt, tmp_path)


def test_bertscore_equals_its_package_on_awkward_text(wmt, tmp_path):
    import bert_score

    corpus = wmt.select(range(-4, 0))
    _, outputs, references = zip(*triples(corpus), strict=True)
    metric = defined(kind="bertscore")
    *_, expected = bert_score.score(outputs, references, model_type=metric.model, num_layers=9)
    ours = measure(metric, corpus, tmp_path)
    np.testing.assert_allclose(ours.values.ravel(), expected, rtol=0, atol=1e-5)


def test_the_cpu_config_ranks_the_demo_with_real_weights(tmp_path):
    import bert_score
    from sentence_transformers import SentenceTransformer

    task = Task(tmp_path / "demo")
    mtrank("init", task.root)
    task.run("--configfile", task.root / "config/cpu.yaml")

    rows = [row for row in task.leaderboard() if row["pair"] == "en-de"]
    assert (rows[0]["system"], rows[-1]["system"]) == ("Albatross", "Dodo")
    data = task.root / "data"
    output = lines_of(data / "system-outputs/en-de/Wren.txt")
    references = list(zip(*map(lines_of, sorted(data.glob("references/en-de.*"))), strict=True))
    model = "google-bert/bert-base-multilingual-cased"
    *_, f1 = bert_score.score(output, references, model_type=model, num_layers=9)
    assert float(column(rows, "bertscore")["Wren"]) == pytest.approx(f1.mean().item(), abs=1e-5)
    encoder = SentenceTransformer("sentence-transformers/LaBSE")
    cosines = encoder.similarity_pairwise(
        encoder.encode(lines_of(data / "sources/en-de.txt")), encoder.encode(output)
    )
    ours = float(column(rows, "embedding-qe")["Wren"])
    assert ours == pytest.approx(cosines.mean().item(), abs=1e-5)
    assert {row["bertscore"] for row in task.leaderboard() if row["pair"] == "en-bho"} == {""}
