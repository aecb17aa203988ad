"""The few lines with which a run ends: who leads, and what has changed."""

from collections import defaultdict

from mtrank.problems import count, printable, some
from mtrank.render.display import fixed
from mtrank.render.history import changes
from mtrank.render.site import BoardView, Site

_LEADERS = 6


def summarize(site: Site) -> str:
    systems = count(sum(bool(system.rows) for system in site.systems.values()), "system")
    size = f"{systems} in {count(len(site.boards), 'ranking')}"
    lines = [f"{site.config.name}: {size}, version {site.history.version}."]
    for view in site.sets:
        if view.overall and view.ranked[bool(view.apart) :]:
            first = [row for row in view.ranked if row.among_all and row.among_all.place == 1]
            names, score = (
                some([*map(site.overall_name, first)]),
                fixed(first[0].score or 0, view.decimals),
            )
            where = f" in {view.name}" * bool(view.name)
            lines.append(f"First overall{where}: {names} (mean {view.label} {score})")
    wins = defaultdict(list)
    for board in site.boards.values():
        wins[_leaders(board)].append(board.id)
    ordered = sorted(wins.items(), key=lambda item: -len(item[1]))
    lines += [f"First in {some(ids)}: {names}" for names, ids in ordered[:_LEADERS]]
    if rest := sum(len(ids) for _, ids in ordered[_LEADERS:]):
        lines.append(f"Others are first in {count(rest, 'more ranking')}.")
    if site.history.differences:
        lines += changes.summary(site.history.differences[0])
    return "".join(f"{printable(line)}\n" for line in lines)


def _leaders(board: BoardView) -> str:
    if board.is_led_by_people and board.human and board.human.best_system:
        place = board.human.best_system.result.place
        first = [row for row in board.human.rows if row.result.place == place and row.standing]
        return f"{some([row.info.display_name for row in first])}, by people"
    return some([row.info.display_name for row in board.rows if row.place == 1])
