"""The overall ranking of a test set: a mean over its boards."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from mtrank.config.rank import RankSettings
from mtrank.files import layout
from mtrank.metrics.base import Metric
from mtrank.model.arrays import Floats
from mtrank.model.human import AUTORANK
from mtrank.model.plan import BoardPlan, SystemInfo
from mtrank.model.ranking import BoardRanking, OverallRanking, OverallRow, Place
from mtrank.model.scores import Scores
from mtrank.problems import MtrankError, Problem
from mtrank.rank import significance
from mtrank.rank.ranker import AutoRanker
from mtrank.rank.resample import Draws, draw_counts, resampled_columns, sampling_units


class OverallRanker:
    """Takes a set's boards one at a time, so that only one's scores are in memory."""

    def __init__(self, config: RankSettings, plans: list[BoardPlan]) -> None:
        self._config, self._by = config, config.overall.by
        # One draw for each document of the set, so that boards that share one move together.
        keys = sorted({key for plan in plans for key in _unit_keys(plan)}, key=str)
        self._columns = {key: at for at, key in enumerate(keys)}
        self._boards: list[BoardRanking] = []
        self._values: list[Floats] = []  # by system: observed, then by resample; lower is better
        self._families: dict[str, list[tuple[BoardRanking, Floats]]] = defaultdict(list)

    def add(self, ranking: BoardRanking, scores: Mapping[str, Scores]) -> None:
        """Add a board. `scores` has those of its ranked runs."""
        plan, systems = ranking.plan, [row.system for row in ranking.standings]
        ranker = AutoRanker.of(self._config, plan)
        needed = ranker.ranked if self._by == AUTORANK else [self._by]
        if not set(needed) <= ranker.metrics.keys():
            cause = f"overall.by: this pair has no {self._by} scores."
            cure = "Add it to the pair's 'extra_metrics', or rank overall by another metric."
            raise MtrankError(Problem("config", cause, cure, layout.CONFIG, **vars(plan.board)))
        columns = {n: np.array([[row.scores[n] for row in ranking.standings]]) for n in needed}
        if ranking.resampling and all(scores[name].by_segment is not None for name in needed):
            counts = draw_counts(len(self._columns), self._config.bootstrap)
            own = [self._columns[key] for key in _unit_keys(plan)]
            draws = Draws.over(sampling_units(plan.segments), counts[:, own])
            assert draws
            complete = {n: own for n, own in ranker.complete(scores).items() if n in needed}
            drawn = resampled_columns(ranker, complete, systems, draws)
            columns = {name: np.vstack([columns[name], drawn[name]]) for name in needed}
        if self._by == AUTORANK:
            span = max((ranker.scale_to or len(systems)) - 1, 1)
            values = (ranker.autorank(columns) - 1) / span
            for family in ranking.standings[0].by_family:
                ranks = np.array([[row.by_family[family].autorank for row in ranking.standings]])
                self._families[family].append((ranking, (ranks - 1) / span))
        else:
            values = -ranker.merit(columns, self._by)
        self._boards.append(ranking)
        self._values.append(values)

    def finish(self) -> OverallRanking:
        entrants = _entrants(self._boards, self._config.runs == "best")
        is_zero = self._config.overall.missing == "zero"
        ranked = [row for row in entrants if is_zero or len(row.runs) == len(self._boards)]
        apart = sorted(
            (row for row in entrants if row not in ranked), key=lambda row: -len(row.runs)
        )
        ids = [board.plan.board.id for board in self._boards]
        rows = self._place(ranked) if ranked else []
        return OverallRanking(self._boards[0].plan.board.test_set, self._by, ids, rows + apart)

    def _place(self, rows: list[OverallRow]) -> list[OverallRow]:
        depth, tables, sign = min(map(len, self._values)), [], 1
        for board, values in zip(self._boards, self._values, strict=True):
            worst = 1.0
            if self._by != AUTORANK:
                metric = self._config.at(board.plan.board).metric(self._by)
                worst, sign = _worst(metric, values[0]), -1 if metric.higher_is_better else 1
            tables.append(_lined_up(rows, board, values[:depth], worst))
        means = np.mean(tables, axis=0)
        shown = 1 + max(len(rows) - 1, 0) * means if self._by == AUTORANK else sign * means
        bounds = significance.intervals(shown[0], shown[1:]).tolist() if depth > 1 else None
        among_all, in_track = _places(means), dict[int, Place]()
        for track in {row.track for row in rows} - {""}:
            own = [at for at, row in enumerate(rows) if row.track == track]
            in_track |= dict(zip(own, _places(means[:, own]), strict=True))
        by_family = {
            family: _places(np.mean([_lined_up(rows, *each, 1.0) for each in own], axis=0))
            for family, own in self._families.items()
        }
        placed = [
            replace(
                row,
                score=float(shown[0, at]) + 0.0,
                interval=tuple(bounds[at]) if bounds else None,
                among_all=among_all[at],
                in_track=in_track.get(at),
                by_family={family: own[at].place for family, own in by_family.items()},
            )
            for at, row in enumerate(rows)
        ]
        return [placed[at] for at in np.argsort([own.place for own in among_all], kind="stable")]


def _lined_up(rows: list[OverallRow], board: BoardRanking, values: Floats, worst: float) -> Floats:
    """Give a board's values for these rows, with `worst` for those that did not enter it."""
    columns = {row.system: at for at, row in enumerate(board.standings)}
    padded = np.column_stack([values, np.full(len(values), worst)])
    return padded[:, [columns.get(row.runs.get(board.plan.board.id, ""), -1) for row in rows]]


