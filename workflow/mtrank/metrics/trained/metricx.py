"""MetricX. Its variant decides its inputs and its direction."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mtrank.metrics.base import Family, References
from mtrank.metrics.trained import hub
from mtrank.metrics.trained.engine import Trained
from mtrank.metrics.trained.items import Scorer


@dataclass(frozen=True, kw_only=True)
class MetricX(Trained):
    decimals: int = 1
    variant: Literal["23", "23-qe", "24"] | None = None  # by default, what the model's name says
    tokenizer: str = "google/mt5-xl"

    gpu_precision = "bfloat16"

    def __post_init__(self) -> None:
        if self.variant and self._named not in ("", self.variant):
            raise ValueError(f"The model's name says variant {self._named}, not {self.variant}.")
        if not self.format:
            raise ValueError("Set 'variant' to 23, 23-qe or 24: each has its own input format.")
        if self.precision == "float16":
            raise ValueError("mT5 overflows in float16. Use bfloat16 or float32.")

    @property
    def _named(self) -> str:
        named = re.search(r"metricx-(23-qe|23|24)", Path(self.model).name.lower())
        return named[1] if named else ""

    @property
    def format(self) -> str:
        return self.variant or self._named

    @property
    def references(self) -> References:  # type: ignore[override]
        return References({"23": "required", "23-qe": "unused", "24": "optional"}[self.format])

    @property
    def family(self) -> Family:  # type: ignore[override]
        return Family.QE if self.format == "23-qe" else Family.REFERENCE

    @property
    def needs_sources(self) -> bool:  # type: ignore[override]
        return self.format != "23"

    @property
    def higher_is_better(self) -> bool:  # type: ignore[override]
        """Whether the errors are negated, as WMT25 did with its version and WMT24 did not."""
        return self.format == "24"

    @property
    def bounds(self) -> tuple[float, float]:  # type: ignore[override]
        return (-25, 0) if self.higher_is_better else (0, 25)

    def settings(self) -> dict[str, object]:
        folder = hub.local_folder(self.tokenizer)
        tokenizer = hub.folder_revision(folder) if folder else self.tokenizer
        return super().settings() | {"variant": self.format, "tokenizer": tokenizer}

    def check_access(self) -> None:
        super().check_access()
        hub.fetch_file(self.tokenizer, "tokenizer_config.json", None)

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.metricx_scorer import MetricXScorer

        return MetricXScorer(self, revision, self.format, self.tokenizer)


METRICS = [
    MetricX(
        id="metricx-24-hybrid-xl",
        label="MetricX-24-Hybrid-XL",
        model="google/metricx-24-hybrid-xl-v2p6",
        variant="24",
    ),
    MetricX(
        id="metricx-23-xl", label="MetricX-23-XL", model="google/metricx-23-xl-v2p0", variant="23"
    ),
    MetricX(
        id="metricx-23-qe-xl",
        label="MetricX-23-QE-XL",
        model="google/metricx-23-qe-xl-v2p0",
        variant="23-qe",
    ),
]
