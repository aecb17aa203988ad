"""How numbers are shown, in pages and in tables for papers."""

from collections.abc import Sequence
from statistics import quantiles

from mtrank.metrics.base import Metric
from mtrank.model.human import HumanCertainty
from mtrank.model.ranking import Certainty, Place

HEAT_STEPS = 5


def fixed(value: float | None, decimals: int = 1) -> str:
    return "–" if value is None else f"{value:z.{decimals}f}"


def interval(ends: Sequence[float], decimals: int = 1) -> str:
    low, high = (fixed(end, decimals) for end in ends)
    return f"{low} to {high}" if "-" in low else f"{low}–{high}"


def rank_range(certainty: Certainty | HumanCertainty | Place) -> str:
    low, high = certainty.rank_low, certainty.rank_high
    return str(low) if low == high else f"{low}–{high}"


def chance(share: float) -> str:
    """Show a share of resamples, never as certain."""
    return ">99%" if share > 0.99 else "<1%" if share < 0.01 else f"{share:.0%}"


def p_value(p: float) -> str:
    return f"{p:.2f}".removeprefix("0")


def arrow(metric: Metric) -> str:
    return "↑" if metric.higher_is_better else "↓"


def shift(places_gained: int, systems: int) -> int:
    """Give the colour step of a change of place. A fifth of the field gets the full colour."""
    step = round(HEAT_STEPS * places_gained / max(systems / 5, 3))
    return max(-HEAT_STEPS, min(HEAT_STEPS, step))


def heat(values: Sequence[float], higher_is_better: bool) -> list[int]:
    """Give colour steps from the median, 5 to -5. A few broken systems do not flatten them."""
    merits = [value if higher_is_better else -value for value in values]
    if len(set(merits)) < 2:
        return [0] * len(merits)
    quartile, median, _ = quantiles(merits, method="inclusive")
    above, below = max(merits) - median, median - min(merits)
    below = min(below, 2 * (max(merits) - quartile)) or below
    steps = ((merit - median) / ((above if merit > median else below) or 1) for merit in merits)
    return [max(-HEAT_STEPS, round(HEAT_STEPS * step)) for step in steps]
