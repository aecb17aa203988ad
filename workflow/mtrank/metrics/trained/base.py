"""Metrics that run a neural model. scoring/trained/ has the engine and the models."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from annotated_types import Gt

from mtrank.metrics.base import Estimate, Family, Job, Measurement, Metric, References
from mtrank.metrics.trained import hub
from mtrank.model.corpus import Corpus
from mtrank.runtime import extras
from mtrank.runtime.machine import gpu_count, package_version

if TYPE_CHECKING:
    from mtrank.metrics.trained.items import Scorer

Precision = Literal["float32", "float16", "bfloat16"]
IMPLEMENTATION = 1  # raise it with any change that moves a score, to retire the cached ones


@dataclass(frozen=True, kw_only=True)
class Trained(Metric):
    model: str
    revision: str | None = None
    device: Literal["cpu", "cuda"] | None = None
    precision: Precision | None = None
    long_segments: Literal["cut", "split"] = "cut"
    batch_tokens: Annotated[int, Gt(0)] | None = None
    jobs: Annotated[int, Gt(0)] | None = None
    python: str | None = None

    is_costly = True
    needs_sources = True
    defining_keys = frozenset({"long_segments", "variant", "layer_mix", "reference_use"})
    extra = "neural"
    landmark = "config.json"  # a small file that every such model has
    gpu_precision = "float16"
    best_reference_counts = False  # with several references, or else their mean

    def load(self, revision: str | None) -> Scorer:
        raise NotImplementedError

    def settings(self) -> dict[str, object]:
        # A signature is published, so it holds a folder's name and not its path.
        folder = hub.local_folder(self.model)
        return {
            "model": folder.resolve().name if folder else self.model,
            "revision": hub.folder_revision(folder) if folder else self.revision,
            "long": self.long_segments,
            "device": self.chosen_device(),
            "precision": self.chosen_precision(),
            **extras.versions(self.extra, self.interpreter()),
            "impl": IMPLEMENTATION,
        }

    def chosen_device(self) -> str:
        torch = package_version("torch", self.interpreter()) or ""
        return self.device or ("cuda" if gpu_count() and not torch.endswith("+cpu") else "cpu")

    def chosen_precision(self) -> str:
        return self.precision or (self.gpu_precision if self.uses_gpu() else "float32")

    def uses_gpu(self) -> bool:
        return self.chosen_device() == "cuda"

    def job_count(self) -> int:
        return self.jobs or (max(gpu_count(), 1) if self.uses_gpu() else 1)

    def interpreter(self) -> str | None:
        return self.python and str(Path(self.python).expanduser())

    def environment(self) -> str:
        return "comet" if self.extra == "comet" else "neural"

    def check_installed(self) -> None:
        extras.require(self.extra, self.id, self.interpreter())

    def check_access(self) -> None:
        hub.fetch_file(self.model, self.landmark, self.revision)

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> Estimate:
        from mtrank.metrics.trained.engine import Engine

        return Estimate(sum(map(Engine(self, Job(cache=cache)).count_uncached, corpora)))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        from mtrank.metrics.trained.engine import Engine

        with Engine(self, job) as engine:
            yield from map(engine.measure, corpora)


@dataclass(frozen=True, kw_only=True)
class BertScore(Trained):
    model: str = "google-bert/bert-base-multilingual-cased"
    layer: int = 9

    needs_sources = False
    best_reference_counts = True

    def settings(self) -> dict[str, object]:
        return super().settings() | {"layer": self.layer, "idf": "no", "rescaled": "no"}

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.bertscore_scorer import BertScorer

        return BertScorer(self, revision)


@dataclass(frozen=True, kw_only=True)
class EmbeddingQe(Trained):
    model: str = "sentence-transformers/LaBSE"

    family = Family.QE
    references = References.UNUSED
    extra = "embedding"

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.embedding_scorer import EmbeddingScorer

        return EmbeddingScorer(self, revision)


@dataclass(frozen=True, kw_only=True)
class Bleurt(Trained):
    model: str = ""

    needs_sources = False

    def obstacle(self) -> str | None:
        hint = f"it has no default checkpoint; set 'define: {{{self.id}: {{model: ...}}}}'"
        return None if self.model else hint

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.bleurt_scorer import RegressionScorer

        return RegressionScorer(self, revision)


METRICS = [
    BertScore(id="bertscore", label="BERTScore"),
    Bleurt(id="bleurt", label="BLEURT"),
    EmbeddingQe(id="embedding-qe", label="Embedding QE"),
]
