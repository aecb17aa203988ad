"""Choosing a device, and putting a model on it in the chosen precision."""

import getpass
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from filelock import BaseFileLock

from mtrank.files.locks import try_lock
from mtrank.metrics.trained.base import ModelSettings
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem


@contextmanager
def claim_device(metric: ModelSettings, job: Job) -> Iterator[None]:
    """Lock a GPU that no other job holds, because Snakemake assigns none."""
    torch.set_num_threads(job.threads)
    if not metric.uses_gpu():
        yield
        return
    if not torch.cuda.is_available():
        cause = f"{metric.id} is to run on a GPU, but PyTorch {torch.__version__} cannot use one."
        cure = "Install a PyTorch build that suits the driver, or set the metric's 'device' to cpu."
        raise MtrankError(Problem("no-gpu", cause, cure))
    names = [
        str(torch.cuda.get_device_properties(i).uuid) for i in range(torch.cuda.device_count())
    ]
    index, lock = wait_for_one(names, job)
    try:
        torch.cuda.set_device(index)
        yield
    finally:
        torch.cuda.empty_cache()
        lock.release()


def wait_for_one(names: list[str], job: Job) -> tuple[int, BaseFileLock]:
    # A scheduler gives each job a TMPDIR of its own, and with it GPUs of its own.
    folder = Path(tempfile.gettempdir(), f"mtrank-{getpass.getuser()}")
    while True:
        for index, name in enumerate(names):
            if lock := try_lock(folder / f"gpu-{name}.lock"):
                return index, lock
        job.note("waiting for a GPU")
        time.sleep(0.5)


def place(model: torch.nn.Module, metric: ModelSettings) -> None:
    """Move a model to its device. Norms and residual sums stay in float32."""
    model.eval().requires_grad_(False).float()
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(_dtype(metric))
    try:
        model.to(metric.chosen_device())
    except torch.OutOfMemoryError:
        cause = f"The weights of {metric.id} do not fit on the GPU."
        raise MtrankError(Problem("out-of-memory", cause, "Use a GPU with more memory.")) from None


@contextmanager
def computing(metric: ModelSettings) -> Iterator[None]:
    dtype = _dtype(metric)
    reduced = dtype != torch.float32
    with torch.inference_mode(), torch.autocast(metric.chosen_device(), dtype, enabled=reduced):
        yield


def is_out_of_memory(error: Exception) -> bool:
    on_cpu = isinstance(error, MemoryError) or "can't allocate memory" in str(error)
    return on_cpu or isinstance(error, torch.OutOfMemoryError)


def _dtype(metric: ModelSettings) -> torch.dtype:
    dtype: torch.dtype = getattr(torch, metric.chosen_precision())
    return dtype
