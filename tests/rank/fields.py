"""Ranking arrays of scores, with no task folder."""

from mtrank.config.task import Config
from mtrank.metrics.sampling import unsampled
from mtrank.metrics.summary import summarize
from mtrank.model.board import Board
from mtrank.model.plan import BoardPlan, MetricChoice, SystemInfo
from mtrank.model.scores import Scores
from mtrank.model.segments import Segments
from mtrank.rank.board import rank_board

BOARD = Board("en-de")


def documents(sizes, domains=("",)):
    numbers = [number for number, size in enumerate(sizes) for _ in range(size)]
    return Segments([domains[n % len(domains)] for n in numbers], [f"d{n:03}" for n in numbers])


def rank(by_metric, segments, systems=None, constrained=(), **settings):
    """`by_metric` has an array by system and segment, or by system alone, for each metric."""
    config = Config(**{"name": "Test", "metrics": list(by_metric)} | settings)
    systems = systems or [f"s{n:02}" for n in range(len(next(iter(by_metric.values()))))]
    scores = {
        name: summarize(
            metric := config.metric(name),
            BOARD,
            "",
            systems,
            values.copy(),
            (),
            unsampled(metric, BOARD.pair, segments, None),
        )
        if values.ndim > 1
        else Scores(name, BOARD, "", dict(zip(systems, values.tolist(), strict=True)))
        for name, values in by_metric.items()
    }
    info = {system: SystemInfo(system, system in constrained) for system in systems}
    choice = MetricChoice(config.metrics, config.extra_metrics, "")
    return rank_board(config, BoardPlan(BOARD, info, segments, choice, []), scores)


def by_name(ranking):
    """The standings, in the order of the arrays' rows."""
    return sorted(ranking.standings, key=lambda standing: standing.system)
