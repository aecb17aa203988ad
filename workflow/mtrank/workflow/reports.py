"""What a run says as it goes, and when it ends."""

import csv
import json
import logging
import sys
import time
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from mtrank.config.overrides import blame_overrides
from mtrank.files import layout
from mtrank.files.cache import file_digest
from mtrank.files.tsv import write_problems
from mtrank.model.board import Board
from mtrank.problems import Problem, count, format_report, printable, some
from mtrank.render.publish import MANIFEST

_STEPS = {
    "collect": "Reading and checking data/",
    "preflight": "Checking what is to be scored",
    "rank": "Ranking",
    "render": "Writing the site",
}
_NOTICES = 3


def keep_brief(task: Path) -> None:
    """Put a line for each job in the place of Snakemake's messages, but for unexplained errors."""
    report, started = task.absolute() / layout.STOP_REPORT, time.time()

    def is_shown(record: logging.LogRecord) -> bool:
        if getattr(record, "event", None) == "job_info":
            rule, wildcards = vars(record)["rule_name"], dict(vars(record)["wildcards"])
            if step := _STEPS.get(rule) or (wildcards and f"Scoring {wildcards.get('metric')}"):
                part = f", part {int(wildcards['part']) + 1}" if "part" in wildcards else ""
                print(f"[{time.time() - started:4.0f} s] {step}{part}", file=sys.stderr)
        elif str(record.msg).startswith("Nothing to be done"):
            print("Nothing to be done: the results are current.", file=sys.stderr)
            announce_success()
        is_explained = report.exists() and report.stat().st_mtime > started
        return record.levelno >= logging.WARNING and not is_explained

    logging.getLogger("snakemake.logging").addFilter(is_shown)


def announce_success() -> None:
    boards = json.loads(layout.PLAN.read_bytes())["boards"] if layout.PLAN.exists() else []
    notices = [
        (Board(**b["board"]).id, b["metrics"]["notice"]) for b in boards if b["metrics"]["notice"]
    ]
    lines = ["", *(printable(f"{board}: {notice}") for board, notice in notices[:_NOTICES])]
    if rest := [board for board, _ in notices[_NOTICES:]]:
        lines.append(f"The same holds for {some(rest, 12)}.")
    if _is_site_current():
        lines.append(layout.SUMMARY.read_text("utf-8").rstrip())
    if layout.PROBLEMS.exists():
        with layout.PROBLEMS.open(encoding="utf-8", newline="") as file:
            codes = Counter(row["code"] for row in csv.DictReader(file, delimiter="\t"))
        if codes:
            kinds = some([f"{times} {code}" for code, times in codes.most_common()])
            lines.append(f"{count(codes.total(), 'warning')}: see {layout.PROBLEMS} ({kinds})")
    if _is_site_current():
        lines.append(f"Open {layout.INDEX.resolve().as_uri()}")
    print("\n".join(lines), file=sys.stderr)


def _is_site_current() -> bool:
    """Tell whether the site shows the present ranking. A run may have had another target."""
    with suppress(OSError, ValueError, KeyError):
        signed = json.loads(layout.receipt("render").read_bytes())
        ranked = layout.receipt("rank")
        return layout.SUMMARY.exists() and bool(signed[str(ranked)] == file_digest(ranked))
    return False


def leave_report(problems: Iterable[Problem]) -> None:
    """Keep a failed job's problems for `announce_failure`."""
    with layout.STOP_REPORT.open("a") as report:
        report.write("".join(json.dumps(vars(found), default=str) + "\n" for found in problems))


def announce_failure(replaced: Collection[str]) -> None:
    if layout.STOP_REPORT.exists():
        with suppress(OSError, ValueError):  # on a full disk, each job has said it itself
            rows = map(json.loads, layout.STOP_REPORT.read_text().splitlines())
            found = (Problem(**row | {"file": row["file"] and Path(row["file"])}) for row in rows)
            problems = blame_overrides(found, replaced)
            print(f"\n{format_report(problems)}\n\nThe run stopped.", file=sys.stderr)
            write_problems(layout.PROBLEMS, problems)
    print(old_site_notice(Path()), end="", file=sys.stderr)


def old_site_notice(task: Path) -> str:
    notice = f"{layout.SITE}/ is the old one, from an earlier run: do not publish it as current.\n"
    return notice if (task / layout.SITE / MANIFEST).exists() else ""
