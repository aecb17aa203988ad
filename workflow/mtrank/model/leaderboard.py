"""The ranking as one flat table: a row per board and system."""

from collections.abc import Iterable
from dataclasses import astuple

from mtrank.model.columns import ESTIMATED, HUMAN, LEADING, OVERALL, TEAMS, TRAILING
from mtrank.model.human import AUTORANK, HumanRanking
from mtrank.model.ranking import BoardRanking, Ranking, Run, Standing

_SUPPORT = {True: "yes", False: "no", None: "unknown"}


def columns(ranking: Ranking, metrics: Iterable[str]) -> list[str]:
    human = HUMAN if any(board.human for board in ranking.boards) else ()
    estimated = [ESTIMATED] * any(board.samples for board in ranking.boards)
    return [*LEADING, *metrics, *TRAILING, *human, *TEAMS, *estimated]


def rows(board: BoardRanking) -> list[dict[str, object]]:
    """Give each run's cells. Whoever writes their text must keep it from becoming a formula."""
    ranked = [_ranked(board, standing) | _run(board, standing) for standing in board.standings]
    return ranked + [_run(board, run) for run in board.other_runs]


def overall_table(ranking: Ranking) -> tuple[list[str], list[list[object]]]:
    """Give the columns and the rows of overall.tsv."""
    is_marked, table = any(board.samples for board in ranking.boards), []
    for overall in ranking.overall:
        estimated = dict.fromkeys(
            name
            for board in ranking.boards
            if board.plan.board.id in overall.boards
            for name in board.samples
            if name in (board.plan.metrics.ranked if overall.by == AUTORANK else [overall.by])
        )
        for row in overall.rows:
            place, low, high = astuple(row.among_all) if row.among_all else [None] * 3
            cells = [overall.test_set, row.system, place, row.score, low, high, len(row.runs)]
            table.append(cells + [" ".join(estimated)] * is_marked)
    return [*OVERALL, *[ESTIMATED] * is_marked], table


def _ranked(board: BoardRanking, standing: Standing) -> dict[str, object]:
    sure = standing.certainty
    return {
        "place": standing.place,
        "humeval": standing.humeval,
        "rank_low": sure and sure.rank_low,
        "rank_high": sure and sure.rank_high,
        **(_human(board.human, standing.system) if board.human else {}),
    }


def _run(board: BoardRanking, standing: Standing | Run) -> dict[str, object]:
    return {
        ESTIMATED: " ".join(board.samples),
        "set": board.plan.board.test_set,
        "pair": board.plan.board.pair,
        "system": standing.system,
        "team": standing.info.team,
        "autorank": standing.autorank,
        **standing.scores,
        "display_name": standing.info.display_name,
        "constrained": standing.info.constrained,
        "track": standing.info.track,
        "organizer": standing.info.organizer,
        "supported": _SUPPORT[standing.info.supported],
        "params_b": standing.info.params_b,
    }


def _human(human: HumanRanking, system: str) -> dict[str, object]:
    if not (result := human.results.get(system)):
        return {"human_hter": human.unscored_hter.get(system)}
    sure = result.certainty
    ranges = (sure.rank_low, sure.rank_high, sure.cluster) if sure else (None,) * 3
    cells = (result.score, result.place, *ranges, result.hter)
    return dict(zip(("human", *HUMAN), cells, strict=True))
