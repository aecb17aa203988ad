"""What --configfile and --config put in the place of a task's settings, for one run."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from mtrank.files import layout
from mtrank.files.yamlfiles import read_yaml
from mtrank.problems import Problem


def read_overrides(given: Any) -> dict[str, object]:
    """Read --configfile and --config anew: Snakemake makes 1.1 of a system named 1.10."""
    overrides: dict[str, object] = {}
    for path in given.configfiles:
        overrides |= read_yaml(path)
    written = dict(argument.partition("=")[::2] for argument in given.config_args)
    for key, value in given.config.items():
        overrides[key] = written[key] if type(value) in (int, float) else value
    return overrides


def blame_overrides(problems: Iterable[Problem], replaced: Collection[str]) -> list[Problem]:
    """Add to each fault in the config's file that it may lie in what replaced a part of it."""
    note = f"The options replace {', '.join(replaced)}: the fault may be there."
    return [
        replace(found, cure=f"{found.cure} {note}".strip())
        if replaced and found.file and found.file.match(str(layout.CONFIG))
        else found
        for found in problems
    ]
