"""What the Snakefile asks of the package. Nothing here imports more than Snakemake does."""

import csv
import json
import os
import re
import shlex
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mtrank.config.overrides import read_overrides
from mtrank.config.task import load_config
from mtrank.files import layout, locks
from mtrank.files.tsv import write_problems
from mtrank.metrics.base import Family, Metric
from mtrank.problems import MtrankError, count, explaining_os_errors
from mtrank.runtime.machine import GPUS_VARIABLE, gpu_count, usable_cores
from mtrank.tools import freshness as receipt

# It is gone before each run, so to ask for it is to have `collect` run, and all after it.
_RESTART = Path(".snakemake/restart")


@dataclass(frozen=True)
class Pipeline:
    metrics: dict[str, Metric]
    signatures: dict[str, str]
    overrides: str  # JSON of what --config and --configfile gave
    fingerprint: str
    restart: list[Path]  # empty if the outputs are current
    cores: int
    uses_conda: bool

    @classmethod
    def load(cls, workflow: Any) -> "Pipeline":
        # A cluster's nodes load the Snakefile again, and must divide the work as this one does.
        os.environ[GPUS_VARIABLE] = str(gpu_count())
        is_real_run = workflow.is_main_process and not workflow.output_settings.dryrun
        try:
            with explaining_os_errors():
                if is_real_run:
                    locks.hold_as_run(Path.cwd())
                    _RESTART.unlink(missing_ok=True)
                overrides = read_overrides(workflow.config_settings)
                metrics = load_config(layout.CONFIG, overrides).active_metrics()
                signatures = {name: metric.signature() for name, metric in metrics.items()}
                fingerprint = receipt.fingerprint(overrides, signatures)
                is_stale = workflow.is_main_process and not receipt.holds(fingerprint)
        except MtrankError as error:
            if is_real_run:
                with suppress(OSError):
                    write_problems(layout.PROBLEMS, error.problems)
            sys.exit(str(error))
        methods = {method.name for method in workflow.deployment_settings.deployment_method}
        cores = min(workflow.resource_settings.cores or 1, usable_cores())
        restart = [_RESTART] if is_stale else []
        uses_conda = "CONDA" in methods
        return cls(
            metrics, signatures, json.dumps(overrides), fingerprint, restart, cores, uses_conda
        )

    def launcher(self, wildcards: Any = None) -> str:
        """The command that starts a job. As a resource, it can change without a rerun."""
        metric = self.metrics.get(getattr(wildcards, "metric", ""))
        python = metric and metric.interpreter()
        python = python or ("python" if self.uses_conda else sys.executable)
        return shlex.join(layout.launch_command(python))

    def environment(self, wildcards: Any) -> str:
        name = self.metrics[wildcards.metric].environment()
        return str(layout.BUNDLE / "workflow" / "envs" / f"{name}.yaml")

    def metric_pattern(self, family: Family) -> str:
        ids = [re.escape(name) for name, metric in self.metrics.items() if metric.family is family]
        return "|".join(ids) or "(?!)"

    def signature(self, wildcards: Any) -> str:
        return self.signatures[wildcards.metric]

    def threads(self, wildcards: Any) -> int:
        """The models share the cores; the other metrics are soon done, or only wait."""
        metric = self.metrics[wildcards.metric]
        if metric.family is Family.JUDGE or metric.uses_gpu():
            return 1
        peers = [
            other.job_count()
            for other in self.metrics.values()
            if other.is_costly == metric.is_costly and other.family is not Family.JUDGE
        ]
        return max(1, self.cores // sum(peers))

    def clearance(self, wildcards: Any) -> list[Path]:
        """No metric starts before the costly ones have been checked."""
        is_needed = any(metric.needs_preflight for metric in self.metrics.values())
        return [layout.ALLOWANCES] if is_needed else []

    def part_count(self, wildcards: Any) -> int:
        return self.metrics[wildcards.metric].job_count()

    def parts(self, wildcards: Any) -> list[Path]:
        count = self.part_count(wildcards)
        return [layout.PARTS / f"{wildcards.metric}.{part}" for part in range(count) if count > 1]

    def gpus_of_part(self, wildcards: Any) -> int:
        return int(self.metrics[wildcards.metric].uses_gpu())

    def gpus(self, wildcards: Any) -> int:
        return 0 if self.parts(wildcards) else self.gpus_of_part(wildcards)

    def clean_up(self) -> None:
        _RESTART.unlink(missing_ok=True)
        # Snakemake's scheduler leaves timers behind, which would delay the exit by a second.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()

    def announce_success(self) -> None:
        if layout.PROBLEMS.exists():
            with layout.PROBLEMS.open(encoding="utf-8", newline="") as file:
                if warnings := sum(1 for _ in csv.DictReader(file, delimiter="\t")):
                    print(f"{count(warnings, 'warning')}: see {layout.PROBLEMS}", file=sys.stderr)
        if layout.INDEX.exists():
            print(f"Open {layout.INDEX.resolve().as_uri()}", file=sys.stderr)

    def announce_failure(self) -> None:
        """Show the jobs' reports after Snakemake's own messages, where the reader looks."""
        layout.ALLOWANCES.unlink(missing_ok=True)  # the next run shares out its budget anew
        if layout.STOP_REPORT.exists():
            report = layout.STOP_REPORT.read_text(encoding="utf-8")
            layout.STOP_REPORT.unlink()
            print(f"\n{report}\nThe run stopped.", file=sys.stderr)
