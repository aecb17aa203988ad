"""The COMET classes against comet's predict(), called per system with batch size 8, on WMT24.

The weights are seeded: speed does not depend on them. On a CPU the encoder has the shape of
XLM-R base. With --gpu it has the published sizes, and comet-score's float16 path is timed too.
Loading is left out on both sides. The ratio of encoded tokens, padding included, is what the
speed-up tends to as the model grows and its matrix products become all of the time.
"""

import argparse
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from common import SCRATCH, timed, wmt24_sample

from mtrank.metrics.trained.comet import Comet
from mtrank.metrics.trained.engine import Engine
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.runtime.machine import usable_cores

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from seeded_models import comet_checkpoint

BASE = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12}
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16}
XL = {"hidden_size": 2560, "num_hidden_layers": 36, "num_attention_heads": 32}


def count_tokens(model: Any) -> list[int]:
    counts: list[int] = []
    layer = model.encoder.model.encoder.layer[0].intermediate
    layer.register_forward_hook(lambda _, __, output: counts.append(output[..., 0].numel()))
    return counts


def theirs(folder: Path, corpus: Corpus, gpus: int, half: bool) -> tuple[float, np.ndarray, int]:
    from comet import load_from_checkpoint

    model = load_from_checkpoint(folder / "checkpoints/model.ckpt")
    model = model.half() if half else model
    tokens = count_tokens(model)
    [references] = corpus.references.values()

    def predict(output: list[str]) -> list[float]:
        rows = zip(corpus.sources or [], output, references, strict=True)
        samples = [{"src": src, "mt": mt, "ref": ref} for src, mt, ref in rows]
        batch_size = 16 if half else 8
        return model.predict(samples, batch_size, gpus, progress_bar=False).scores

    seconds, scores = timed(lambda: list(map(predict, corpus.translations.values())))
    return seconds, np.array(scores), sum(tokens)


def ours(folder: Path, corpus: Corpus, device: str) -> tuple[float, np.ndarray, int]:
    metric = Comet(id="model", label="model", model=str(folder), device=device)
    with Engine(metric, Job(usable_cores(), folder.with_name("cache"))) as engine:
        tokens = count_tokens(engine.scorer.model)
        seconds, measured = timed(partial(engine.measure, corpus))
    return seconds, measured.values, sum(tokens)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", nargs="*", default=["xcomet", "cometkiwi", "comet-22"])
parser.add_argument("--pair", default="en-is")
parser.add_argument("--every", type=int, default=16, help="take every Nth segment")
parser.add_argument("--layers", type=int, help="fewer layers, for a quicker run")
parser.add_argument("--gpu", action="store_true")
arguments = parser.parse_args()
warnings.simplefilter("ignore")
torch.set_num_threads(usable_cores())
corpus = wmt24_sample(arguments.pair, arguments.every)

print(f"{len(corpus.translations)} systems, {corpus.segment_count} segments each")
for name in arguments.models:
    size = BASE if not arguments.gpu else LARGE if name == "comet-22" else XL
    size = size | ({"num_hidden_layers": arguments.layers} if arguments.layers else {})
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        folder = comet_checkpoint(Path(scratch, name), name, size, spread=0.02, gain=0.3)
        seconds, scores, tokens = ours(folder, corpus, "cuda" if arguments.gpu else "cpu")
        assert scores.std() > 1e-4, "scores that do not vary would hide any difference"
        for half in [False, True] if arguments.gpu else [False]:
            peer_seconds, expected, peer_tokens = theirs(folder, corpus, int(arguments.gpu), half)
            print(
                f"{name}: mtrank {seconds:.1f} s, comet float{16 if half else 32} "
                f"{peer_seconds:.1f} s, {peer_seconds / seconds:.2f}x; "
                f"tokens {peer_tokens / tokens:.2f}x; largest difference "
                f"{np.abs(scores - expected).max():.1e} by segment, "
                f"{np.abs((scores - expected).mean(axis=1)).max():.1e} by system",
                flush=True,
            )
