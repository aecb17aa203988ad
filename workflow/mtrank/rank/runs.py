"""Which of a board's runs are ranked, and where the others stand on their scale."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mtrank.config.rank import RankSettings
from mtrank.model.plan import BoardPlan
from mtrank.model.ranking import Run
from mtrank.model.scores import Scores
from mtrank.problems import MtrankError, Problem
from mtrank.rank.ranker import AutoRanker, observed_columns
from mtrank.rank.resample import Draws, resampled_columns
from mtrank.rank.significance import intervals


def ranked_part(
    config: RankSettings, plan: BoardPlan, scores: Mapping[str, Scores]
) -> tuple[BoardPlan, dict[str, Scores]]:
    """Give the board as it would be with its ranked runs alone."""
    ranked = [name for name, info in plan.systems.items() if info.is_primary]
    if config.at(plan.board).runs == "best":
        ranker, systems = AutoRanker.of(config, plan), sorted(plan.systems)
        ranks = ranker.autorank(observed_columns(ranker.complete(scores), systems))
        by_rank = [systems[at] for at in np.argsort(ranks, kind="stable")]
        best = {plan.systems[name].team: name for name in reversed(by_rank)}
        ranked = [
            name for name, info in plan.systems.items() if not info.team or best[info.team] == name
        ]
    if not ranked:
        cure = "Mark one as 'primary' in systems.csv, or set 'runs: best'."
        raise MtrankError(Problem("no-primary", "No run is primary.", cure, **vars(plan.board)))
    if len(ranked) == len(plan.systems):
        return plan, dict(scores)
    part = replace(plan, systems={name: plan.systems[name] for name in ranked})
    return part, {name: own.of(ranked) for name, own in scores.items()}


def place_others(
    config: RankSettings, plan: BoardPlan, part: BoardPlan, scores: Mapping[str, Scores]
) -> list[Run]:
    """Put the runs of `plan` that `part` lacks on the scale of `part`."""
    ranked, others = sorted(part.systems), sorted(plan.systems.keys() - part.systems.keys())
    if not others:
        return []
    ranker = AutoRanker.of(config, plan)
    field = ranker.complete({name: own.of(ranked) for name, own in scores.items()})
    groups = ((ranker.complete(scores), others), (field, ranked))
    ours, theirs = (observed_columns(*group) for group in groups)
    ranks, bounds = ranker.autorank(ours, field=theirs), [None] * len(others)
    draws = Draws.of(plan.segments, config.bootstrap)
    if draws and all(scores[name].by_segment is not None for name in ranker.ranked):
        drawn = [resampled_columns(ranker, *group, draws) for group in groups]
        bounds = intervals(ranks, ranker.autorank(drawn[0], field=drawn[1])).tolist()
    runs = [
        Run(
            name,
            plan.systems[name],
            rank,
            ends and tuple(ends),
            {m: float(ours[m][at]) for m in ours},
        )
        for at, (name, rank, ends) in enumerate(zip(others, ranks.tolist(), bounds, strict=True))
    ]
    return sorted(runs, key=lambda run: run.autorank)
