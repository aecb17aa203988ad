"""The ways to combine metrics into AutoRank. docs/method.md gives the formulas."""

from typing import Literal

Method = Literal["wmt25", "wmt24"]
DEFAULT_METHOD: Method = "wmt25"
