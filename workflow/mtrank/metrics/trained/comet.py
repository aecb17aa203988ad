"""COMET, CometKiwi and XCOMET."""

from dataclasses import dataclass
from typing import Literal

from mtrank.metrics.base import Family, References
from mtrank.metrics.trained import hub
from mtrank.metrics.trained.engine import Trained
from mtrank.metrics.trained.hparams import read_hparams
from mtrank.metrics.trained.items import Scorer


@dataclass(frozen=True, kw_only=True)
class Comet(Trained):
    family: Family = Family.REFERENCE
    reference_use: References | None = None  # by default, what the model's hparams.yaml says
    layer_mix: Literal["softmax", "sparsemax"] | None = None
    repeats_hybrids: bool = False

    extra = "comet"
    landmark = "hparams.yaml"

    @property
    def references(self) -> References:  # type: ignore[override]
        if self.reference_use:
            return self.reference_use
        return read_hparams(hub.fetch_file(self.model, self.landmark, self.revision)).references

    def settings(self) -> dict[str, object]:
        return super().settings() | ({"mix": self.layer_mix} if self.layer_mix else {})

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.comet_scorer import CometScorer

        return CometScorer(self, revision, self.layer_mix)


METRICS = [
    Comet(
        id="xcomet-xl",
        label="XCOMET-XL",
        model="Unbabel/XCOMET-XL",
        reference_use=References.OPTIONAL,
        layer_mix="softmax",
    ),
    Comet(
        id="comet-22",
        label="COMET-22",
        model="Unbabel/wmt22-comet-da",
        reference_use=References.REQUIRED,
        layer_mix="sparsemax",
    ),
    Comet(
        id="cometkiwi-xl",
        label="CometKiwi-XL",
        model="Unbabel/wmt23-cometkiwi-da-xl",
        family=Family.QE,
        reference_use=References.UNUSED,
        layer_mix="softmax",
        repeats_hybrids=True,
    ),
]
