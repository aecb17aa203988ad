"""Keeping a run's spending within its budget."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mtrank.problems import MtrankError, Problem

if TYPE_CHECKING:
    from mtrank.llm.dialogue import Request
    from mtrank.llm.endpoint import Endpoint

DEFAULT_BUDGET_USD = 1.0
_INPUT_MARGIN = 2  # over our count of a prompt's tokens
_BLIND_MARGIN = 20  # the same, for a batch that is sent before any bill has been seen


def dollars(usd: float) -> str:
    return f"${usd:,.2f}" if usd >= 0.1 or not usd else f"${usd:.4f}"


def over_budget(
    estimate_usd: float, budget_usd: float, share: float | None, judges: Iterable[str] = ()
) -> Problem:
    """Report an estimate that is too high. `share` is a sample that would fit."""
    cause = (
        f"The requests that are not in the cache would cost about {dollars(estimate_usd)}, "
        f"and the budget is {dollars(budget_usd)}."
    )
    cure = "To spend it, raise 'budget_usd'."
    if share and share > 0:
        cure += f" A share would fit: under 'define', give {' and '.join(sorted(judges))}"
        cure += f" 'sample: {share:g}', in every set and pair."
    return Problem("over-budget", cause, cure)


def worst_cost(endpoint: Endpoint, request: Request) -> float:
    return endpoint.cost(_INPUT_MARGIN * request.input_tokens, request.max_tokens)


class Budget:
    """Holds back the most that each request could cost, until its bill is known."""

    def __init__(self, endpoint: Endpoint, limit_usd: float) -> None:
        self.endpoint, self.limit = endpoint, limit_usd
        self.spent = 0.0
        self._open, self._held = 0, 0.0
        self._dearest: float | None = None
        self._input_ratio = 0.0  # the most by which the server's count has exceeded ours

    def hold(self, request: Request) -> float | None:
        """Reserve a request's cost. Give None if it must wait for a bill; raise if none is due."""
        worst = worst_cost(self.endpoint, request)
        if not worst:
            return 0.0
        # Live, the first bill comes alone: it shows whether the server counts as we do.
        if self._open and self._dearest is None and not self.endpoint.batch:
            return None
        is_blind = self._open and self._dearest is None
        given = (_BLIND_MARGIN if is_blind else self._input_ratio) * request.input_tokens
        worst = max(worst, self._dearest or 0, self.endpoint.cost(given, request.max_tokens))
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

    def note_count(self, ours: int, theirs: int) -> None:
        self._input_ratio = max(self._input_ratio, theirs / max(ours, 1))

    def spend(self, usd: float) -> None:
        self.spent += usd
        self._dearest = max(usd, self._dearest or 0)
