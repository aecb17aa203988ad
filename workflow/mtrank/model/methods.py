"""The choices of method. docs/method.md explains each."""

from typing import Literal

Method = Literal["wmt25", "wmt24"]
DEFAULT_METHOD: Method = "wmt25"

MissingScores = Literal["worst", "skip"]
Unicode = Literal["match", "keep"]
