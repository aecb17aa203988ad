"""WMT24: line-aligned text, a workbook of system scores, and ESA judgments."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from mtrank.files import layout
from mtrank.files.tsv import write_records
from mtrank.problems import MtrankError, Problem
from mtrank.tools.tasks import copy_file

WORKBOOK = Path("humeval/AutoRank.xlsx")
_TEXT_FOLDERS = ("sources", "references", "documents", "system-outputs")
_JUDGMENTS = "humeval/esa_generalMT2024_wave*.csv"
_FOOTNOTE = r" $\dagger$"


def convert(root: Path, data: Path) -> list[str]:
    for folder in _TEXT_FOLDERS:
        for path in layout.files_under(root / "txt" / folder):
            copy_file(path, data / path.relative_to(root / "txt"))
    for path in sorted(root.glob(_JUDGMENTS)):
        copy_file(path, data / "human" / path.name)
    try:
        scores, systems = _read_workbook(root / WORKBOOK)
    except (BadZipFile, KeyError, TypeError) as error:
        cause = f"This is not the published workbook ({error})."
        raise MtrankError(Problem("no-release", cause, "Fetch it again.", WORKBOOK)) from None
    write_records(data / "scores/published.tsv", scores)
    write_records(data / "systems.csv", systems)

    # The release may also hold outputs that were never ranked, such as test suites' own.
    ranked = {data / "system-outputs" / row["pair"] / f"{row['system']}.txt" for row in scores}
    unranked = [path for path in layout.files_under(data / "system-outputs") if path not in ranked]
    for path in unranked:
        path.unlink()
    return [f"Left out {path.relative_to(data)}: it has no published score." for path in unranked]


def _read_workbook(path: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    from openpyxl import load_workbook

    scores, systems = [], []
    for sheet in load_workbook(path, data_only=True):
        header, *rows = sheet.values
        for cells in rows:
            row: dict[Any, Any] = dict(zip(header, cells, strict=True))
            key = {"pair": sheet.title, "system": str(cells[0]).removesuffix(_FOOTNOTE)}
            # The workbook negates CometKiwi, so that lower is better in both of its columns.
            scores.append(
                key | {"metricx-23-xl": row["metricx"], "cometkiwi-xl": -row["cometkiwi"]}
            )
            supported = row["lp_supported"] == "Yes"
            systems.append(
                key
                | {
                    "constrained": row["type"] == "constrained",
                    "track": row["type"],
                    "supported_pairs": sheet.title if supported else "",
                    "unsupported_pairs": "" if supported else sheet.title,
                }
            )
    return scores, systems
