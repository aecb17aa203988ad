"""Writing the jobs' manifests, so that Snakemake sees what has changed."""

import json
import os
import time
from pathlib import Path
from typing import NamedTuple

from mtrank.files import layout
from mtrank.tools.freshness import Freshness

_DRY_RUN = Path(".snakemake/dry-run")


class JobInputs(NamedTuple):
    manifests: list[Path]
    is_stale: bool


def update_manifests(freshness: Freshness, is_dry_run: bool = False) -> dict[str, JobInputs]:
    """Rewrite the manifests that have changed, and give each job's.

    A dry run writes them elsewhere, because another run may be reading the real ones.
    """
    scoring = [f"score/{name}" for name in freshness.metrics]
    jobs = ["collect", "preflight", *scoring, "rank", "render"]
    faults = {job: freshness.faults(job) for job in jobs}
    for job in scoring:
        if (mark := layout.unsettled_mark(job)).exists():
            faults[job].append(mark)
            faults["preflight"].append(mark)
    # An output that was altered, and not just deleted, is traced again from data/.
    faults["collect"] += [
        path
        for found in faults.values()
        for path in found
        if path.exists() and not path.is_relative_to(layout.MANIFESTS)
    ]
    return {job: _update(job, freshness.manifests(job), faults[job], is_dry_run) for job in jobs}


def _update(job: str, texts: dict[Path, str], faults: list[Path], is_dry_run: bool) -> JobInputs:
    changed = {p: t for p, t in texts.items() if not p.exists() or p.read_bytes() != t.encode()}
    repair = layout.MANIFESTS / job / "repair.json"
    unexplained = [str(path) for path in faults if path not in changed]
    if unexplained or not repair.exists():
        # Snakemake passes over a newer input whose content it has seen, hence the time.
        changed[repair] = json.dumps({"not as made": unexplained, "at": time.time()}, indent=1)
    paths = {path: path for path in [*texts, repair]}
    for path, text in changed.items():
        paths[path] = _DRY_RUN / job / path.name if is_dry_run else path
        paths[path].parent.mkdir(parents=True, exist_ok=True)
        paths[path].write_bytes(text.encode())
    if faults and not is_dry_run and (receipt := layout.receipt(job)).exists():
        # A clock that is coarse, or was ahead, must not let the outputs look as new as these.
        os.utime(receipt, (min(receipt.stat().st_mtime, time.time() - 5),) * 2)
    return JobInputs(list(paths.values()), bool(faults))
