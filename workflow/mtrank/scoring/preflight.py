"""What is checked before anything is scored: packages, access and the budget."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from mtrank.llm.budget import over_budget
from mtrank.metrics.base import Metric
from mtrank.model.corpus import Corpus
from mtrank.model.work import UncachedWork
from mtrank.problems import Problem, gather, stop_on_errors
from mtrank.scoring.portions import Portions
from mtrank.scoring.shares import fitting_share

Workload = Mapping[Metric, Iterable[Corpus]]


def survey(
    work: Workload,
    cache: Path,
    budget_usd: float,
    problems: list[Problem],
    uses_conda: bool = False,
) -> dict[Metric, UncachedWork]:
    """Estimate each metric's uncached work. What would stop it goes to `problems`."""
    estimates = {}
    for metric, corpora in work.items():
        if not uses_conda or metric.interpreter():
            with gather(problems):
                metric.check_installed()
        with gather(problems):
            estimates[metric] = metric.estimate(Portions(metric, corpora), cache)
            if estimates[metric].segments:
                metric.check_access()
    if (usd := sum(estimate.usd for estimate in estimates.values())) > budget_usd:
        paid = {metric: work[metric] for metric, estimate in estimates.items() if estimate.usd}
        held = sum(estimate.held_usd for estimate in estimates.values())
        share = fitting_share(paid, cache, usd, budget_usd - held)
        problems.append(over_budget(usd, budget_usd, share, {metric.id for metric in paid}))
    return estimates


def preflight(
    work: Workload, cache: Path, budget_usd: float, uses_conda: bool = False
) -> dict[Metric, float]:
    """Check the metrics, and give each its share of the budget, so that jobs need not confer."""
    problems: list[Problem] = []
    checked = {metric: corpora for metric, corpora in work.items() if metric.needs_preflight}
    estimates = survey(checked, cache, budget_usd, problems, uses_conda)
    stop_on_errors(problems)
    costs = {metric: estimate.usd for metric, estimate in estimates.items() if estimate.usd}
    spare = budget_usd - sum(costs.values())
    return {metric: cost + spare / len(costs) for metric, cost in costs.items()}
