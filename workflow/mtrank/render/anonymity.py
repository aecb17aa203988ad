"""The ranking as the public may see it. Nothing after this knows an anonymous system's name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from mtrank.config.render import SiteSettings
from mtrank.model.human import HumanRanking
from mtrank.model.plan import Exclusion, SystemInfo
from mtrank.model.ranking import BoardRanking, Ranking, Standing
from mtrank.problems import Problem
from mtrank.render.aliases import choose_aliases, names_by_system

Value = TypeVar("Value")

_WITHHELD = "[withheld]"


class Disguise:
    def __init__(self, settings: SiteSettings, ranking: Ranking) -> None:
        self.aliases = choose_aliases(settings, ranking)
        names = names_by_system(ranking)
        hidden = {name for system in self.aliases for name in names[system]}
        hidden |= {p.file.name for p in ranking.problems if p.file and p.system in self.aliases}
        self._hidden = {name.casefold() for name in hidden if name}
        ranked = {system for board in ranking.boards for system in board.plan.systems}
        # Matched first and left alone, so that hiding Gemma does not spoil Gemma-27B.
        self._public = {n for system in ranked - self.aliases.keys() for n in names[system]}
        longer = {n for n in self._public if any(part in n.casefold() for part in self._hidden)}
        choices = "|".join(map(re.escape, sorted(hidden | longer, key=len, reverse=True)))
        self._mention = re.compile(f"(?<![a-z])(?:{choices or '(?!)'})(?![a-z])", re.IGNORECASE)

    def name(self, system: str) -> str:
        return self.aliases.get(system, system)

    def apply(self, ranking: Ranking) -> Ranking:
        """Make the public ranking, sorted anew, because an order by real names would tell."""
        exclusions = map(self._exclusion, ranking.exclusions)
        return Ranking(
            [self._board(board) for board in ranking.boards],
            sorted(exclusions, key=lambda found: (found.pair, found.system, found.reason)),
            sorted(map(self._problem, ranking.problems), key=lambda found: found.message),
            ranking.agreement,
        )

    def conceal(self, text: str) -> str:
        return self._replace(text, lambda mention: _WITHHELD)

    def mask(self, translation: str, testset: Iterable[str]) -> str:
        """Black out hidden names, at the same length, unless the test set itself has them."""
        return self._replace(
            translation,
            lambda mention: (
                mention[0]
                if any(mention[0].casefold() in text.casefold() for text in testset)
                else "█" * len(mention[0])
            ),
        )

    def _replace(self, text: str, stand_in: Callable[[re.Match[str]], str]) -> str:
        def choose(mention: re.Match[str]) -> str:
            is_hidden = mention[0] not in self._public and mention[0].casefold() in self._hidden
            return stand_in(mention) if is_hidden else mention[0]

        return self._mention.sub(choose, text) if self._hidden else text

    def _board(self, board: BoardRanking) -> BoardRanking:
        if not self.aliases:
            return board
        standings = sorted(map(self._standing, board.standings), key=lambda s: (s.place, s.system))
        plan = replace(board.plan, systems={row.system: row.info for row in standings})
        return replace(
            board, plan=plan, standings=standings, human=board.human and self._human(board.human)
        )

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
            return replace(shown, is_reference=info.is_reference)
        return replace(info, track=track, description=self.conceal(info.description))

    def _exclusion(self, exclusion: Exclusion) -> Exclusion:
        system, reason = exclusion.system, self.conceal(exclusion.reason)
        if system in self.aliases and exclusion.is_invalid:
            reason = "Invalid submission."
        return Exclusion(exclusion.pair, self.aliases.get(system) or self.conceal(system), reason)

    def _problem(self, problem: Problem) -> Problem:
        """Make a finding public. Those on an anonymous system may quote anything in its file."""
        if problem.system in self.aliases:
            cause = f"A check gave the warning '{problem.code}'. The details are withheld."
            return Problem(problem.code, cause, pair=problem.pair, system=self.name(problem.system))
        cause, cure = (self._replace(t, self._if_quoted) for t in (problem.cause, problem.cure))
        return replace(problem, cause=cause, cure=cure, file=None)

    def _if_quoted(self, mention: re.Match[str]) -> str:
        """Give the alias for a name in quotes, as findings write systems, and withhold others."""
        quoted = mention.string.startswith(f"'{mention[0]}'", max(mention.start() - 1, 0))
        return self.aliases.get(mention[0], _WITHHELD) if quoted else _WITHHELD
