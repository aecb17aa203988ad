"""Keeping a run's spending within its budget."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mtrank.problems import MtrankError, Problem

if TYPE_CHECKING:
    from mtrank.llm.dialogue import Request
    from mtrank.llm.endpoint import Endpoint

DEFAULT_BUDGET_USD = 1.0
_INPUT_MARGIN = 2  # over our count of a prompt's tokens


def dollars(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 0.1 or not usd else f"${usd:.4f}"


def refuse_over_budget(estimate_usd: float, budget_usd: float) -> None:
    if estimate_usd > budget_usd:
        cause = (
            f"The requests that are not in the cache would cost about {dollars(estimate_usd)}, "
            f"and the budget is {dollars(budget_usd)}."
        )
        raise MtrankError(Problem("over-budget", cause, "To spend it, raise 'budget_usd'."))


class Budget:
    """Holds back the most that each request could cost, until its bill is known."""

    def __init__(self, endpoint: Endpoint, limit_usd: float) -> None:
        self.endpoint, self.limit = endpoint, limit_usd
        self.spent = 0.0
        self._open, self._held = 0, 0.0
        self._dearest: float | None = None

    def hold(self, request: Request) -> float | None:
        """Reserve a request's cost. Give None if it must wait for a bill; raise if none is due."""
        worst = self.endpoint.cost(_INPUT_MARGIN * request.input_tokens, request.max_tokens)
        if not worst:
            return 0.0
        # Live, the first bill comes alone: it shows whether the server counts as we do.
        if self._open and self._dearest is None and not self.endpoint.batch:
            return None
        worst = max(worst, self._dearest or 0)
        if self.spent + self._held + worst <= self.limit:
            self._open += 1
            self._held += worst
            return worst
        if self._open:
            return None
        cause = (
            f"{self.endpoint.model} has spent {dollars(self.spent)} of its {dollars(self.limit)}, "
            "and one more request could pass that."
        )
        cure = "Every reply is kept. Run again to spend as much again, or raise 'budget_usd'."
        raise MtrankError(Problem("budget-spent", cause, cure))

    def release(self, held: float) -> None:
        if held:
            self._open -= 1
            self._held -= held

    def spend(self, usd: float) -> None:
        self.spent += usd
        self._dearest = max(usd, self._dearest or 0)
