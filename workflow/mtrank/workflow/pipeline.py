"""What the rules ask of the package: their inputs, threads and resources."""

import json
import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from mtrank.config.overrides import read_overrides
from mtrank.config.task import check_config, load_config
from mtrank.files import layout
from mtrank.files.textfiles import write_whole
from mtrank.files.transaction import settle
from mtrank.files.tsv import write_problems
from mtrank.metrics.base import Family
from mtrank.problems import MtrankError, explaining_os_errors
from mtrank.runtime.machine import GPUS_VARIABLE, gpu_count, usable_cores
from mtrank.runtime.package import BUNDLE, launch_command
from mtrank.tools.freshness import OVERRIDES, Freshness
from mtrank.workflow.manifests import JobInputs, update_manifests
from mtrank.workflow.reports import old_site_notice
from mtrank.workflow.turns import wait_for_turn


class Pipeline:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        # A cluster's nodes load the Snakefile again, and must divide the work as this one does.
        os.environ[GPUS_VARIABLE] = str(gpu_count())
        self._workflow, is_module = workflow, not workflow.modifier.is_main_snakefile()
        self.task = Path(workflow.modifier.path_modifier.replace_prefix("data")).parent
        with self._inside_task():
            self.overrides = dict(config) if is_module else read_overrides(workflow.config_settings)
            if is_module and config.keys() >= {"name", "metrics"}:
                self.config = check_config(self.overrides, Path(workflow.main_snakefile))
            else:
                self.config = load_config(layout.CONFIG, self.overrides)
            self.metrics, self._freshness = self.config.active_metrics(), Freshness(self.config)
        methods = {method.name for method in workflow.deployment_settings.deployment_method}
        self.uses_conda = "CONDA" in methods
        # No metric starts before the costly ones have been checked.
        self.checks = [layout.ALLOWANCES] * any(m.needs_preflight for m in self.metrics.values())

    def manifests(self, stage: str) -> Callable[[Any], list[Path]]:
        """Give the input function of a stage's manifests."""
        return lambda wildcards: self._job(stage, wildcards).manifests

    def after(self, stage: str, *earlier: Path) -> Callable[[Any], list[Any]]:
        """Give the input function of files whose renewal alone is no reason to rerun a job.

        They are ancient only for a current job: Snakemake does not look at the other inputs of a
        job whose predecessor reruns.
        """
        return lambda wildcards: [
            path if self._job(stage, wildcards).is_stale else ancient(path) for path in earlier
        ]

    def data(self, wildcards: Any) -> list[Any]:
        """Give data/, whose changes count by their content, which a manifest has."""
        return [ancient(layout.DATA)] * (self.task / layout.DATA).exists()

    def scores(self, checkpoints: Any) -> Callable[[Any], list[Path]]:
        """Give the input function of the computed scores. An imported metric needs no job."""

        def folders(wildcards: Any) -> list[Path]:
            names = self.metrics
            if self._freshness.imports_scores:
                names = json.loads(Path(checkpoints.preflight.get().output[0]).read_text())
            return [layout.SCORES / name for name in names]

        return folders

    def launcher(self, wildcards: Any) -> str:
        """Give the command that starts a job. As a resource, it can change without a rerun."""
        metric = self.metrics.get(getattr(wildcards, "metric", ""))
        python = metric and metric.interpreter()
        python = python or ("python" if self.uses_conda else sys.executable)
        return shlex.join(
            [*launch_command(python), f"--task={self.task}", *["--conda"] * self.uses_conda]
        )

    def environment(self, wildcards: Any) -> str:
        return str(
            BUNDLE / "workflow/envs" / f"{self.metrics[wildcards.metric].environment()}.yaml"
        )

    def metric_pattern(self, family: Family) -> str:
        ids = [re.escape(name) for name, metric in self.metrics.items() if metric.family is family]
        return "|".join(ids) or "(?!)"

    def threads(self, wildcards: Any) -> int:
        """Share the cores among the models. The other metrics are soon done, or only wait."""
        metric = self.metrics[wildcards.metric]
        if metric.family is Family.JUDGE or metric.uses_gpu():
            return 1
        peers = [
            other.job_count()
            for other in self.metrics.values()
            if other.is_costly == metric.is_costly and other.family is not Family.JUDGE
        ]
        cores = min(self._workflow.resource_settings.cores or 1, usable_cores())
        return max(1, cores // sum(peers))

    def part_count(self, wildcards: Any) -> int:
        return self.metrics[wildcards.metric].job_count()

    def parts(self, wildcards: Any) -> list[Path]:
        count = self.part_count(wildcards)
        return [layout.PARTS / f"{wildcards.metric}.{part}" for part in range(count) if count > 1]

    def gpus_of_part(self, wildcards: Any) -> int:
        return int(self.metrics[wildcards.metric].uses_gpu())

    def gpus(self, wildcards: Any) -> int:
        return 0 if self.parts(wildcards) else self.gpus_of_part(wildcards)

    def _job(self, stage: str, wildcards: Any) -> JobInputs:
        return self._jobs["/".join([stage, *wildcards[:1]])]

    @cached_property
    def _jobs(self) -> dict[str, JobInputs]:
        """Bring the manifests up to date, once Snakemake knows whether it will run anything."""
        workflow = self._workflow
        if not workflow.is_main_process:
            return defaultdict(lambda: JobInputs([], is_stale=True))
        is_real_run = workflow.executor_plugin is not None and not workflow.dryrun
        with self._inside_task():
            if is_real_run:
                self._lift_rate_limit()
                wait_for_turn(Path.cwd())
                settle()
                workflow.iocache.clear()  # what it saw before the wait may be gone
                layout.STOP_REPORT.unlink(missing_ok=True)
                write_whole(OVERRIDES, json.dumps(self.overrides).encode())
            return update_manifests(Freshness(self.config), is_dry_run=not is_real_run)

    def _lift_rate_limit(self) -> None:
        """Drop Snakemake's default limit on a local run, whose timer delays the exit by 1 s."""
        settings = self._workflow.scheduling_settings
        limit = settings.max_jobs_per_timespan
        if self._workflow.local_exec and limit and (limit.max_jobs, limit.timespan) == (100, 1):
            settings.max_jobs_per_timespan = None

    @contextmanager
    def _inside_task(self) -> Iterator[None]:
        try:
            with explaining_os_errors(), chdir(self.task):
                yield
        except MtrankError as error:
            if self._workflow.is_main_process and not self._workflow.output_settings.dryrun:
                with suppress(OSError):
                    write_problems(self.task / layout.PROBLEMS, error.problems)
            sys.exit(f"{error}\n{old_site_notice(self.task)}".strip())
