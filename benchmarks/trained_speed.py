"""MetricX, BERTScore and embedding QE against their peers, on WMT24, all systems pooled.

MetricX's peer is the loop of its published script: a whole forward pass for each input. It has
seeded weights, in the proportions of the XL model at half its width. The others have their real
weights. Loading is left out on both sides. The limit is the ratio that mtrank would reach if only
its matrix products took time.
"""

import argparse
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from common import SCRATCH, timed, wmt24_sample

from mtrank.metrics.catalog import find_metric
from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.engine import Engine
from mtrank.metrics.trained.metricx import MetricX
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.runtime.machine import usable_cores

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from seeded_models import XLM_R, metricx_checkpoint

Peer = Callable[[list[str], list[str], list[str]], object]


def metricx() -> tuple[ModelSettings, dict[str, Peer]]:
    from transformers import AutoTokenizer, MT5ForConditionalGeneration

    shape = {"d_model": 1024, "d_kv": 64, "d_ff": 2560, "num_heads": 16}
    folder = metricx_checkpoint(SCRATCH / "metricx-24", num_layers=arguments.layers, **shape)
    model = MT5ForConditionalGeneration.from_pretrained(folder).eval()
    tokenizer = AutoTokenizer.from_pretrained(XLM_R)  # multilingual, and of mT5's size

    @torch.no_grad()
    def one(source: str, output: str, reference: str) -> float:
        text = f"source: {source} candidate: {output} reference: {reference}"
        ids = tokenizer(text, max_length=1536, truncation=True, return_tensors="pt").input_ids
        logits = model(ids[:, :-1], decoder_input_ids=ids[:, :1] * 0, use_cache=False).logits
        return -float(logits[0, 0, 250089].clamp(0, 25))

    metric = MetricX(id="metricx", label="", model=str(folder), tokenizer=XLM_R)
    return metric, {"batch 1": lambda *columns: list(map(one, *columns))}


def bertscore() -> tuple[ModelSettings, dict[str, Peer]]:
    from bert_score import BERTScorer

    metric = find_metric("bertscore")
    scorer = BERTScorer(model_type=metric.model, num_layers=9)

    def score(size: int, _: list[str], outputs: list[str], references: list[str]) -> object:
        return scorer.score(outputs, references, batch_size=size)[2]

    return metric, {f"batch {size}": partial(score, size) for size in (16, 64)}


def embedding() -> tuple[ModelSettings, dict[str, Peer]]:
    from sentence_transformers import SentenceTransformer

    metric = find_metric("embedding-qe")
    model = SentenceTransformer(metric.model, device="cpu")

    def score(size: int, sources: list[str], outputs: list[str], _: list[str]) -> object:
        texts = list(dict.fromkeys(sources + outputs))
        vectors = dict(zip(texts, model.encode(texts, batch_size=size), strict=True))
        cosines = [vectors[a] @ vectors[b] for a, b in zip(sources, outputs, strict=True)]
        return np.array(cosines) * [bool(text.strip()) for text in outputs]

    return metric, {f"batch {size}": partial(score, size) for size in (8, 32)}


def seconds_in_products(metric: ModelSettings, corpus: Corpus) -> float:
    with Engine(metric, Job(usable_cores(), SCRATCH / "profiled")) as engine:
        assert engine.scorer
        with torch.profiler.profile() as profile:
            engine.measure(corpus)
    products = ("aten::addmm", "aten::mm", "aten::bmm", "mkldnn::_linear_pointwise")
    return sum(e.cpu_time_total for e in profile.key_averages() if e.key in products) / 1e6


BUILDERS = {"metricx": metricx, "bertscore": bertscore, "embedding": embedding}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("metrics", nargs="*", default=list(BUILDERS))
parser.add_argument("--pair", default="en-is")
parser.add_argument("--every", type=int, default=64, help="take every Nth segment")
parser.add_argument("--layers", type=int, default=4, help="MetricX's, where XL has 24")
arguments = parser.parse_args()
warnings.simplefilter("ignore")
torch.set_num_threads(usable_cores())
corpus = wmt24_sample(arguments.pair, arguments.every)
pooled = [text for texts in corpus.translations.values() for text in texts]
columns = (
    corpus.sources * len(corpus.translations),
    pooled,
    corpus.references["A"] * len(corpus.translations),
)

print(f"{len(corpus.translations)} systems, {corpus.segment_count} segments each")
for name in arguments.metrics:
    metric, peers = BUILDERS[name]()
    with Engine(metric, Job(usable_cores(), SCRATCH / "cache")) as engine:
        assert engine.scorer
        seconds, measured = timed(partial(engine.measure, corpus))
    runs = {label: timed(partial(peer, *columns)) for label, peer in peers.items()}
    best = min(runs, key=lambda label: runs[label][0])
    peer_seconds, expected = runs[best]
    assert measured.values.std() > 1e-4, "scores that do not vary would hide any difference"
    print(
        f"{name}: mtrank {seconds:.1f} s, peer ({best}) {peer_seconds:.1f} s, "
        f"{peer_seconds / seconds:.2f}x; limit "
        f"{peer_seconds / seconds_in_products(metric, corpus):.2f}x; largest difference "
        f"{np.abs(measured.values.ravel() - np.asarray(expected)).max():.1e}",
        flush=True,
    )
