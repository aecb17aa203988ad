"""What a run says when it ends, after Snakemake's own messages, where the reader looks."""

import csv
import json
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from mtrank.config.overrides import blame_overrides
from mtrank.files import layout
from mtrank.files.tsv import write_problems
from mtrank.model.board import Board
from mtrank.problems import Problem, count, format_report, printable
from mtrank.render.publish import MANIFEST


def announce_success() -> None:
    for board in json.loads(layout.PLAN.read_bytes())["boards"] if layout.PLAN.exists() else []:
        if notice := board["metrics"]["notice"]:
            print(printable(f"{Board(**board['board']).id}: {notice}"), file=sys.stderr)
    if layout.PROBLEMS.exists():
        with layout.PROBLEMS.open(encoding="utf-8", newline="") as file:
            if warnings := sum(1 for _ in csv.DictReader(file, delimiter="\t")):
                print(f"{count(warnings, 'warning')}: see {layout.PROBLEMS}", file=sys.stderr)
    if layout.INDEX.exists():
        print(f"Open {layout.INDEX.resolve().as_uri()}", file=sys.stderr)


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
