"""One board's ranking, with its bootstrap. Nothing here reads or writes a file."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from mtrank.config.rank import Quotas, RankSettings
from mtrank.model.arrays import Flags, Floats
from mtrank.model.plan import BoardPlan
from mtrank.model.ranking import BoardRanking, Certainty, Standing
from mtrank.model.scores import Scores
from mtrank.problems import Problem
from mtrank.rank import breakdown, significance
from mtrank.rank.humeval import select
from mtrank.rank.ranker import AutoRanker, observed_columns
from mtrank.rank.resample import Draws, resampled_columns
from mtrank.rank.runs import place_others, ranked_part

Selector = Callable[[Floats], Flags]


def rank_board(config: RankSettings, plan: BoardPlan, scores: Mapping[str, Scores]) -> BoardRanking:
    """Rank a board. `scores` has each metric that it shows, with the systems in any order."""
    part, own = ranked_part(config, plan, scores)
    ranking = _rank_field(config.at(plan.board), part, own)
    return replace(ranking, other_runs=place_others(config, plan, part, scores))


def _rank_field(
    config: RankSettings, plan: BoardPlan, scores: Mapping[str, Scores]
) -> BoardRanking:
    ranker, systems = AutoRanker.of(config, plan), sorted(plan.systems)
    given = {name: own.rows(systems) for name, own in scores.items() if own.by_segment is not None}
    metrics, scores = ranker.metrics, ranker.complete(scores)
    observed = observed_columns(scores, systems)
    by_segment = {name: scores[name].term_rows(systems) for name in metrics if name in given}
    draws = Draws.of(plan.segments, config.bootstrap) if by_segment else None
    resampled = resampled_columns(ranker, scores, systems, draws) if draws else {}

    ranks = ranker.autorank(observed)
    quotas = config.quotas_of(plan.board)
    selector = _selector(quotas, plan, systems) if quotas else None
    selected = selector(ranks).tolist() if selector else None
    certainties = None
    if resampled.keys() >= set(ranker.ranked):
        certainties = _certainties(systems, ranks, ranker.autorank(resampled), selector)

    places = significance.places(ranks)
    by_metric = breakdown.by_metric(ranker, observed, resampled)
    in_domains = breakdown.scores_by_domain(ranker, plan.segments, by_segment, given)
    by_domain = breakdown.by_domain(ranker, in_domains)
    families = breakdown.against_judges(ranker, observed, resampled)
    by_family = breakdown.by_family(ranker, observed)
    standings = [
        Standing(
            system=system,
            info=plan.systems[system],
            autorank=float(ranks[at]),
            place=int(places[at]),
            humeval=selected[at] if selected else None,
            passed_over=quotas is not None and system in quotas.pass_over,
            certainty=certainties[at] if certainties else None,
            scores={name: scores[name].by_system[system] for name in metrics},
            by_metric={name: results[at] for name, results in by_metric.items()},
            by_domain={domain: results[at] for domain, results in by_domain.items()},
            families=families[at] if families else None,
            missing={name: n for name in metrics if (n := scores[name].missing.get(system))},
            cut={name: n for name in metrics if (n := scores[name].cut.get(system))},
            by_family={family: results[at] for family, results in by_family.items()},
            domain_scores={
                domain: {name: float(own[at]) for name, own in columns.items()}
                for domain, columns in in_domains.items()
                if columns and not by_domain
            },
        )
        for at, system in enumerate(systems)
    ]
    return BoardRanking(
        plan=plan,
        standings=sorted(standings, key=lambda standing: standing.autorank),
        signatures={name: scores[name].signature for name in metrics},
        costs_usd={name: usd for name in metrics if (usd := scores[name].cost_usd)},
        resampling=draws.summary if draws else None,
        correlations=breakdown.correlations(ranker, {name: given[name] for name in by_segment}),
        samples={name: own.sample_size for name, own in scores.items() if own.unsampled},
        left_out={name: n for name in metrics if (n := len(scores[name].left_out))},
    )


def undecided_selection(config: RankSettings, ranking: BoardRanking) -> list[Problem]:
    """Report each system of unknown track whose track would change who is selected."""
    plan, quotas = ranking.plan, config.at(ranking.plan.board).quotas_of(ranking.plan.board)
    systems = [row.system for row in ranking.standings]
    ranks = np.array([row.autorank for row in ranking.standings])

    def matters(*names: str) -> bool:
        supposed = plan.systems | {n: replace(plan.systems[n], constrained=True) for n in names}
        assert quotas
        selected = _selector(quotas, replace(plan, systems=supposed), systems)(ranks).tolist()
        return bool(selected != [row.humeval for row in ranking.standings])

    counts = quotas and any(info.constrained is not None for info in plan.systems.values())
    unknown = [name for name in systems if counts and plan.systems[name].is_track_unknown]
    decisive = [*filter(matters, unknown)] or (unknown if unknown and matters(*unknown) else [])
    cause = "Who is selected for human evaluation depends on whether '{}' is constrained."
    cure = "Say so in the column 'constrained' of data/systems.csv."
    return [
        Problem("unknown-track", cause.format(name), cure, system=name, **vars(plan.board))
        for name in decisive
    ]


def _selector(quotas: Quotas, plan: BoardPlan, systems: list[str]) -> Selector:
    constrained = np.array([bool(plan.systems[system].constrained) for system in systems])
    eligible = ~np.array([s in quotas.pass_over or plan.systems[s].is_reference for s in systems])
    return lambda ranks: select(ranks, constrained, eligible, quotas.constrained, quotas.total)


def _certainties(
    systems: list[str], ranks: Floats, resampled: Floats, selector: Selector | None
) -> list[Certainty]:
    ahead = significance.share_ahead(resampled)
    beats = significance.significant_wins(ranks, ahead)
    intervals = significance.intervals(ranks, resampled).tolist()
    ranges = significance.rank_ranges(beats).tolist()
    clusters = significance.clusters(ranks, beats).tolist()
    chances = selector(resampled).mean(axis=0).tolist() if selector else None
    return [
        Certainty(
            interval=tuple(intervals[at]),
            rank_low=ranges[at][0],
            rank_high=ranges[at][1],
            cluster=clusters[at],
            ahead_of={s: x for s, x in zip(systems, ahead[at].tolist(), strict=True) if s != own},
            beats=[systems[rival] for rival in np.flatnonzero(beats[at])],
            humeval_chance=chances[at] if chances else None,
        )
        for at, own in enumerate(systems)
    ]
