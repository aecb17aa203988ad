"""A task's own metrics, from its `define` section."""

from dataclasses import asdict, fields
from typing import Any

from mtrank.config.base import refuse_unknown_keys, validate, without_unset
from mtrank.metrics.base import Metric
from mtrank.metrics.catalog import known_ids, look_up
from mtrank.metrics.imported import Imported
from mtrank.metrics.judges.gemba import GembaDa, GembaEsa, GembaMqm
from mtrank.metrics.trained.comet import Comet
from mtrank.metrics.trained.metricx import MetricX
from mtrank.model.columns import is_usable_id
from mtrank.problems import suggest

KINDS: dict[str, type[Metric]] = {
    "comet": Comet,
    "metricx": MetricX,
    "gemba-esa": GembaEsa,
    "gemba-mqm": GembaMqm,
    "gemba-da": GembaDa,
    "imported": Imported,
}


def define_metric(name: str, options: dict[str, Any]) -> Metric:
    """Make a new metric of some kind, a variant of a built-in one, or a built-in one adjusted."""
    if not is_usable_id(name):
        raise ValueError("Choose a new id, of lower-case letters, digits and . + _ -")
    given = without_unset(options)
    if isinstance(given.get("use_references"), str):
        given["use_references"] = [given["use_references"]]
    is_published = look_up(name) is not None
    kind = str(given.pop("kind", name if is_published else ""))
    if kind in KINDS:
        cls, inherited = KINDS[kind], {}
    elif original := look_up(kind):
        cls, inherited = type(original), asdict(original)
    else:
        kinds = f"Set 'kind' to one of {', '.join(KINDS)}, or to a built-in metric."
        raise ValueError(f"Unknown kind '{kind}'. {suggest(kind, [*KINDS, *known_ids()], kinds)}")
    refuse_unknown_keys(given, [field.name for field in fields(cls) if field.name != "id"])
    if not is_published:
        inherited |= {"label": name, "aliases": ()}
    elif kind != name or given.keys() & cls.defining_keys:
        raise ValueError(
            f"That would be another metric under a published name. Give it its own id, as in "
            f"'my-{name}: {{kind: {kind}, ...}}'."
        )
    metric = validate(cls, inherited | given | {"id": name})
    if not 0 < metric.sample <= 1 or not 0 <= (metric.sample_offset or 0) < 1:
        raise ValueError("'sample' and 'sample_offset' are shares between 0 and 1, such as 0.25.")
    if metric.sample < 1 and (metric.is_corpus_level or not metric.is_learned):
        raise ValueError("'sample' is for judges and trained metrics that score each segment.")
    return metric
