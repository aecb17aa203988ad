"""The public ranking, arranged as the pages and the downloads need it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median
from string import ascii_uppercase

from mtrank.config.render import RenderSettings
from mtrank.metrics.base import Metric
from mtrank.model import leaderboard, records
from mtrank.model.board import Board
from mtrank.model.plan import Exclusion, SystemInfo
from mtrank.model.ranking import BoardRanking, OverallRanking, OverallRow, Ranking, Run, Standing
from mtrank.problems import Problem
from mtrank.render.anonymity import Disguise
from mtrank.render.display import heat
from mtrank.render.domains import DomainColumn, domain_columns
from mtrank.render.fingerprint import fingerprints
from mtrank.render.history.versions import History
from mtrank.render.human import HumanTable
from mtrank.render.slugs import slugs

FAMILIES = {"lexical": "lexical metrics", "trained": "trained metrics", "judges": "judges"}


@dataclass(frozen=True)
class Heat:
    """The colour step of each cell, by system."""

    autorank: dict[str, int]
    by_metric: dict[str, dict[str, int]]


class BoardView:
    def __init__(self, ranking: BoardRanking, config: RenderSettings, disguise: Disguise) -> None:
        self._disguise = disguise
        self.ranking, self.plan, self.rows = ranking, ranking.plan, ranking.standings
        board = self.plan.board
        own_title = set_title(config, board.test_set)
        self.config = config = config.at(board)
        self.id, self.test_set = board.id, board.test_set
        self.languages = [config.name_of(language) for language in board.languages]
        self.pair_title = self.title = " → ".join(self.languages)
        if board.test_set:
            self.title += f" ({own_title})"
        self.quotas, self.scale_to = config.quotas_of(board), config.scale_of(board)
        self.has_teams = any(row.info.team for row in ranking.runs)
        self.metrics = {name: config.metric(name) for name in self.plan.metrics.shown}
        for name in ranking.samples:
            self.metrics[name] = replace(own := self.metrics[name], label=f"{own.label} (est.)")
        self.is_final = config.is_final(self.plan.board)
        self.human = HumanTable(ranking.human, self.rows, self.is_final) if ranking.human else None
        self.is_led_by_people = bool(self.human and self.human.leads)
        first = self.rows[0]
        self.has_intervals = first.certainty is not None
        self.has_humeval = first.humeval is not None
        self.has_families = first.families is not None
        self.families = {name: FAMILIES[name] for name in first.by_family}
        sizes = Counter(self.plan.segments.domains)
        self.documents = Counter(
            domain for domain, name in self.plan.segments.by_document() if name
        )
        self.domains = {domain: sizes[domain] for domain in first.by_domain}
        self.heat = self._heat([(row.autorank, row.scores) for row in self.rows])
        self.domain_heat = {
            domain: self._heat(
                [(r.by_domain[domain].autorank, r.by_domain[domain].scores) for r in self.rows]
            )
            for domain in self.domains
        }

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return fingerprints(self.plan, self._disguise.reference_name)

    @cached_property
    def domain_columns(self) -> list[DomainColumn]:
        return domain_columns(
            self.rows, self.metrics, self.human if self.is_led_by_people else None
        )

    @cached_property
    def benchmarks(self) -> dict[str, tuple[float, float]]:
        """Each metric's best score and its median, among the ranked systems."""
        columns = {name: [row.scores[name] for row in self.rows] for name in self.metrics}
        return {
            name: (max(own) if self.metrics[name].higher_is_better else min(own), median(own))
            for name, own in columns.items()
        }

    @cached_property
    def other_leaders(self) -> dict[str, Standing]:
        """Map each family of metrics that puts none of AutoRank's leaders first to its own."""
        first = {
            name: min(self.rows, key=lambda r: r.by_family[name].place) for name in self.families
        }
        return {FAMILIES[name]: row for name, row in first.items() if row.place > 1}

    @property
    def leader(self) -> str:
        """The best system, by people where they lead."""
        best = self.human and self.is_led_by_people and self.human.best_system
        return best.system if best else self.rows[0].system

    @cached_property
    def best_constrained(self) -> Standing | None:
        """The best constrained system, if the board has others too."""
        own = [row for row in self.rows if row.info.constrained]
        return own[0] if 0 < len(own) < len(self.rows) else None

    @cached_property
    def worst(self) -> float:
        """The end of the AutoRank axis."""
        ends = (row.certainty.interval[1] if row.certainty else row.autorank for row in self.rows)
        return max(2, len(self.rows), *ends)

    @cached_property
    def cluster_starts(self) -> set[str]:
        """The first system of each cluster but the first."""
        return {
            row.system
            for above, row in zip(self.rows, self.rows[1:], strict=False)
            if above.certainty and row.certainty and above.certainty.cluster < row.certainty.cluster
        }

    @cached_property
    def verdicts(self) -> dict[str, dict[str, int]]:
        """By system and rival: 1 for a significant win, -1 for such a loss, otherwise 0."""
        wins = {row.system: set(row.certainty.beats) for row in self.rows if row.certainty}
        return {a: {b: (b in wins[a]) - (a in wins[b]) for b in wins if b != a} for a in wins}

    def runs_under(self, row: Standing | None) -> list[Run]:
        """List the runs without a place that follow their team's best row or, for None, no row."""
        leaders = {own.info.team: own for own in reversed(self.rows) if own.info.team}
        return [run for run in self.ranking.other_runs if leaders.get(run.info.team) is row]

    def peers(self, row: Standing) -> list[Standing]:
        """Give the systems that cannot be told apart from this one."""
        return [rival for rival in self.rows if self.verdicts[row.system].get(rival.system) == 0]

    @cached_property
    def close_neighbours(self) -> int:
        neighbours = zip(self.rows, self.rows[1:], strict=False)
        return sum(not self.verdicts[above.system][row.system] for above, row in neighbours)

    def _heat(self, results: list[tuple[float, dict[str, float]]]) -> Heat:
        def steps(values: list[float], higher_is_better: bool) -> dict[str, int]:
            systems = (row.system for row in self.rows)
            return dict(zip(systems, heat(values, higher_is_better), strict=True))

        by_metric = {
            name: steps([scores[name] for _, scores in results], metric.higher_is_better)
            for name, metric in self.metrics.items()
            if name in results[0][1]
        }
        return Heat(steps([rank for rank, _ in results], False), by_metric)


