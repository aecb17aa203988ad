"""What judging a sample does to AutoRank, replayed on WMT25's released scores with many seeds.

The design and its one constant were chosen on every other pair that has judges. The figures that
count are those of the others.
"""

import argparse
import contextlib
from dataclasses import replace

import numpy as np
from common import SCRATCH, call, public_data

from mtrank.collect.stage import collect
from mtrank.config.task import load_config
from mtrank.files import layout
from mtrank.metrics.base import Family
from mtrank.metrics.sampling import unsampled
from mtrank.metrics.summary import summarize
from mtrank.model.plan import BoardPlan
from mtrank.model.scores import Scores
from mtrank.rank.board import rank_board
from mtrank.rank.ranker import AutoRanker, observed_columns
from mtrank.scoring.shares import expected_widening

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seeds", type=int, default=100)
parser.add_argument("--shares", type=float, nargs="+", default=[1 / 4, 1 / 6, 1 / 8, 1 / 10])
arguments = parser.parse_args()
call("mtrank", "import", "wmt25", SCRATCH, "--source", public_data())
with contextlib.chdir(SCRATCH):
    config = load_config(layout.CONFIG)
    collected = collect(config, layout.DATA)
plans = [plan for plan in collected.plan.boards if len(plan.metrics.ranked) > 1]
judges = [metric for metric in config.active_metrics().values() if metric.family is Family.JUDGE]


def sampled(
    plan: BoardPlan, scores: dict[str, Scores], share: float, seed: int, is_plain: bool
) -> dict[str, Scores]:
    size, found = len(plan.segments), dict(scores)
    for judge in judges:
        metric, own = replace(judge, sample=share, sample_seed=seed), scores[judge.id]
        skipped = unsampled(metric, plan.board.pair, plan.segments, None)
        if is_plain:
            skipped = np.random.default_rng(seed).permutation(size)[: len(skipped)].tolist()
        rows = own.by_segment.copy()
        found[judge.id] = summarize(metric, plan.board, "", list(own.by_system), rows, (), skipped)
    return found


def width(plan: BoardPlan, scores: dict[str, Scores]) -> float:
    return np.mean(
        [np.ptp(row.certainty.interval) for row in rank_board(config, plan, scores).standings]
    )


def replay(half: list[BoardPlan], share: float) -> str:
    errors, reversals, widenings = {True: [], False: []}, [], []
    for plan in half:
        scores = {own.metric: own for own in collected.imported if own.board == plan.board}
        rows, ranker = rank_board(config, plan, scores).standings, AutoRanker.of(config, plan)
        systems, whole = [row.system for row in rows], np.array([row.autorank for row in rows])
        beats = np.array([[rival in row.certainty.beats for rival in systems] for row in rows])
        for seed in range(arguments.seeds):
            for is_plain in errors:
                own = sampled(plan, scores, share, seed, is_plain)
                ranks = ranker.autorank(
                    observed_columns(own if is_plain else ranker.complete(own), systems)
                )
                errors[is_plain].extend(ranks - whole)
            reversals.append((np.sum(beats & (ranks[:, None] > ranks)), beats.sum()))
        measured = np.mean(
            [width(plan, sampled(plan, scores, share, seed, False)) for seed in range(4)]
        )
        weights = dict.fromkeys(plan.metrics.ranked, 1.0)
        expected = expected_widening(share, plan.segments, weights, [judge.id for judge in judges])
        widenings.append((measured / width(plan, scores), expected))
    plain, ours = (np.sqrt(np.mean(np.square(errors[kind]))) for kind in (True, False))
    reversed_share = np.divide(*np.sum(reversals, axis=0))
    measured, expected = np.mean(widenings, axis=0) - 1
    return (
        f"plain {plain:.3f}, mtrank {ours:.3f}; {reversed_share:.3%} of significant orders "
        f"reversed; intervals {measured:+.0%} (plan expects {expected:+.0%})"
    )


for title, half in (("tuned on", plans[::2]), ("held out", plans[1::2])):
    for share in arguments.shares:
        print(f"{title}, {len(half)} pairs, share {share:g}: {replay(half, share)}", flush=True)
