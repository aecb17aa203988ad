"""The results as files: TSV, JSON, XLSX and LaTeX."""

import io
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter
from pydantic_core import to_json

from mtrank.files.tsv import as_text, write_table
from mtrank.model import leaderboard
from mtrank.model.columns import TEAMS
from mtrank.render import agreement, latex
from mtrank.render.publish import write
from mtrank.render.site import BoardView, Site
from mtrank.runtime.package import VERSION

FORMAT_VERSION = 1
_CERTAINTY_COLUMNS = ("autorank_low", "autorank_high", "cluster", "humeval_chance")
# No file holds the time of the build. This is the earliest date that a ZIP archive can hold.
_NO_DATE = datetime(1980, 1, 1)


def write_downloads(site: Site, folder: Path) -> None:
    # Programs may go by position, so the newer columns come last.
    newer = site.columns.index(TEAMS[0])
    columns = [*site.columns[:newer], *_CERTAINTY_COLUMNS, *site.columns[newer:]]
    rows = {board.id: _cells(board, columns) for board in site.boards.values()}
    overall_columns, overall = leaderboard.overall_table(site.ranking)
    tables = {board.id: latex.tables(site, board) for board in site.boards.values()}
    for board in site.boards:
        _write_tsv(folder / f"{board}.tsv", columns, rows[board])
        write(folder / f"{board}.tex", tables[board])
    every_row = [row for of_board in rows.values() for row in of_board]
    _write_tsv(folder / "leaderboard.tsv", columns, every_row)
    sheets = {"Leaderboard": (columns, every_row)}
    if overall:
        _write_tsv(folder / "overall.tsv", overall_columns, overall)
        sheets["Overall"] = (overall_columns, overall)
    _write_workbook(folder / "leaderboard.xlsx", sheets)
    write(folder / "leaderboard.json", to_json(_as_json(site)).decode() + "\n")
    if site.agreement:
        _write_tsv(
            folder / "agreement.tsv", list(agreement.COLUMNS), agreement.rows(site.agreement)
        )
    first = [latex.overall_table(site, own) for own in site.sets if own.overall and own.ranked]
    if first:
        write(folder / "overall.tex", "\n".join(first))
    write(folder / "tables.tex", latex.document([*first, *tables.values()]))
    write(folder / "citation.bib", latex.citation(site))


def _cells(board: BoardView, columns: list[str]) -> list[list[object]]:
    more: list[list[object]] = [
        [*sure.interval, sure.cluster, sure.humeval_chance] if (sure := row.certainty) else []
        for row in board.rows
    ]
    more += [[*(run.interval or ())] for run in board.ranking.other_runs]
    return [
        [*map((cells | dict(zip(_CERTAINTY_COLUMNS, own, strict=False))).get, columns)]
        for cells, own in zip(leaderboard.rows(board.ranking), more, strict=True)
    ]


def _write_tsv(path: Path, columns: list[str], rows: list[list[object]]) -> None:
    write_table(path, columns, ([as_text(c) if isinstance(c, str) else c for c in r] for r in rows))


def _write_workbook(path: Path, sheets: dict[str, tuple[list[str], list[list[object]]]]) -> None:
    book = Workbook(write_only=True)
    book.properties.creator = "mtrank"
    book.properties.created = book.properties.modified = _NO_DATE
    for title, table in sheets.items():
        _fill_sheet(book.create_sheet(title), *table)
    dated = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as parts, zipfile.ZipFile(path, "w") as archive:
        for name in parts.namelist():
            archive.writestr(zipfile.ZipInfo(name), parts.read(name), zipfile.ZIP_DEFLATED)


def _fill_sheet(sheet: Any, columns: list[str], rows: list[list[object]]) -> None:
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"
    for number, name in enumerate(columns, 1):
        width = 26 if name in ("system", "display_name") else max(14, len(name) + 5)
        sheet.column_dimensions[get_column_letter(number)].width = width

    def text(value: str, font: Font | None = None) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type = "s"  # never a formula or an error code
        if font:
            cell.font = font
        return cell

    sheet.append([text(name, Font(bold=True)) for name in columns])
    for row in rows:
        cells = [
            int(str(cell)) if name == "params_b" and str(cell).isdecimal() else cell
            for name, cell in zip(columns, row, strict=True)
        ]
        sheet.append(
            [(text(own) if own else None) if isinstance(own, str) else own for own in cells]
        )


def _as_json(site: Site) -> dict[str, object]:
    return {
        "format": FORMAT_VERSION,
        "name": site.config.name,
        "version": site.history.version,
        "mtrank": VERSION,
        "ranking": site.config.ranking,
        "missing_scores": site.config.missing_scores,
        "bootstrap": site.config.bootstrap,
        "metrics": {
            name: {"label": metric.label, "higher_is_better": metric.higher_is_better}
            for name, metric in site.metrics.items()
        },
        "pairs": {board.id: _board_as_json(board) for board in site.boards.values()},
        "overall": site.ranking.overall,
        "agreement": site.agreement,
        "exclusions": [
            {"pair": e.pair, "system": e.system, "reason": e.reason, "set": e.test_set}
            for e in site.exclusions
        ],
    }


def _board_as_json(board: BoardView) -> dict[str, object]:
    ranking = board.ranking
    return {
        "title": board.title,
        "set": board.test_set,
        "pair": board.plan.board.pair,
        "ranking": board.config.ranking,
        "missing_scores": board.config.missing_scores,
        "weights": {name: board.config.weights.get(name, 1) for name in board.plan.metrics.ranked},
        "status": "final" if board.is_final else "preliminary",
        "segments": len(board.plan.segments),
        "sha256": board.fingerprints,
        "ranked_metrics": board.plan.metrics.ranked,
        "signatures": ranking.signatures,
        "segments_without_reference": ranking.left_out,
        "segments_in_samples": ranking.samples,
        "resampling": ranking.resampling,
        # Their last bits depend on the order of the systems' real names.
        "correlations": {
            one: {other: r and round(r, 6) for other, r in of_one.items()}
            for one, of_one in ranking.correlations.items()
        },
        "systems": board.rows,
        "other_runs": ranking.other_runs,
        "human": ranking.human,
    }
