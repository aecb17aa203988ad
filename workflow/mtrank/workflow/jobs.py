"""The command line between the Snakemake rules and the stages."""

import argparse
import json
import time
import traceback
from importlib import import_module
from pathlib import Path

from mtrank.files import layout, locks
from mtrank.files.tsv import write_problems
from mtrank.problems import MtrankError, explaining_os_errors
from mtrank.runtime.machine import usable_cores
from mtrank.runtime.process import spare_the_collector
from mtrank.tools import freshness as receipt


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "stage", choices=["collect", "preflight", "score", "fill", "rank", "render"]
    )
    parser.add_argument("metric", nargs="?")
    parser.add_argument("--overrides", type=json.loads)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--part", type=int)
    parser.add_argument("--parts", type=int)
    parser.add_argument("--conda", action="store_true")
    parser.add_argument("--sign", metavar="FINGERPRINT")
    parser.add_argument("--log", type=Path)
    arguments = parser.parse_args()
    spare_the_collector()
    started = time.monotonic()
    try:
        with explaining_os_errors():
            if arguments.log:
                locks.hold_as_job()
            _run(arguments)
            if arguments.sign:
                receipt.sign(arguments.sign)
    except MtrankError as error:
        _report(error, arguments.log, is_ranked=arguments.stage in ("rank", "render"))
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        _log(arguments.log, traceback.format_exc())
        raise
    _log(arguments.log, f"Done in {time.monotonic() - started:.1f} s.")
    return 0


def _run(arguments: argparse.Namespace) -> None:
    if arguments.stage == "collect":
        from mtrank.collect import stage as collect

        collect.run(arguments.overrides or {})
    elif arguments.stage in ("preflight", "score"):
        from mtrank.scoring import stage as score

        threads = min(arguments.threads, usable_cores())
        if arguments.stage == "preflight":
            score.run_preflight(arguments.conda)
        elif arguments.parts:
            score.run_part(arguments.metric, threads, slice(arguments.part, None, arguments.parts))
        else:
            score.run(arguments.metric, threads)
    elif arguments.stage == "fill":
        from mtrank.scoring.running import fill_as_ordered

        fill_as_ordered()
    else:
        import_module(f"mtrank.{arguments.stage}.stage").run()


def _log(log: Path | None, text: str) -> None:
    if log:
        log.write_text(f"{text}\n", encoding="utf-8")


def _report(error: MtrankError, log: Path | None, is_ranked: bool) -> None:
    if not log:
        raise SystemExit(str(error))
    try:
        _log(log, str(error))
        if not is_ranked:  # from then on, the file is an output of the rank rule
            write_problems(layout.PROBLEMS, error.problems)
        with layout.STOP_REPORT.open("a", encoding="utf-8") as report:
            print(error, file=report)
    except OSError:
        raise SystemExit(str(error)) from None
