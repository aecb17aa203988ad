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
from mtrank.rank.significance import intervals, places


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
    theirs, draws = observed_columns(field, ranked), Draws.of(plan.segments, config.bootstrap)
    if not all(scores[name].by_segment is not None for name in ranker.ranked):
        draws = None
    drawn = resampled_columns(ranker, field, ranked, draws) if draws else None
    has_scale = bool(np.ptp(ranker.autorank(theirs)))

    def place(system: str) -> Run:
        # Beside the ranked runs alone, so that no other run fills its gaps.
        own = ranker.complete({name: each.of([*ranked, system]) for name, each in scores.items()})
        ours, rank, ends = observed_columns(own, [system]), None, None
        if has_scale:
            ranks = ranker.autorank(ours, field=theirs)
            rank = float(ranks[0])
            if draws:
                again = ranker.autorank(
                    resampled_columns(ranker, own, [system], draws), field=drawn
                )
                ends = tuple(intervals(ranks, again)[0].tolist())
        return Run(
            *(system, plan.systems[system], rank, ends, {n: float(x[0]) for n, x in ours.items()}),
            missing={n: size for n in own if (size := own[n].missing.get(system))},
            cut={n: size for n in own if (size := own[n].cut.get(system))},
        )

    runs = list(map(place, others))
    columns = {name: np.array([run.scores[name] for run in runs]) for name in ranker.ranked}
    order = places(ranker.autorank(columns, field=theirs if has_scale else None)).tolist()
    return sorted(
        (replace(r, order=at) for r, at in zip(runs, order, strict=True)), key=lambda r: r.order
    )
