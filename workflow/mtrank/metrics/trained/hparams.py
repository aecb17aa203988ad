"""What a COMET model's hparams.yaml says about it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from mtrank.files.textfiles import read_text
from mtrank.metrics.base import References
from mtrank.problems import MtrankError, Problem

_REFERENCES = {
    "regression_metric": References.REQUIRED,
    "referenceless_regression_metric": References.UNUSED,
    "unified_metric": References.OPTIONAL,
    "xcomet_metric": References.OPTIONAL,
}


@dataclass(frozen=True)
class Hparams:
    references: References
    needs_softmax: bool  # it was trained with softmax, though its checkpoint says sparsemax


@cache
def read_hparams(path: Path) -> Hparams:
    try:
        written = yaml.load(read_text(path), yaml.BaseLoader)
        kind = written["class_identifier"]
        references = _REFERENCES[kind]
    except (yaml.YAMLError, KeyError, TypeError):
        cause = f"Its class_identifier is not one of {', '.join(_REFERENCES)}."
        raise MtrankError(Problem("bad-model", cause, "Name a COMET model.", path)) from None
    inputs = written.get("input_segments") if kind == "unified_metric" else None
    if inputs and not {"src", "ref"} <= set(inputs):
        references = References.REQUIRED if "ref" in inputs else References.UNUSED
    return Hparams(references, written.get("layer_transformation") == "sparsemax_patch")
