"""Rank machine-translation systems with WMT's AutoRank."""

from mtrank.api import autorank, compare, score
from mtrank.problems import MtrankError
from mtrank.runtime.package import VERSION

__all__ = ["MtrankError", "autorank", "compare", "score"]
__version__ = VERSION