def _unit_keys(plan: BoardPlan) -> list[Hashable]:
    """Name each unit that is resampled, alike in all boards that have it."""
    labels, seen = plan.segments, Counter[Hashable]()
    keys: list[Hashable] = []
    for first, *_ in sampling_units(labels):
        key = (
            plan.origins[first]
            if plan.origins
            else (labels.domains[first], labels.documents[first])
        )
        keys.append((key, seen[key]))
        seen[key] += 1
    return keys


def _entrants(boards: list[BoardRanking], by_team: bool) -> list[OverallRow]:
    """List the systems, or the teams where a team's one ranked run differs by pair."""
    teams: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for board in boards:
        for row in board.standings:
            teams[row.info.team].append((board.plan.board.id, row.system))
    runs: dict[str, dict[str, str]] = defaultdict(dict)
    infos: dict[str, list[SystemInfo]] = defaultdict(list)
    for board in boards:
        for row in board.standings:
            own = teams[team := row.info.team]
            is_joined = len(dict(own)) == len(own) and (by_team or len({s for _, s in own}) > 1)
            name = team if team and is_joined else row.system
            runs[name][board.plan.board.id] = row.system
            infos[name].append(row.info)
    return [OverallRow(name, runs[name], _track(infos[name])) for name in sorted(runs)]


def _track(infos: list[SystemInfo]) -> str:
    """Name the one track of all these runs. One unconstrained run makes the whole so."""
    tracks, kinds = {info.track for info in infos}, {info.constrained for info in infos}
    if len(tracks) == 1 and "" not in tracks:
        return tracks.pop()
    return "unconstrained" if False in kinds else "constrained" if kinds == {True} else ""


def _places(means: Floats) -> list[Place]:
    observed = means[0].round(12)
    places = significance.places(observed).tolist()
    if len(means) == 1:
        return [Place(place, None, None) for place in places]
    beats = significance.significant_wins(observed, significance.share_ahead(means[1:]))
    ranges = significance.rank_ranges(beats).tolist()
    return [Place(place, *ends) for place, ends in zip(places, ranges, strict=True)]


def _worst(metric: Metric, losses: Floats) -> float:
    """Give what an absent pair counts as: the end of the metric's range, or else 0 or the worst."""
    end = -metric.bounds[0] if metric.higher_is_better else metric.bounds[1]
    return end if np.isfinite(end) else max(float(losses.max()), 0.0)
