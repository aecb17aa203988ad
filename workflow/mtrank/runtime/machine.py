"""What this computer offers: cores, GPUs, and the packages of an interpreter."""

import json
import os
import shutil
import subprocess
from functools import cache

from mtrank.problems import MtrankError, Problem

GPUS_VARIABLE = "MTRANK_GPUS"
_LIST_PACKAGES = """
import importlib.metadata, json
found = reversed(list(importlib.metadata.distributions()))
print(json.dumps({str(each.name).lower().replace("_", "-"): each.version for each in found}))
"""


def usable_cores() -> int:
    """Count this process's cores: `--cores 8` may promise more than it is given."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def gpu_count() -> int:
    """Count the GPUs without PyTorch, which is slow to import and may be installed elsewhere."""
    if (stated := os.environ.get(GPUS_VARIABLE, "")).isdecimal():
        return int(stated)
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True).stdout
    present = sum(line.startswith("GPU ") for line in listing.splitlines())
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return present
    return min(present, sum(name.strip() not in ("", "-1") for name in visible.split(",")))


@cache
def package_version(package: str, python: str | None = None) -> str | None:
    if python:
        return _packages_of(python).get(package)
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


@cache
def _packages_of(python: str) -> dict[str, str]:
    try:
        listing = subprocess.check_output([python, "-P", "-c", _LIST_PACKAGES])
        return dict(json.loads(listing))
    except (OSError, subprocess.CalledProcessError, ValueError):
        cause = f"'{python}' does not run as Python 3.11 or later."
        raise MtrankError(Problem("no-python", cause, "Correct the metric's 'python'.")) from None
