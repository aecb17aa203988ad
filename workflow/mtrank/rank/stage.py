"""From results/scores/ to the ranking and its tables."""

from dataclasses import replace

from mtrank.config.base import unknown_names
from mtrank.config.rank import RankSettings
from mtrank.files import layout
from mtrank.files.tsv import as_text, write_problems, write_table
from mtrank.model import leaderboard, records
from mtrank.model.judgments import Judgments
from mtrank.model.plan import Plan
from mtrank.model.ranking import BoardRanking, Ranking
from mtrank.model.scores import Scores
from mtrank.problems import Problem, stop_on_errors
from mtrank.rank.board import rank_board, undecided_selection
from mtrank.rank.human import agreement
from mtrank.rank.human.ranking import human_problems, rank_by_people
from mtrank.rank.human.scores import Edits, HumanScores
from mtrank.rank.overall import OverallRanker
from mtrank.runtime.progress import progress


def run(config: RankSettings) -> None:
    plan = records.load(Plan, layout.PLAN)
    _check_names(config, plan)
    boards, problems, samples = [], list(plan.problems), dict[str, agreement.Samples]()
    overall = {
        name: OverallRanker(
            config.of_set(name), [b for b in plan.boards if b.board.test_set == name]
        )
        for name in dict.fromkeys(own.board.test_set for own in plan.boards)
        if config.of_set(name).overall.enabled
    }
    for own in progress(plan.boards, "Ranking", " pairs"):
        settings, scores = config.at(own.board), records.load_scores(own)
        board = rank_board(settings, own, scores)
        for found in scores.values():
            problems += found.coverage_problems(settings.max_missing_share, settings.missing_scores)
        if board.other_runs:
            scores = {name: found.of(list(board.plan.systems)) for name, found in scores.items()}
        problems += undecided_selection(settings, board)
        boards.append(_with_people(settings, board, scores, problems, samples))
        if own.board.test_set in overall:
            overall[own.board.test_set].add(board, scores)
    stop_on_errors([found for found in problems if found.severity == "error"])
    problems = [warning for warning in problems if not config.dismisses(warning)]
    ranking = Ranking(
        *(boards, plan.exclusions, problems, agreement.summarize(samples), plan.display_names),
        overall=[own.finish() for own in overall.values()],
        teams=plan.teams,
        memberships=plan.memberships,
    )
    records.save(ranking, layout.RANKING)
    write_problems(layout.PROBLEMS, problems)
    write_table(layout.OVERALL, *leaderboard.overall_table(ranking))
    _write_leaderboard(ranking, leaderboard.columns(ranking, config.active_metrics()))


def _with_people(
    config: RankSettings,
    board: BoardRanking,
    scores: dict[str, Scores],
    problems: list[Problem],
    samples: dict[str, agreement.Samples],
) -> BoardRanking:
    """Add the human ranking, if the board's ranked runs or its references were judged."""
    plan, settings = board.plan, config.human_of(board.plan.board.pair)
    if not (path := records.judgments_file(plan.board)).exists():
        return board
    judgments, unranked = records.load(Judgments, path), [run.system for run in board.other_runs]
    problems += [
        Problem(
            "judged-unranked",
            f"People judged '{system}', which has no place, so their scores for it are left out.",
            system=system,
            severity="warning",
            **vars(plan.board),
        )
        for system in unranked
        if system in judgments.systems
    ]
    judgments = judgments.without(unranked)
    if not (judgments.systems or judgments.post_edits):
        return board
    edits = Edits.measure(judgments, plan)
    given = HumanScores.of(judgments, edits, plan, settings)
    human = rank_by_people(judgments, given, edits, board.standings, settings)
    found = human_problems(plan.board.pair, human, board.standings, settings)
    problems += [replace(problem, test_set=plan.board.test_set) for problem in found]
    samples[plan.board.id] = agreement.sample(config, plan, scores, given)
    return replace(board, human=human)


def _check_names(config: RankSettings, plan: Plan) -> None:
    entrants = [(own.board.pair, system) for own in plan.boards for system in own.systems]
    entrants += [(exclusion.pair, exclusion.system) for exclusion in plan.exclusions]
    problems = []
    for own in (config, *config.sets.values()):
        scopes = {"": own.humeval} | {pair: of_pair.humeval for pair, of_pair in own.pairs.items()}
        for scope, humeval in scopes.items():
            key = f"{scope and f'pairs.{scope}.'}humeval.pass_over"
            known = {system for pair, system in entrants if scope in ("", pair)}
            problems += unknown_names(key, "system", humeval.pass_over if humeval else [], known)
    stop_on_errors(list(dict.fromkeys(problems)))


def _write_leaderboard(ranking: Ranking, columns: list[str]) -> None:
    """Write leaderboard.tsv. `system` stays as written, because programs join on it."""
    rows = []
    for board in ranking.boards:
        for row in leaderboard.rows(board):
            row |= {name: as_text(str(row[name])) for name in ("display_name", "track", "team")}
            rows.append([row.get(name) for name in columns])
    write_table(layout.LEADERBOARD, columns, rows)