def tracks_of(info: SystemInfo) -> list[str]:
    """List the choices of the filter by track under which an entry shows."""
    kind = {True: ["constrained"], False: ["unconstrained"], None: []}[info.constrained]
    return kind + [info.track] * (info.track.lower() not in ["", *kind])


@dataclass
class System:
    id: str
    info: SystemInfo  # as in its first pair
    rows: dict[str, Standing] = field(default_factory=dict)  # by pair
    runs: dict[str, Run] = field(default_factory=dict)  # where it has no place
    warnings: dict[str, list[Problem]] = field(default_factory=dict)  # by pair; "" for all

    @property
    def tracks(self) -> list[str]:
        rows: list[Standing | Run] = [*self.rows.values(), *self.runs.values()]
        return list(dict.fromkeys(track for row in rows for track in tracks_of(row.info)))

    def values_of(self, attribute: str) -> list[object]:
        """Give the distinct values of a piece of metadata, which may differ by pair."""
        rows: list[Standing | Run] = [*self.rows.values(), *self.runs.values()]
        return list(dict.fromkeys(getattr(row.info, attribute) for row in rows))


class SetView:
    def __init__(
        self,
        name: str,
        config: RenderSettings,
        boards: list[BoardView],
        overall: OverallRanking | None,
    ) -> None:
        self.name, self.boards, self.config = name, boards, config.of_set(name)
        self.title, self.suffix = set_title(config, name), name and f"-{name}"
        self.overall = overall if len(boards) > 1 else None
        self.is_final = all(board.is_final for board in boards)
        self.metric = boards[0].metrics.get(overall.by) if overall else None
        self.label = self.metric.label if self.metric else "AutoRank"
        self.decimals = self.metric.decimals + 1 if self.metric else 2
        rows = overall.rows if overall else []
        self.ranked = [row for row in rows if row.among_all]
        self.apart = [row for row in rows if not row.among_all]
        self.has_tracks = len({row.track for row in self.ranked}) > 1
        self.by_pair = {tuple(board.plan.board.pair.split("-")): board for board in boards}
        self.sources, self.targets = (
            dict(
                sorted(
                    ((codes[side], b.languages[side]) for codes, b in self.by_pair.items()),
                    key=lambda x: x[::-1],
                )
            )
            for side in (0, 1)
        )
        # Many pairs among few languages read better as a matrix than as a list.
        self.is_matrix = min(len(self.sources), len(self.targets)) > 3 and (
            3 * len(boards) > len(self.sources) * len(self.targets)
        )

    @cached_property
    def heat(self) -> dict[str, int]:
        """Each board's colour step in the matrix, by its best score on the overall metric."""
        metric, ids = self.metric, [board.id for board in self.boards]
        if not metric:
            return dict.fromkeys(ids, 1)
        best = [board.benchmarks[metric.id][0] for board in self.boards]
        return dict(zip(ids, heat(best, metric.higher_is_better), strict=True))

    @cached_property
    def other_leaders(self) -> dict[str, tuple[OverallRow, int]]:
        """Map each family that has another overall leader to it, and to its number of boards."""
        names = self.ranked[0].by_family if self.ranked else {}
        first = {name: min(self.ranked, key=lambda row: row.by_family[name]) for name in names}
        return {
            FAMILIES[name]: (row, sum(name in board.families for board in self.boards))
            for name, row in first.items()
            if row.among_all and row.among_all.place > 1
        }

    @cached_property
    def leaders(self) -> dict[str, tuple[str, int]]:
        """Give each system that leads a board a letter for the matrix, and its number of boards."""
        wins = Counter(board.leader for board in self.boards).most_common()
        return {
            system: (f"{ascii_uppercase[at % 26]}{at // 26 or ''}", size)
            for at, (system, size) in enumerate(wins)
        }

    def tracks_of(self, row: OverallRow) -> list[str]:
        """List the tracks that all its runs are in. One unconstrained run makes the whole so."""
        own = [
            tracks_of(entry.info)
            for board in self.boards
            for entry in board.rows
            if entry.system == row.runs.get(board.id)
        ]
        named = dict.fromkeys(track for tracks in own for track in tracks)
        return [t for t in named if t == "unconstrained" or all(t in tracks for tracks in own)]

    def row_of(self, system: str) -> OverallRow | None:
        return next((row for row in self.ranked if system in row.runs.values()), None)


