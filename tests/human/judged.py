"""Invented judgments, and what SciPy and pandas make of judgments."""

import csv
import io
import json
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from mtrank.config.human import Human
from mtrank.model.board import Board
from mtrank.model.judgments import Judgments
from mtrank.model.plan import BoardPlan, MetricChoice, SystemInfo
from mtrank.rank.human.ranking import rank_by_people
from mtrank.rank.human.scores import HumanScores
from support import OUTPUTS, SOURCES

SCORES = {"Good": [90, 80, 100], "Fair": [95, 95, 95], "Poor": [10, 20, 0]}
MEANS = {"Good": 90, "Fair": 95, "Poor": 10}


def appraise_row(system, line, score, annotator="ann-7f3", spans=(), end=2.0, **changes):
    cells = {"annotator": annotator, "system": system, "line": line, "type": "TGT"}
    cells |= {"source": "eng", "target": "deu", "score": score, "document": "doc", "flag": False}
    return list((cells | {"spans": json.dumps(spans), "start": 1.0, "end": end} | changes).values())


def appraise_rows():
    return [appraise_row(s, at, x) for s, scores in SCORES.items() for at, x in enumerate(scores)]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def pearmut_entry(system, scores, user="ann-7f3", **answer):
    """As in a campaign that mtrank did not write."""
    items = [{"src": s, "tgt": {system: t}} for s, t in zip(SOURCES, OUTPUTS[system], strict=True)]
    answers = [{system: {"score": score, "error_spans": []} | answer} for score in scores]
    return {"user_id": user, "item_i": 0, "item": items, "annotation": answers}


def human_scores(task):
    return {row["system"]: float(row["human"]) for row in task.run_stages() if row["human"]}


def published(task):
    return json.loads((task.root / "site/downloads/leaderboard.json").read_text("utf-8"))


def wmt24_p(table, one, other):
    """`table` has a row per segment, indexed by domain, and a column per system."""
    by_domain = (table[one] - table[other]).dropna().groupby(level=0)
    return stats.combine_pvalues(
        [stats.wilcoxon(d).pvalue for _, d in by_domain], "stouffer"
    ).pvalue


def accuracy(x, y):
    pairs = combinations(zip(x, y, strict=True), 2)
    return np.mean([np.sign(a[0] - b[0]) == np.sign(a[1] - b[1]) for a, b in pairs])


def soft_accuracy(x, y):
    """By real permutations. Both are by system and unit: a segment, or a document's sum."""
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (4000, x.shape[1]))

    def p(differences):
        return np.mean(signs @ differences >= differences.sum())

    pairs = combinations(range(len(x)), 2)
    return 1 - np.mean([abs(p(x[a] - x[b]) - p(y[a] - y[b])) for a, b in pairs])


def judgments_of(ratings, segments):
    """`ratings` has rows of system, segment, annotator and score."""
    frame = pd.DataFrame(ratings, columns=["system", "segment", "annotator", "score"])
    table = frame.pivot_table("score", "system", "segment").reindex(columns=range(len(segments)))
    names = [f"s{at:03}" for at in range(len(table))]
    return Judgments("ESA", names, None, table.to_numpy(), [], 1, 1, np.array(ratings, float))


def rank(judgments, segments, **settings):
    systems = {name: SystemInfo(name) for name in judgments.systems}
    plan = BoardPlan(Board("en-de"), systems, segments, MetricChoice([], [], ""), [])
    given = HumanScores.of(judgments, None, plan, Human(**settings))
    return rank_by_people(judgments, given, None, [], Human(**settings)).results


def share_of_wins(results):
    sure = [result.certainty for result in results.values()]
    compared = sum(p is not None for own in sure for p in own.p_values.values()) / 2
    return sum(len(own.beats) for own in sure) / compared
