"""The settings of a metric that runs a neural model, and what they ask of the machine."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Gt

from mtrank.metrics.base import Metric
from mtrank.metrics.trained import hub
from mtrank.metrics.trained.items import Scorer
from mtrank.runtime import extras
from mtrank.runtime.machine import gpu_count, package_version

Precision = Literal["float32", "float16", "bfloat16"]
IMPLEMENTATION = 1  # raise it with any change that moves a score, to retire the cached ones


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Metric):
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
