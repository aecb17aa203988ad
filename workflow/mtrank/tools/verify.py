"""Computing a sample of scores that a task also has from elsewhere."""

import random
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mtrank.collect.stage import collect
from mtrank.config.task import Config
from mtrank.files import layout
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.scores import Scores
from mtrank.problems import MtrankError, Problem
from mtrank.scoring.standalone import score_corpora


def differences(
    config: Config, name: str, pairs: Collection[str], size: int, test_set: str | None
) -> dict[str, Floats]:
    """Give by pair how far each sampled score is from the imported one."""
    collected = collect(config, layout.DATA)
    corpora = {board: corpus for board, corpus in collected.corpora.items() if corpus.translations}
    samples = [
        _sample(corpora[scores.board], scores, size)
        for scores in collected.imported
        if scores.metric == name and scores.by_segment is not None and scores.board in corpora
        if scores.board.pair in pairs or not pairs
        if test_set in (None, scores.board.test_set)
    ]
    if not samples:
        cause = f"No pair has both translations and imported {name} scores by segment."
        cure = "Import WMT25 from a copy that has its test set."
        raise MtrankError(Problem("nothing-to-verify", cause, cure))
    groups = score_corpora(
        [name], [corpus for corpus, _ in samples], config, is_whole=True
    ).values()
    results = {scores.board: scores for group in groups for scores in group}
    return {
        corpus.board.id: np.abs(np.ravel(np.asarray(results[corpus.board].by_segment)) - expected)
        for corpus, expected in samples
    }


def _sample(corpus: Corpus, scores: Scores, size: int) -> tuple[Corpus, list[float]]:
    """Draw translations from all systems, as the one system of a small corpus."""
    rows = dict(zip(scores.by_system, np.asarray(scores.by_segment), strict=True))
    scored = [
        (system, int(segment))
        for system in corpus.translations
        for segment in np.flatnonzero(~np.isnan(rows[system]))
    ]
    drawn = random.Random(0).sample(scored, min(size, len(scored)))
    texts = [corpus.translations[system][at] for system, at in drawn]
    sample = replace(corpus.select([at for _, at in drawn]), translations={"sample": texts})
    return sample, [rows[system][segment] for system, segment in drawn]
