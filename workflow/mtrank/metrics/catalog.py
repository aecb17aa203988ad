"""Finding a metric by its name."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from mtrank.metrics import plugins
from mtrank.metrics.base import Metric
from mtrank.problems import MtrankError, Problem, suggest

# Each module lists its own as METRICS.
_FAMILIES = {
    "lexical": ("chrf", "bleu", "ter", "meteor"),
    "trained": ("comet", "metricx", "bertscore", "bleurt", "embedding"),
    "judges": ("gemba",),
}


def built_in() -> Iterator[Metric]:
    """Yield the built-in metrics, importing each late, so that BLEU does not wait for judges."""
    for family, modules in _FAMILIES.items():
        for module in modules:
            yield from import_module(f"mtrank.metrics.{family}.{module}").METRICS


def look_up(name: str) -> Metric | None:
    """Give a built-in metric, or else another package's."""
    return next((metric for metric in built_in() if metric.id == name), None) or plugins.load(name)


def known_ids() -> list[str]:
    return [*(metric.id for metric in built_in()), *plugins.installed()]


def find_metric(name: str, also_known: Iterable[str] = (), file: Path | None = None) -> Metric:
    if metric := look_up(name):
        return metric
    known = list(dict.fromkeys([*known_ids(), *also_known]))
    cure = suggest(name, known, f"The metrics are {', '.join(known)}.")
    if usual := re.fullmatch(r"chrf2?(\+\+)?", name.lower()):
        cure = f"What sacreBLEU calls so is 'corpus-chrf{usual[1] or ''}'."
        cure += " 'chrf++' is WMT25's mean over sentences."
    raise MtrankError(Problem("unknown-metric", f"Unknown metric '{name}'.", cure, file))


def by_written_name(metrics: Iterable[Metric]) -> dict[str, Metric]:
    """Map every name that a table may call a metric, case-folded, to it. Ids take precedence."""
    metrics = list(metrics)
    others = {name.casefold(): m for m in metrics for name in (m.label, *m.aliases)}
    return others | {metric.id: metric for metric in metrics}
