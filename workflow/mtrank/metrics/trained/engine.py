"""Runs any trained metric: each distinct input once, in batches, through the cache."""

import gc
import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, Self

import numpy as np

from mtrank.files.cache import Store, cache_folder, digest
from mtrank.metrics.base import Measurement, References
from mtrank.metrics.trained import hub
from mtrank.metrics.trained.base import ModelSettings
from mtrank.metrics.trained.items import Item, Result, Scorer, batches
from mtrank.metrics.trained.splitting import join_pieces, split_item
from mtrank.model.corpus import Corpus
from mtrank.model.spans import Span
from mtrank.model.work import Job, UncachedWork
from mtrank.problems import MtrankError, Problem

# On a CPU, small batches are as fast as large ones, and a killed run loses less.
BATCH_TOKENS = {"cpu": 1024, "cuda": 32_768}


class Trained(ModelSettings):
    """A metric that the engine runs. A subclass says how to load its model."""

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> UncachedWork:
        return UncachedWork(sum(map(Engine(self, Job(cache=cache)).count_uncached, corpora)))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        with Engine(self, job) as engine:
            yield from map(engine.measure, corpora)


class Engine:
    def __init__(self, metric: ModelSettings, job: Job) -> None:
        self.metric, self.job = metric, job
        self.budget = metric.batch_tokens or BATCH_TOKENS[metric.chosen_device()]
        self.revision = None
        self.found: dict[str, object] = {}
        if not hub.local_folder(metric.model):
            snapshot = hub.fetch_file(metric.model, metric.landmark, metric.revision).parent
            self.revision = self.found["revision"] = snapshot.name
        identity = (type(metric).__name__, metric.settings() | self.found)
        self.folder = cache_folder(job.cache, str(identity[1]["model"]), *identity)
        self.resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # The model's memory must be free before another job may have the GPU.
        if vars(self).pop("scorer", None):
            gc.collect()
        self.resources.close()

    def count_uncached(self, corpus: Corpus) -> int:
        store = Store(self.folder / corpus.pair)
        return len(self._uncached(self._items(corpus), store))

    def measure(self, corpus: Corpus) -> Measurement:
        cells = self._items(corpus)
        with Store(self.folder / corpus.pair) as store:
            self._fill(self._uncached(cells, store), store, corpus.size)
            entries = [[store[digest(item)] for item in items] for items in cells]
        systems = len(corpus.translations)
        combine = max if self.metric.best_reference_counts else fmean
        scores = [combine(entry["score"] for entry in cell) for cell in entries]
        cut = [any(entry["cut"] for entry in cell) for cell in entries]
        spans = None
        if entries[0][0]["spans"] is not None:
            # With several references, the spans are those found against the first.
            marked = [[Span(*span) for span in cell[0]["spans"]] for cell in entries]
            spans = [marked[system::systems] for system in range(systems)]
        used = sum(item.reference is not None for item in cells[0])
        return Measurement(
            values=np.reshape(scores, (-1, systems)).T,
            signature=self.metric.signature(**self.found, nrefs=used),
            cut=np.reshape(cut, (-1, systems)).T,
            spans=spans,
        )

    @cached_property
    def scorer(self) -> Scorer:
        from mtrank.metrics.trained.devices import claim_device

        self.job.note("loading the model")
        self.resources.enter_context(claim_device(self.metric, self.job))
        scorer = self.metric.load(self.revision)
        self.job.note("")
        return scorer

    def _items(self, corpus: Corpus) -> list[list[Item]]:
        """List an item for each reference, by segment and then system."""
        none = [None] * corpus.segment_count
        sources = corpus.sources if self.metric.needs_sources and corpus.sources else none
        used = self.metric.references is not References.UNUSED and corpus.references
        references = list(corpus.references.values()) if used else [none]
        return [
            [Item(texts[segment], sources[segment], column[segment]) for column in references]
            for segment in range(corpus.segment_count)
            for texts in corpus.translations.values()
        ]

    @staticmethod
    def _uncached(cells: list[list[Item]], store: Store) -> list[Item]:
        distinct = dict.fromkeys(item for items in cells for item in items)
        return [item for item in distinct if digest(item) not in store]

    def _fill(self, items: list[Item], store: Store, translations: int) -> None:
        reported = done = 0
        if items:
            sizes = {item: self.scorer.size(item) for item in items}
            # Progress goes by tokens, since long items take longer, and may come first.
            total = max(sum(size.tokens for size in sizes.values()), 1)
            if self.scorer.pads:
                items.sort(key=sizes.__getitem__, reverse=True)
            for batch in batches(items, lambda item: sizes[item].tokens, lambda: self.budget):
                whole = self.metric.long_segments == "cut"
                results = self._score(batch) if whole else self._score_in_pieces(batch)
                for item, result in zip(batch, results, strict=True):
                    store.put(digest(item), self._entry(result, whole and sizes[item].is_cut))
                store.sync()
                done += sum(sizes[item].tokens for item in batch)
                self.job.advance(translations * done // total - reported)
                reported = translations * done // total
        self.job.advance(translations - reported)

    def _entry(self, result: Result, is_cut: bool) -> dict[str, Any]:
        if not math.isfinite(result.score):
            cause = f"{self.metric.id} gave {result.score} in {self.metric.chosen_precision()}."
            raise MtrankError(Problem("bad-score", cause, "Set its 'precision' to float32."))
        spans = None if result.spans is None else [astuple(span) for span in result.spans]
        return {"score": result.score, "cut": is_cut, "spans": spans}

    def _score_in_pieces(self, items: list[Item]) -> list[Result]:
        size = self.scorer.size
        pieces = [split_item(item, lambda part: size(part).is_cut) for item in items]
        parts = dict.fromkeys(piece.item for own in pieces for piece in own)
        results: dict[Item, Result] = {}
        for batch in batches(parts, lambda part: size(part).tokens, lambda: self.budget):
            results.update(zip(batch, self._score(batch), strict=True))
        return [join_pieces(own, [results[piece.item] for piece in own]) for own in pieces]

    def _score(self, items: list[Item]) -> list[Result]:
        from mtrank.metrics.trained.devices import computing, is_out_of_memory

        try:
            with computing(self.metric):
                return self.scorer.score(items)
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        # Out here, the failed attempt's tensors have been freed with its exception.
        if len(items) == 1:
            cause = f"{self.metric.id} ran out of memory on a single segment."
            cure = "Use a device with more memory, or a lower 'precision'."
            raise MtrankError(Problem("out-of-memory", cause, cure))
        self.budget = min(self.budget, sum(self.scorer.size(item).tokens for item in items) // 2)
        return self._score(items[: len(items) // 2]) + self._score(items[len(items) // 2 :])
