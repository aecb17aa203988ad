"""From results/scores/ to the ranking and its tables."""

import shutil
from dataclasses import replace

from mtrank.files import layout
from mtrank.files.tsv import as_text, write_problems, write_table
from mtrank.model import leaderboard, records
from mtrank.model.plan import PairPlan, Plan
from mtrank.model.ranking import Ranking
from mtrank.model.scores import Scores
from mtrank.rank.board import rank_pair
from mtrank.runtime.progress import progress


def run() -> None:
    plan = records.load(Plan, layout.PLAN)
    ranking = Ranking(
        plan.config, [], plan.exclusions, list(plan.problems), None, plan.display_names
    )
    judged = {}
    for pair in progress(plan.pairs, "Ranking", " pairs"):
        scores = load_scores(pair)
        ranking.pairs.append(rank_pair(plan.config, pair, scores))
        if layout.judgments_file(pair.pair).exists():
            judged[pair.pair] = scores
        for of_metric in scores.values():
            ranking.problems.extend(of_metric.coverage_problems(plan.config.max_missing_share))
    if judged:
        ranking = _with_judgments(ranking, judged)
    records.save(ranking, layout.RANKING)
    write_problems(layout.PROBLEMS, ranking.problems)
    _write_leaderboard(ranking)
    for folder in layout.SCORES.iterdir():
        if folder.is_dir() and folder.name not in plan.config.active_metrics():
            shutil.rmtree(folder)


def _with_judgments(ranking: Ranking, scores: dict[str, dict[str, Scores]]) -> Ranking:
    from mtrank.model.judgments import Judgments
    from mtrank.rank.human import agreement
    from mtrank.rank.human.ranking import coverage_problems, rank_by_people
    from mtrank.rank.human.scores import Edits, Panel

    pairs, problems, samples = [], list(ranking.problems), {}
    for pair in progress(ranking.pairs, "Ranking by people", " pairs"):
        plan, human = pair.plan, None
        if plan.pair in scores:
            judgments = records.load(Judgments, layout.judgments_file(plan.pair))
            edits = Edits.measure(judgments, plan)
            panel = Panel.of(judgments, edits, plan)
            human = rank_by_people(judgments, panel, edits)
            problems += coverage_problems(plan.pair, human)
            samples[plan.pair] = agreement.sample(ranking.config, plan, scores[plan.pair], panel)
        pairs.append(replace(pair, human=human))
    return replace(ranking, pairs=pairs, problems=problems, agreement=agreement.summarize(samples))


def load_scores(pair: PairPlan) -> dict[str, Scores]:
    return {
        name: records.load(Scores, layout.scores_file(name, pair.pair))
        for name in pair.metrics.shown
    }


def _write_leaderboard(ranking: Ranking) -> None:
    """`system` stays as written, because programs join on it."""
    columns, rows = leaderboard.columns(ranking), []
    for pair in ranking.pairs:
        for standing in pair.standings:
            row = leaderboard.row(pair, standing)
            row |= {name: as_text(str(row[name])) for name in ("display_name", "track")}
            rows.append([row.get(name) for name in columns])
    write_table(layout.LEADERBOARD, columns, rows)
