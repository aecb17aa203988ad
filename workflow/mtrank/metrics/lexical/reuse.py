"""Keeping a cheap metric's results by system, so that a late submission costs only its own."""

import base64
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mtrank.files.cache import Store, cache_folder, digest, texts_digest
from mtrank.metrics.base import Measurement, Metric
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job

IMPLEMENTATION = "abf57ff18a47badf"  # replace it with any change that moves a lexical score


def count_uncached(metric: Metric, corpus: Corpus, cache: Path) -> int:
    store, keys = _store(metric, corpus, cache), map(texts_digest, corpus.translations.values())
    return len(set(keys) - store.keys()) * corpus.segment_count


def measure_new_systems(metric: Metric, corpus: Corpus, job: Job) -> Measurement:
    keys = {name: texts_digest(texts) for name, texts in corpus.translations.items()}
    with _store(metric, corpus, job.cache) as store:
        new = {key: corpus.translations[name] for name, key in keys.items() if key not in store}
        job.advance((len(keys) - len(new)) * corpus.segment_count)
        if new:
            measured = metric.measure(replace(corpus, translations=new), job)
            for key, values in zip(new, measured.values, strict=True):
                store.put(key, {"signature": measured.signature, **_packed(values)})
        entries = [store[key] for key in keys.values()]
    return Measurement(np.stack(list(map(_unpacked, entries))), entries[0]["signature"])


def _store(metric: Metric, corpus: Corpus, cache: Path) -> Store:
    shared = [texts_digest(texts) for texts in (corpus.sources or [], *corpus.references.values())]
    folder = cache_folder(cache, metric.id, metric.signature(), IMPLEMENTATION)
    return Store(folder / corpus.pair / digest(shared))


def _packed(values: Floats) -> dict[str, object]:
    content = zlib.compress(values.astype("<f8").tobytes(), 1)
    return {"shape": values.shape, "values": base64.b64encode(content).decode()}


def _unpacked(entry: dict[str, Any]) -> Floats:
    content = zlib.decompress(base64.b64decode(entry["values"]))
    return np.frombuffer(content, "<f8").reshape(entry["shape"])
