"""The ranking as one flat table: a row per board and system."""

from collections.abc import Iterable

from mtrank.model.columns import HUMAN, LEADING, TRAILING
from mtrank.model.human import HumanRanking
from mtrank.model.ranking import BoardRanking, Ranking, Standing

_SUPPORT = {True: "yes", False: "no", None: "unknown"}


def columns(ranking: Ranking, metrics: Iterable[str]) -> list[str]:
    human = HUMAN if any(board.human for board in ranking.boards) else ()
    return [*LEADING, *metrics, *TRAILING, *human]


def row(board: BoardRanking, standing: Standing) -> dict[str, object]:
    """Give a standing's cells. Whoever writes their text must keep it from becoming a formula."""
    return {
        "pair": board.plan.board.pair,
        "system": standing.system,
        "autorank": standing.autorank,
        "humeval": standing.humeval,
        "rank_low": standing.certainty and standing.certainty.rank_low,
        "rank_high": standing.certainty and standing.certainty.rank_high,
        **(_human(board.human, standing.system) if board.human else {}),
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
