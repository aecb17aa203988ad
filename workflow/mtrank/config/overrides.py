"""What --configfile and --config put in the place of a task's settings, for one run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from mtrank.files import layout
from mtrank.files.yamlfiles import read_yaml
from mtrank.problems import MtrankError


def read_overrides(given: Any) -> dict[str, object]:
    """From Snakemake's config settings. Its own reading makes 1.1 of a system named 1.10."""
    overrides: dict[str, object] = {}
    for path in given.configfiles:
        overrides |= read_yaml(path)
    written = dict(argument.partition("=")[::2] for argument in given.config_args)
    for key, value in given.config.items():
        overrides[key] = written[key] if type(value) in (int, float) else value
    return overrides


@contextmanager
def blaming_overrides(overrides: Mapping[str, object] | None) -> Iterator[None]:
    """A fault that names the config's file may lie in what replaced a part of it."""
    try:
        yield
    except MtrankError as error:
        if not overrides:
            raise
        note = f"The options replace {', '.join(overrides)}: the fault may be there."
        raise MtrankError(
            *(
                replace(found, cure=f"{found.cure} {note}".strip())
                if found.file and found.file.match(str(layout.CONFIG))
                else found
                for found in error.problems
            )
        ) from None
