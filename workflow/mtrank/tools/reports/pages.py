"""Writing the reports: each holds one team's results, and nothing that names another."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from mtrank.config.render import SiteSettings
from mtrank.files import layout
from mtrank.model import records
from mtrank.model.board import Board
from mtrank.model.corpus import Corpus
from mtrank.model.ranking import Ranking
from mtrank.problems import SUSPICIONS, Problem
from mtrank.render.aliases import names_by_system
from mtrank.render.anonymity import Disguise
from mtrank.render.history.versions import History
from mtrank.render.pages import ASSETS, environment_of
from mtrank.render.publish import publishing, write
from mtrank.render.secrets import Secrets
from mtrank.render.site import Site
from mtrank.render.slugs import slugs
from mtrank.runtime.progress import progress
from mtrank.tools.freshness import current_ranking
from mtrank.tools.reports.recipes import Recipes

_QUOTED_CHARACTERS = 400
_PLAIN_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\b)[^\W_][\w .+()-]{0,79}")


@dataclass(frozen=True)
class Notice:
    words: str
    line: int | None
    quotes: list[str]  # the team's own translations, from that line on


def write_reports() -> int:
    config, ranking = current_ranking()
    site = Site(config, ranking, Disguise(SiteSettings(), ranking, []), History("", []))
    template, recipes = environment_of(site).get_template("report.html"), Recipes(config)
    style = "".join((ASSETS / name).read_text("utf-8") for name in ("page.css", "tables.css"))
    teams, names, notices = _teams(ranking), names_by_system(ranking), _notices(ranking)
    everyone = {*teams, *(name for own in names.values() for name in own)}
    files = _file_names(teams)
    with publishing(layout.REPORTS) as folder:
        for team in progress(teams, "Reports", " teams"):
            own = {team, *(name for system in teams[team] for name in names[system])}
            page = template.render(
                team=team,
                systems=[site.systems[name] for name in teams[team] if name in site.systems],
                exclusions=[found for found in ranking.exclusions if found.system in teams[team]],
                notices=notices,
                conceal=Secrets(everyone - own, own).conceal,
                recipe=recipes.of,
                style=style,
            )
            write(folder / f"{files[team]}.html", page)
    return len(teams)


def _teams(ranking: Ranking) -> dict[str, list[str]]:
    """Map each team to its systems. A system that has none is its own."""
    team_of = {found.system: ranking.teams.get(found.system, "") for found in ranking.exclusions}
    for board in ranking.boards:
        for row in board.runs:
            if not row.info.is_reference:
                team_of[row.system] = row.info.team or team_of.get(row.system, "")
    teams = defaultdict(list)
    for system, team in sorted(team_of.items()):
        teams[team or system].append(system)
    return dict(teams)


def _file_names(teams: Collection[str]) -> dict[str, str]:
    """Name each report after its team, where any file system takes that name."""
    safe = slugs(teams)
    uses = Counter(name.casefold() for team in teams for name in {team.casefold(), safe[team]})
    return {
        team: team
        if _PLAIN_NAME.fullmatch(team) and uses[team.casefold()] == 1
        else f"_{safe[team]}"
        for team in teams
    }


def _notices(ranking: Ranking) -> dict[tuple[str, str], list[Notice]]:
    """Give the warnings by board and system, each with the translations that it is about."""

    @cache
    def texts_of(board: Board) -> Corpus | None:
        path = records.corpus_file(board)
        return records.load(Corpus, path) if path.exists() else None

    notices = defaultdict(list)
    for found in sorted((p for p in ranking.problems if p.system), key=lambda p: p.board):
        is_quotable = found.segment is not None and found.code not in SUSPICIONS
        corpus = texts_of(Board(found.pair, found.test_set)) if is_quotable else None
        if found.code == "duplicate":
            found = replace(found, cause="Another system has the very same translations.")
        words = f"{found.cause} {found.cure}".strip()
        notice = Notice(words, found.line, _quotes(found, corpus) if corpus else [])
        notices[found.board, found.system].append(notice)
    return notices


def _quotes(found: Problem, corpus: Corpus) -> list[str]:
    """Quote the team's output, but not where it is a reference's text."""
    start, size = found.segment or 0, 3 if found.code in ("shifted", "wrong-order") else 1
    known = {text.strip() for texts in corpus.references.values() for text in texts} - {""}
    quotes = []
    for text in map(str.strip, corpus.translations.get(found.system, [])[start : start + size]):
        if text in known or any(own in text for own in known if len(own) > 20):
            quotes.append("(not quoted)")
        elif text:
            quotes.append(text[:_QUOTED_CHARACTERS] + "…" * (len(text) > _QUOTED_CHARACTERS))
    return quotes
