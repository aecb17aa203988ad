"""Progress bars, on standard error. Work that ends within a moment shows none."""

import sys
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Collection[Item], title: str, unit: str = " files") -> Iterable[Item]:
    return tqdm(items, title, unit=unit, **_pace())


def meter(total: int | None, title: str, unit: str) -> "tqdm[Any]":
    return tqdm(total=total, desc=title, unit=unit, unit_scale=True, **_pace())


def _pace() -> dict[str, Any]:
    return {"delay": 2, "miniters": 0, "mininterval": 0.2 if sys.stderr.isatty() else 10}
