"""The command line between the Snakemake rules and the stages."""

import argparse
import os
import shutil
import time
import traceback
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from mtrank.config.collect import CollectSettings
from mtrank.config.metrics import PreflightSettings, ScoreSettings
from mtrank.config.rank import RankSettings
from mtrank.config.render import RenderSettings
from mtrank.files import layout
from mtrank.files.locks import hold
from mtrank.problems import MtrankError, explaining_os_errors
from mtrank.runtime.machine import usable_cores
from mtrank.runtime.process import set_up_process
from mtrank.scoring import stage as scoring
from mtrank.scoring.running import fill_as_ordered
from mtrank.tools.freshness import sign
from mtrank.workflow.reports import leave_report


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("job", help="collect, preflight, score/METRIC, rank, render or fill")
    parser.add_argument("--task", default=".")
    parser.add_argument("--log", type=os.path.abspath, default=os.devnull)
    parser.add_argument("--conda", action="store_true")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--part", type=int, default=0)
    parser.add_argument("--parts", type=int, default=1)
    parser.add_argument("--scores", nargs="*", type=os.path.basename, default=[])
    options = vars(parser.parse_args())
    log, started = Path(options.pop("log")), time.monotonic()
    os.chdir(options.pop("task"))
    set_up_process()
    try:
        with explaining_os_errors():
            if options["job"] == "fill":
                fill_as_ordered()
                return 0
            with hold(layout.JOB_LOCKS / f"{options['job']}.{options['part']}", "the same job"):
                run_job(**options)
    except MtrankError as error:
        return _report(error, log, is_in_a_run=options["job"] != "fill")
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.write_text(traceback.format_exc(), "utf-8")
        raise
    log.write_text(f"Done in {time.monotonic() - started:.1f} s.\n")
    return 0


def run_job(
    job: str,
    scores: Collection[str] = (),
    conda: bool = False,
    threads: int = 1,
    part: int = 0,
    parts: int = 1,
) -> None:
    """Run a stage with the settings in its manifest, and sign its receipt.

    `scores` names the metrics that were computed. Each stage has heavy libraries of its own.
    """
    (stage, _, metric), after = job.partition("/"), []
    settings = (layout.MANIFESTS / job / "settings.json").read_bytes()
    if stage == "collect":
        from mtrank.collect.stage import run as collect

        collect(CollectSettings.model_validate_json(settings))
    elif stage == "preflight":
        scoring.run_preflight(PreflightSettings.model_validate_json(settings), conda)
    elif stage == "score":
        threads = min(threads, usable_cores())
        scoring.run(ScoreSettings.model_validate_json(settings), metric, threads, part, parts)
    elif stage == "rank":
        from mtrank.rank.stage import run as rank

        for folder in layout.SCORES.glob("*/"):
            if folder.name not in scores:
                shutil.rmtree(folder)
        rank(RankSettings.model_validate_json(settings))
        after = ["collect", *(f"score/{name}" for name in scores)]
    else:
        from mtrank.render.stage import run as render

        render(RenderSettings.model_validate_json(settings))
        after = ["rank"]
    if parts == 1:
        sign(job, after)


def _report(error: MtrankError, log: Path, is_in_a_run: bool) -> int:
    with suppress(OSError):
        if is_in_a_run:
            log.write_text(f"{error}\n", "utf-8")
            leave_report(error.problems)
            return 1
    raise SystemExit(str(error))
