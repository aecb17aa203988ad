import shutil
from dataclasses import replace

import numpy as np
import pytest
import yaml

from llm_server import Server
from mtrank import MtrankError
from support import REPOSITORY, Task, column, defined, lines_of, measure, mtrank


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


def test_wmt25s_five_metrics_run_in_one_environment(seeded, comet, metricx, task, tmp_path):
    """As mT5's does, the tokenizer has only its SentencePiece model."""
    from huggingface_hub import hf_hub_download

    (tokenizer := tmp_path / "tokenizer").mkdir()
    shutil.copy(hf_hub_download(seeded.T5, "spiece.model"), tokenizer)
    (tokenizer / "tokenizer_config.json").write_text('{"tokenizer_class": "T5Tokenizer"}')
    metrics = yaml.safe_load((REPOSITORY / "config/wmt25-metrics.yaml").read_text())["metrics"]
    with Server() as server:
        define = {name: {"base_url": server.url} for name in metrics if "gemba" in name} | {
            "cometkiwi-xl": {"model": str(comet("cometkiwi"))},
            "xcomet-xl": {"model": str(comet("xcomet"))},
            "metricx-24-hybrid-xl": {"model": str(metricx), "tokenizer": str(tokenizer)},
        }
        task.configure(metrics=metrics, define=define)
        rows = task.run_stages()
    assert [len(set(column(rows, name).values())) for name in metrics] == [3] * 5


def test_variable_length_attention_gets_what_pytorch_expects(seeded, wmt, tmp_path, monkeypatch):
    """Its kernel needs a GPU. Here PyTorch checks the call, and a mask gives the numbers."""
    import torch
    from torch.nn.attention.varlen import varlen_attn
    from torch.nn.functional import scaled_dot_product_attention

    from mtrank.metrics.trained import packed

    def kernel(*arguments):
        query, key, value, starts, _, longest, _ = arguments
        meta = [own.to("meta") if torch.is_tensor(own) else own for own in arguments]
        assert (varlen_attn(*meta).shape, starts.dtype) == (query.shape, torch.int32)
        calls.append(longest == starts.diff().max())
        owner = torch.bucketize(torch.arange(len(query)), starts, right=True)
        parts = (part.transpose(0, 1)[None] for part in (query, key, value))
        return scaled_dot_product_attention(*parts, owner[:, None] == owner)[0].transpose(0, 1)

    folder, calls = seeded.regression_checkpoint(tmp_path / "model"), []
    metric = defined(kind="bertscore", model=str(folder), layer=3, precision="bfloat16")
    expected = measure(metric, wmt, tmp_path / "one").values
    monkeypatch.setattr(packed, "variable_length_kernel", lambda _: kernel)
    np.testing.assert_allclose(measure(metric, wmt, tmp_path / "other").values, expected, atol=2e-3)
    assert set(map(bool, calls)) == {True}


def test_jobs_that_share_a_sample_score_no_other_segment(comet, task):
    for name in ("sources/en-de.txt", "references/en-de.refA.txt", "system-outputs/en-de/Good.txt"):
        task.write(name, [f"{name[0]} {number}" for number in range(20)])
    for name in ("Fair", "Poor"):
        task.remove(f"system-outputs/en-de/{name}.txt")
    options = {"model": str(comet("comet-22")), "sample": 0.25, "jobs": 2}
    task.configure(metrics=["comet-22"], define={"comet-22": options})
    task.run()
    assert sum(len(lines_of(log)) for log in task.root.glob("cache/**/*.log")) == 5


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

    rows = [row for row in task.leaderboard() if row["pair"] == "en-de" and row["place"]]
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