def set_title(config: RenderSettings, name: str) -> str:
    return (config.sets[name].title if name in config.sets else "") or name


class Site:
    def __init__(
        self, config: RenderSettings, ranking: Ranking, disguise: Disguise, history: History
    ) -> None:
        self.history = history
        self.config, self.exclusions, active = config, ranking.exclusions, config.active_metrics()
        self.agreement, self.columns = ranking.agreement, leaderboard.columns(ranking, active)
        self.boards = {
            board.plan.board.id: BoardView(board, config, disguise) for board in ranking.boards
        }
        self.judged = [board for board in self.boards.values() if board.human]
        self.led_by_people = [board for board in self.judged if board.is_led_by_people]
        self.is_final = all(board.is_final for board in self.boards.values())
        used = {name for board in self.boards.values() for name in board.metrics}
        self.metrics = {name: metric for name, metric in active.items() if name in used}
        systems: dict[str, System] = {}
        for board in self.boards.values():
            for row in board.rows:
                systems.setdefault(row.system, System(row.system, row.info)).rows[board.id] = row
            for run in board.ranking.other_runs:
                systems.setdefault(run.system, System(run.system, run.info)).runs[board.id] = run
        for problem in ranking.problems:
            if problem.system in systems:
                systems[problem.system].warnings.setdefault(problem.board, []).append(problem)
        self.ranking, names = ranking, dict.fromkeys(b.test_set for b in self.boards.values())
        overall = {own.test_set: own for own in ranking.overall}
        self.sets = [
            SetView(
                name,
                config,
                [b for b in self.boards.values() if b.test_set == name],
                overall.get(name),
            )
            for name in names
        ]
        # Those that entered most come first, so that a few good pairs do not look like a lead.
        places = ranking.typical_places()
        order = sorted(systems, key=lambda n: (-len(systems[n].rows), places.get(n, 1), n))
        self.systems = {name: systems[name] for name in order}
        self.slugs = slugs(systems)
        self.tracks = sorted({t for own in systems.values() for t in own.tracks}, key=str.casefold)
        self.browsable = {
            board.id
            for board in self.boards.values()
            if config.site.publish_text and records.corpus_file(board.plan.board).exists()
        }

    def grouped(self, exclusions: list[Exclusion]) -> list[tuple[Exclusion, list[str]]]:
        """Give each system's exclusions for one reason once, with their boards."""
        groups: dict[tuple[str, str], tuple[Exclusion, list[str]]] = {}
        for found in exclusions:
            boards = groups.setdefault((found.system, found.reason), (found, []))[1]
            boards += [Board(found.pair, found.test_set).id] * bool(found.pair)
        return list(groups.values())

    def overall_name(self, row: OverallRow) -> str:
        is_team = set(row.runs.values()) != {row.system}
        return row.system if is_team else self.systems[row.system].info.display_name

    def signatures(self, metric: str) -> dict[str, list[BoardView]]:
        """Give the pairs in which the metric has each of its signatures."""
        boards: dict[str, list[BoardView]] = {}
        for board in self.boards.values():
            if metric in board.metrics:
                boards.setdefault(board.ranking.signatures[metric], []).append(board)
        return boards

    def cost_usd(self, metric: str, boards: list[BoardView]) -> float:
        return sum(board.ranking.costs_usd.get(metric, 0.0) for board in boards)

    def gaps(self, kind: str) -> list[tuple[BoardView, Standing | Run, Metric, int]]:
        """Give each count of segments that are 'missing' or 'cut'."""
        return [
            (board, row, self.metrics[metric], count)
            for board in self.boards.values()
            for row in board.ranking.runs
            for metric, count in getattr(row, kind).items()
        ]
