"""From results/scores/ to the ranking and its tables."""

from dataclasses import replace

from mtrank.config.base import unknown_names
from mtrank.config.rank import RankSettings
from mtrank.files import layout
from mtrank.files.tsv import as_text, write_problems, write_table
from mtrank.model import leaderboard, records
from mtrank.model.judgments import Judgments
from mtrank.model.plan import Plan
from mtrank.model.ranking import Ranking
from mtrank.problems import stop_on_errors
from mtrank.rank.board import rank_board, undecided_selection
from mtrank.rank.human import agreement
from mtrank.rank.human.ranking import human_problems, rank_by_people
from mtrank.rank.human.scores import Edits, HumanScores
from mtrank.runtime.progress import progress


def run(config: RankSettings) -> None:
    plan = records.load(Plan, layout.PLAN)
    _check_names(config, plan)
    boards, problems, samples = [], list(plan.problems), {}
    for own in progress(plan.boards, "Ranking", " pairs"):
        scores = records.load_scores(own)
        board = rank_board(config, own, scores)
        for of_metric in scores.values():
            problems += of_metric.coverage_problems(config.max_missing_share, config.missing_scores)
        if (path := records.judgments_file(own.board)).exists():
            judgments, settings = records.load(Judgments, path), config.human_of(own.board.pair)
            edits = Edits.measure(judgments, own)
            given = HumanScores.of(judgments, edits, own, settings)
            human = rank_by_people(judgments, given, edits, board.standings, settings)
            problems += human_problems(own.board.pair, human, board.standings, settings)
            samples[own.board.id] = agreement.sample(config, own, scores, given)
            board = replace(board, human=human)
        boards.append(board)
    problems += [found for board in boards for found in undecided_selection(config, board)]
    stop_on_errors([found for found in problems if found.severity == "error"])
    problems = [warning for warning in problems if not config.dismisses(warning)]
    summary = agreement.summarize(samples)
    ranking = Ranking(boards, plan.exclusions, problems, summary, plan.display_names)
    records.save(ranking, layout.RANKING)
    write_problems(layout.PROBLEMS, problems)
    _write_leaderboard(ranking, leaderboard.columns(ranking, config.active_metrics()))


def _check_names(config: RankSettings, plan: Plan) -> None:
    entrants = [(own.board.pair, system) for own in plan.boards for system in own.systems]
    entrants += [(exclusion.pair, exclusion.system) for exclusion in plan.exclusions]
    problems = []
    scopes = {"": config.humeval} | {pair: own.humeval for pair, own in config.pairs.items()}
    for scope, humeval in scopes.items():
        key = f"{scope and f'pairs.{scope}.'}humeval.pass_over"
        known = {system for pair, system in entrants if scope in ("", pair)}
        problems += unknown_names(key, "system", humeval.pass_over if humeval else [], known)
    stop_on_errors(problems)


def _write_leaderboard(ranking: Ranking, columns: list[str]) -> None:
    """Write leaderboard.tsv. `system` stays as written, because programs join on it."""
    rows = []
    for board in ranking.boards:
        for standing in board.standings:
            row = leaderboard.row(board, standing)
            row |= {name: as_text(str(row[name])) for name in ("display_name", "track")}
            rows.append([row.get(name) for name in columns])
    write_table(layout.LEADERBOARD, columns, rows)
