"""What anonymous systems are called."""

from collections import defaultdict
from itertools import count

from mtrank.config.base import unknown_names
from mtrank.config.render import SiteSettings
from mtrank.files import layout
from mtrank.model.ranking import Ranking
from mtrank.problems import Problem, stop_on_errors


def names_by_system(ranking: Ranking) -> dict[str, set[str]]:
    """Map each ranked or excluded system to its own name and its display names."""
    systems = {exclusion.system for exclusion in ranking.exclusions}
    systems = systems.union(row.system for board in ranking.boards for row in board.runs)
    return {name: {name, *ranking.display_names.get(name, [])} for name in sorted(systems)}


def choose_aliases(settings: SiteSettings, ranking: Ranking) -> dict[str, str]:
    """Choose the aliases. Numbers follow the results, so that they say nothing of the names."""
    names, setting = names_by_system(ranking), settings.anonymous
    chosen = setting if isinstance(setting, dict) else dict.fromkeys(names if setting else [], "")
    chosen = _with_teams(chosen, ranking)
    judged = [board.human.results for board in ranking.boards if board.human]  # with references
    taken = {name.casefold() for group in [*names.values(), *judged] for name in group}
    stop_on_errors(unknown_names("site.anonymous", "system", chosen, names) + _check(chosen, taken))
    taken |= {alias.casefold() for alias in chosen.values()}
    numbered = (alias for n in count(1) if (alias := f"Anonymous {n}").casefold() not in taken)
    in_order = (system for system in _by_results(ranking) if system in chosen)
    return {system: chosen[system] or next(numbered) for system in in_order}


def members_by_team(ranking: Ranking) -> dict[str, set[str]]:
    teams = defaultdict(set)
    for board in ranking.boards:
        for row in board.runs:
            teams[row.info.team].add(row.system)
    for system in names_by_system(ranking).keys() & ranking.teams.keys():  # the excluded, too
        teams[ranking.teams[system]].add(system)
    return {team: members for team, members in teams.items() if team}


def _with_teams(chosen: dict[str, str], ranking: Ranking) -> dict[str, str]:
    """Add all runs of a team that is named, or whose overall place rests on an anonymous run."""
    teams, systems = members_by_team(ranking), names_by_system(ranking)
    joined = [row for overall in ranking.overall for row in overall.rows if row.system in teams]
    hidden = {
        row.system
        for row in joined
        if row.system not in systems and chosen.keys() & row.runs.values()
    }
    hidden |= chosen.keys() & teams.keys()
    members = {name: "" for team in sorted(hidden) for name in sorted(teams[team])}
    return members | {
        name: alias for name, alias in chosen.items() if name in systems or name not in teams
    }


def _by_results(ranking: Ranking) -> list[str]:
    places, traits = ranking.typical_places(), defaultdict(list)
    for board in ranking.boards:
        for row in board.standings:
            info = (row.info.constrained, row.info.organizer, row.info.supported, row.info.track)
            result = board.human and board.human.results.get(row.system)
            human = result and result.score
            traits[row.system].append(
                repr((board.plan.board.id, row.scores, info, row.passed_over, human))
            )
        for run in board.other_runs:
            traits[run.system].append(repr((board.plan.board.id, run.scores)))
    for exclusion in ranking.exclusions:
        traits[exclusion.system].append(exclusion.pair)
    return sorted(traits, key=lambda system: (places.get(system, 2), traits[system]))


def _check(chosen: dict[str, str], taken: set[str]) -> list[Problem]:
    taken, problems = set(taken), []
    for alias in filter(None, chosen.values()):
        if alias.casefold() in taken:
            cause = f"site.anonymous: the alias '{alias}' is taken."
            problems.append(Problem("config", cause, "Choose another.", layout.CONFIG))
        taken.add(alias.casefold())
    return problems
