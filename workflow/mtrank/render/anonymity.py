"""The ranking as the public may see it. Nothing after this knows an anonymous system's name."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from mtrank.config.render import SiteSettings
from mtrank.model.human import HumanRanking
from mtrank.model.plan import Exclusion, SystemInfo
from mtrank.model.ranking import BoardRanking, OverallRanking, Ranking, Standing
from mtrank.problems import SUSPICIONS, Problem
from mtrank.render.aliases import choose_aliases, members_by_team, names_by_system
from mtrank.render.secrets import WITHHELD, Secrets

Value = TypeVar("Value")


class Disguise:
    def __init__(self, settings: SiteSettings, ranking: Ranking, harmless: Iterable[str]) -> None:
        self.aliases = choose_aliases(settings, ranking)
        self._display_names = ranking.display_names
        self._withheld = SUSPICIONS.difference(settings.publish_warnings)
        names = names_by_system(ranking)
        hidden = {name for system in self.aliases for name in names[system]}
        teams, order = members_by_team(ranking), list(self.aliases)
        secret = [team for team, members in teams.items() if members <= self.aliases.keys()]
        secret.sort(key=lambda team: min(map(order.index, teams[team])))
        self.teams = {
            team: settings.alias_of(team) or f"Anonymous team {number}"
            for number, team in enumerate(secret, 1)
        }
        known = {team for system, team in ranking.memberships if system not in self.aliases}
        hidden |= self.teams.keys() | ({team for _, team in ranking.memberships} - known - {*teams})
        harmless = {*harmless, *self.teams.values(), *(teams.keys() - self.teams.keys())}
        ranked = {row.system for b in ranking.boards for row in b.runs}
        public = {name for system in ranked - self.aliases.keys() for name in names[system]}
        self.secrets = Secrets(hidden, {*public, *self.aliases.values(), *harmless})
        self.conceal = self.secrets.conceal

    def name(self, system: str) -> str:
        return self.aliases.get(system, system)

    def reference_name(self, name: str) -> str:
        return self.aliases.get(name) or self.conceal(name)

    def apply(self, ranking: Ranking) -> Ranking:
        """Make the public ranking, sorted anew, because an order by real names would tell."""
        exclusions = map(self._exclusion, ranking.exclusions)
        problems = (self._problem(p) for p in ranking.problems if p.code not in self._withheld)
        return Ranking(
            [self._board(board) for board in ranking.boards],
            sorted(
                exclusions,
                key=lambda found: (found.test_set, found.pair, found.system, found.reason),
            ),
            sorted(problems, key=lambda found: found.message),
            ranking.agreement,
            overall=list(map(self._overall, ranking.overall)),
        )

    def _board(self, board: BoardRanking) -> BoardRanking:
        if not self.aliases:
            return board
        standings = sorted(map(self._standing, board.standings), key=lambda s: (s.place, s.system))
        plan = replace(board.plan, systems={row.system: row.info for row in standings})
        others = [
            replace(run, system=self.name(run.system), info=self._info(run.system, run.info))
            for run in board.other_runs
        ]
        others.sort(key=lambda run: (run.order, run.system))
        human = board.human and self._human(board.human)
        return replace(board, plan=plan, standings=standings, human=human, other_runs=others)

    def _overall(self, overall: OverallRanking) -> OverallRanking:
        rows = []
        for row in overall.rows:
            is_team = set(row.runs.values()) != {row.system}
            name = self.teams.get(row.system, row.system) if is_team else self.name(row.system)
            runs = {board: self.name(system) for board, system in row.runs.items()}
            rows.append(replace(row, system=name, runs=runs, track=self.conceal(row.track)))
        rows.sort(
            key=lambda r: (
                not r.among_all,
                r.among_all.place if r.among_all else -len(r.runs),
                r.system,
            )
        )
        return replace(overall, rows=rows)

    def _human(self, human: HumanRanking) -> HumanRanking:
        results = {}
        for system, result in self._renamed(human.results).items():
            sure = result.certainty and replace(
                result.certainty,
                p_values=self._renamed(result.certainty.p_values),
                beats=sorted(map(self.name, result.certainty.beats)),
            )
            results[system] = replace(result, certainty=sure)
        results = dict(sorted(results.items(), key=lambda item: item[1].place))
        return replace(human, results=results, unscored_hter=self._renamed(human.unscored_hter))

    def _renamed(self, by_system: dict[str, Value]) -> dict[str, Value]:
        return {self.name(system): by_system[system] for system in sorted(by_system, key=self.name)}

    def _standing(self, row: Standing) -> Standing:
        certainty = row.certainty and replace(
            row.certainty,
            ahead_of=self._renamed(row.certainty.ahead_of),
            beats=sorted(map(self.name, row.certainty.beats)),
        )
        info = self._info(row.system, row.info)
        return replace(row, system=self.name(row.system), info=info, certainty=certainty)

    def _info(self, system: str, info: SystemInfo) -> SystemInfo:
        track = self.conceal(info.track)
        if system in self.aliases:
            shown = SystemInfo(
                self.aliases[system], info.constrained, track, info.organizer, info.supported
            )
            kept = {
                key: getattr(info, key)
                for key in ("is_reference", "is_track_unknown", "is_primary")
            }
            return replace(shown, team=self.teams.get(info.team, ""), **kept)
        return replace(info, track=track, description=self.conceal(info.description))

    def _exclusion(self, exclusion: Exclusion) -> Exclusion:
        system, reason = exclusion.system, self.conceal(exclusion.reason)
        if system in self.aliases and exclusion.is_invalid:
            reason = "Invalid submission."
        name = self.aliases.get(system) or self.conceal(system)
        shown = self._display_names.get(system, []) if system not in self.aliases else []
        label = self.conceal(shown[0]) if shown else name
        return Exclusion(exclusion.pair, name, reason, False, exclusion.test_set, label)

    def _problem(self, problem: Problem) -> Problem:
        """Make a finding public. Those on an anonymous system may quote anything in its file."""
        if problem.system in self.aliases:
            cause = f"A check gave the warning '{problem.code}'. The details are withheld."
            return replace(
                problem,
                cause=cause,
                cure="",
                file=None,
                line=None,
                system=self.name(problem.system),
            )
        cause, cure = map(self._with_aliases, (problem.cause, problem.cure))
        return replace(problem, cause=cause, cure=cure, file=None)

    def _with_aliases(self, text: str) -> str:
        """Give the alias for a name in quotes, as findings write systems, and withhold others."""

        def stand_in(start: int, end: int) -> str:
            is_quoted = text.startswith(f"'{text[start:end]}'", max(start - 1, 0))
            return self.aliases.get(text[start:end], WITHHELD) if is_quoted else WITHHELD

        return self.conceal(text, stand_in)
