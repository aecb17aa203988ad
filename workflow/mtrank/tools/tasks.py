"""Creating task folders, and entering them."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from mtrank.files import layout
from mtrank.problems import MtrankError, Problem, require
from mtrank.runtime import package

if TYPE_CHECKING:
    from mtrank.config.task import Config

_GITIGNORE = """\
# These hold the test set and its references. Track data/ only in a private repository.
/data/
/results/
/cache/
/received/
.snakemake/
# These have the real names of anonymous systems. Back them up with data/.
/snapshots/
# Published on its own.
/site/
"""
_EMPTY_CONFIG = """\
# README.md, beside this file, lists every setting.
name: {name}
metrics: [corpus-chrf++]
"""


@contextmanager
def new_task(task: Path) -> Iterator[Path]:
    """Give a folder to fill with config/ and data/, which move into the task if all goes well."""
    parts = (layout.CONFIG.parent, layout.DATA)
    for part in parts:
        if (task / part).exists():
            cure = "Choose another folder: mtrank overwrites no task."
            raise MtrankError(Problem("task-exists", "It exists already.", cure, task / part))
    task.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=task) as scratch:
        draft = Path(scratch)
        for part in parts:
            (draft / part).mkdir()
        copy_file(package.BUNDLE / "config/README.md", draft / "config/README.md")
        yield draft
        for part in parts:
            (draft / part).rename(task / part)
    with (task / ".gitignore").open("a", encoding="utf-8") as rules:
        rules.write("\n" * bool(rules.tell()) + _GITIGNORE)


def copy_file(source: Path, target: Path) -> None:
    """Copy a file's content alone, so that a copy from a read-only place can be edited."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def start_empty(task: Path) -> None:
    with new_task(task) as draft:
        name = json.dumps(task.resolve().name, ensure_ascii=False)
        (draft / layout.CONFIG).write_text(_EMPTY_CONFIG.format(name=name), "utf-8", "replace")


def copy_demo(task: Path) -> None:
    with new_task(task) as draft:
        for path in [
            *layout.files_under(package.BUNDLE / layout.CONFIG.parent),
            *layout.files_under(package.BUNDLE / layout.DATA),
        ]:
            copy_file(path, draft / path.relative_to(package.BUNDLE))


@contextmanager
def inside(task: Path, overrides: Mapping[str, object] | None = None) -> Iterator["Config"]:
    """Work in the task's folder, to which the paths in its settings are relative."""
    from mtrank.config.task import load_config
    from mtrank.files.transaction import settle

    require_task(task)
    with chdir(task):
        settle()
        yield load_config(layout.CONFIG, overrides)


@contextmanager
def settings_of(task: Path | None, test_set: str | None = None) -> Iterator["Config | None"]:
    """Work inside a task, if one is named, with the settings of one of its sets."""
    require(task or not test_set, "A set is one of a task's. Name that task too.")
    with inside(task) if task else nullcontext() as config:
        if config and test_set:
            from mtrank.collect.sets import choose_set, files_by_set

            config = config.of_set(choose_set(test_set, files_by_set(layout.DATA, config, [])))
        yield config


def require_task(task: Path, cure: str = "Start one with: mtrank init DIR") -> None:
    if not (task / layout.CONFIG).is_file():
        cause = f"'{task}' is not a task folder: it has no {layout.CONFIG}."
        raise MtrankError(Problem("no-task", cause, cure))
