"""The choices of method. docs/method.md explains each."""

from typing import Literal

Method = Literal["wmt25", "wmt24"]
DEFAULT_METHOD: Method = "wmt25"

MissingScores = Literal["worst", "skip"]
Unicode = Literal["match", "keep"]
HumanTest = Literal["documents", "wmt24"]
Numbering = Literal["from-0", "from-1", "in-document"]
Status = Literal["preliminary", "final"]
