"""Running a metric under a progress bar, here or under its own interpreter."""

import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from tqdm import tqdm

from mtrank.metrics.base import Measurement, Metric
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem
from mtrank.runtime import package
from mtrank.runtime.progress import meter
from mtrank.scoring.portions import Portions


def measure_with_progress(
    metric: Metric, corpora: Iterable[Corpus], total: int, job: Job
) -> Iterator[Measurement]:
    with meter(total, metric.label, " segments") as bar:
        yield from Portions(metric, corpora).measure(reporting_to(bar, job))


def measure_elsewhere(
    metric: Metric, corpora: Iterable[Corpus], total: int, job: Job
) -> Iterator[Measurement]:
    """Let the metric's own interpreter fill the cache, and then read that."""
    if metric.estimate(Portions(metric, corpora), job.cache).segments:
        order = pickle.dumps((metric, list(corpora), total, job))
        command = package.launch_command(metric.interpreter() or sys.executable)
        if subprocess.run([*command, "fill"], input=order).returncode:
            raise MtrankError(Problem("job-failed", f"{metric.id} failed, as shown above."))
    return Portions(metric, corpora).measure(job)


def fill_as_ordered() -> None:
    """Fill the cache as `measure_elsewhere` orders on standard input."""
    for _ in measure_with_progress(*pickle.load(sys.stdin.buffer)):
        pass


def reporting_to(bar: "tqdm[Any]", job: Job) -> Job:
    def note(remark: str) -> None:
        bar.set_postfix_str(remark, refresh=False)
        bar.update(0)

    return replace(job, advance=bar.update, note=note)
