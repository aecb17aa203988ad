"""Reading a table that was saved as a workbook."""

import re
import warnings
import zipfile
from pathlib import Path

from mtrank.files import limits
from mtrank.files.tsv import table_bytes
from mtrank.problems import MtrankError, Problem, some


def workbook_text(path: Path) -> str:
    """Give the sheet that has a `system` column as TSV, with a line for each of its rows."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as parts:
            if sum(part.file_size for part in parts.infolist()) > limits.FILE_BYTES:
                raise limits.exceeded("The workbook is too large", "Save it as CSV.", path)
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            book = load_workbook(file, read_only=True, data_only=True)
            for sheet in book:
                sheet.reset_dimensions()  # some programs state a wrong size
            sheets = {s.title: [[*map(_text, row)] for row in s.values] for s in book}
    except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError, OSError):
        cure = "Save it again, as .xlsx without a password, or as CSV."
        raise MtrankError(Problem("bad-table", "This is no workbook.", cure, path)) from None
    tables = [
        name
        for name, rows in sheets.items()
        if any(cell.casefold() == "system" for row in rows[:50] for cell in row)
    ]
    if len(tables) > 1:
        cause = f"The sheets {some(tables)} each hold a table."
        raise MtrankError(Problem("bad-table", cause, "Give each a file of its own.", path))
    header, *rows = sheets[[*tables, *sheets][0]] or [[]]
    return table_bytes(header, [row or [""] * len(header) for row in rows]).decode()


def _text(value: object) -> str:
    return "" if value is None else re.sub(r"(?:_x000D_|[\r\n])+", " ", str(value)).strip()
