"""Metrics from other packages. docs/plugins.md has an example."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from mtrank.metrics.base import Metric
from mtrank.model.columns import is_usable_id
from mtrank.problems import MtrankError, Problem

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

GROUP = "mtrank.metrics"


def installed() -> list[str]:
    return sorted(_entry_points().names)


@cache
def _entry_points() -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group=GROUP)


@cache
def load(name: str) -> Metric | None:
    if not (entries := _entry_points().select(name=name)):
        return None
    first, *others = entries
    packages = " and ".join(sorted(entry.dist.name for entry in entries if entry.dist))

    def fault(cause: str, cure: str) -> MtrankError:
        return MtrankError(Problem("plugin", f"The metric '{name}' of {packages} {cause}.", cure))

    if others:
        raise fault("is ambiguous", "Uninstall one of the packages.")
    if not is_usable_id(name):
        raise fault("has an unusable id", "Choose a new one, of lower-case letters and digits.")
    try:
        metric = first.load()
    except Exception as error:
        raise fault(f"cannot be loaded: {error!r}", "Repair or reinstall the package.") from error
    if not isinstance(metric, Metric):
        raise fault("is no instance of Metric", "See docs/plugins.md.")
    return replace(metric, id=name)
