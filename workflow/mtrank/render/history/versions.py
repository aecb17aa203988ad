"""The name of the site's version, and the anonymity of systems that only snapshots still have."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mtrank.config.render import RenderSettings, SiteSettings
from mtrank.files.cache import digest
from mtrank.model import leaderboard
from mtrank.model.plan import Exclusion
from mtrank.model.ranking import Ranking
from mtrank.model.snapshot import Snapshot
from mtrank.render.aliases import names_by_system
from mtrank.render.anonymity import Disguise
from mtrank.render.history.changes import Comparison, Difference
from mtrank.render.history.state import state_of


@dataclass(frozen=True)
class History:
    version: str
    differences: list[Difference]  # from each snapshot, the latest first

    @classmethod
    def of(
        cls,
        config: RenderSettings,
        private: Ranking,
        public: Ranking,
        disguise: Disguise,
        snapshots: list[Snapshot],
    ) -> "History":
        """A version is the snapshot that it equals, or else a hash of its public numbers."""
        rows = [[*row.values()] for board in public.boards for row in leaderboard.rows(board)]
        rows += leaderboard.overall_table(public)[1]
        short = digest([[f"{c:.6g}" if isinstance(c, float) else c for c in r] for r in rows])[:8]
        if not snapshots:
            return cls(short, [])
        now = state_of(config, private, disguise)
        found = [
            Comparison(own, now, disguise, public.exclusions).difference() for own in snapshots
        ]
        same = (own.label for own in found if not own.sections)
        return cls(next(same, f"{found[0].label}+{short}"), found)


def disguise_of(
    settings: SiteSettings, private: Ranking, snapshots: list[Snapshot], harmless: Iterable[str]
) -> Disguise:
    """Disguise the ranking's systems and the snapshots'. One that has left stays as it last was."""
    present, names, gone = names_by_system(private), dict(private.display_names), dict[str, bool]()
    teams, memberships = private.teams, list(private.memberships)
    for state in (snapshot.state for snapshot in snapshots):
        teams = state.teams | teams
        memberships += state.teams.items()
        for system in sorted(state.systems, key=lambda system: state.aliases.get(system, "")):
            names[system] = [*names.get(system, []), *state.display_names.get(system, [])]
            if system not in present:
                gone.setdefault(system, system in state.aliases)
    if settings.anonymous is not True and any(gone.values()):
        hidden = {system: "" for system, is_hidden in gone.items() if is_hidden}
        settings = settings.model_copy(update={"anonymous": hidden | (settings.anonymous or {})})
    former = [Exclusion("~", system, "") for system in gone]  # so that they are numbered last
    whole = replace(
        private,
        exclusions=[*private.exclusions, *former],
        display_names=names,
        teams=teams,
        memberships=memberships,
    )
    return Disguise(settings, whole, harmless)
