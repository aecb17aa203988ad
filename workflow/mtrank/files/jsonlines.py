"""JSON Lines, checked line by line against a type."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from mtrank.files import limits
from mtrank.files.textfiles import stream_lines
from mtrank.problems import Problem

Row = TypeVar("Row")


def read_rows(
    path: Path, adapter: TypeAdapter[Row], on_fault: Callable[[Problem, str], object]
) -> Iterator[tuple[int, Row]]:
    """Yield each good line's number and value. A bad line goes to `on_fault`, with its text."""
    faults = 0
    for number, line in stream_lines(path):
        try:
            row = adapter.validate_json(line)
        except ValidationError as error:
            fault = _explain(error, path, number)
            if (faults := faults + 1) > limits.BAD_JSON_LINES:
                what = f"More than {limits.BAD_JSON_LINES:,} lines are faulty"
                raise limits.exceeded(what, f"The last: {fault.cause}", path, number) from None
            on_fault(fault, line)
        else:
            yield number, row


def _explain(error: ValidationError, path: Path, number: int) -> Problem:
    fault = error.errors(include_input=False)[0]
    if "recursion limit" in fault["msg"]:
        what = f"Values are nested more than {limits.NESTING} deep"
        return limits.exceeded(what, "Flatten them.", path, number).problems[0]
    if fault["type"] == "json_invalid" or not fault["loc"]:
        cause = fault["msg"].replace("line 1 column", "column")
        return Problem("bad-json", f"{cause}.", "Write one JSON object a line.", path, number)
    key = ".".join(map(str, fault["loc"]))
    cure = "See the format in docs/files.md."
    return Problem("bad-field", f"'{key}': {fault['msg']}.", cure, path, number)
