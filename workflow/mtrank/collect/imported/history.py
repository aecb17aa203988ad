"""Remembering which texts each imported score came with, so that it does not outlive them."""

import hashlib
import json
import shlex
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from mtrank.config.collect import CollectSettings
from mtrank.files import layout
from mtrank.files.cache import digest, texts_digest
from mtrank.files.textfiles import write_whole
from mtrank.metrics.base import References
from mtrank.model.corpus import Corpus
from mtrank.model.scores import Scores
from mtrank.problems import Problem, some

FORMAT = 1

Hashes = dict[str, str]  # of a system's submission, and of its references and sources if they count


class ScoreHistory:
    """Maps a hash of each system's scores to the texts that they are known to fit."""

    def __init__(self) -> None:
        self._fitting: dict[str, list[Hashes]] = {}
        self._is_changed = False
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            self._fitting = dict(json.loads(layout.SCORED_TEXTS.read_bytes())["scores"])

    def add(self, config: CollectSettings, corpus: Corpus, imported: list[Scores]) -> list[Problem]:
        """Note a board's texts, and report the scores that came with other texts before."""
        submitted = cache(lambda system: texts_digest(corpus.translations[system]))
        references = {name: texts_digest(texts) for name, texts in corpus.references.items()}
        sources, stale = texts_digest(corpus.sources or []), defaultdict(list)
        subsets = (config.unscored, config.of_pair(corpus.pair).unscored, config.score_test_suites)
        for scores in imported:
            metric = config.metric(scores.metric)
            used = digest(sorted(references[name] for name in metric.view_of(corpus).references))
            shared = {"references": used} if metric.references is not References.UNUSED else {}
            if metric.needs_sources or metric.references is not References.REQUIRED:
                shared["sources"] = sources
            for system in scores.by_system.keys() & corpus.translations.keys():
                key = digest(
                    corpus.board.id, metric.id, system, _values(scores, system), str(subsets)
                )
                now, earlier = (
                    {"submission": submitted(system)} | shared,
                    self._fitting.get(key, []),
                )
                if now not in earlier:
                    if earlier:
                        changed = tuple(name for name in now if now[name] != earlier[-1].get(name))
                        stale[system, changed or ("references",)].append(metric.id)
                    self._fitting[key], self._is_changed = [*earlier, now], True
        return [_outlived(corpus.pair, *key, ids) for key, ids in sorted(stale.items())]

    def save(self) -> None:
        if self._is_changed:
            content = json.dumps({"format": FORMAT, "scores": self._fitting}, sort_keys=True)
            write_whole(layout.SCORED_TEXTS, content.encode())


def _values(scores: Scores, system: str) -> float | str:
    if scores.by_segment is None:
        return scores.by_system[system]
    return hashlib.sha256(repr(scores.rows([system]).tolist()).encode()).hexdigest()


def _outlived(pair: str, system: str, changed: tuple[str, ...], metrics: list[str]) -> Problem:
    cause = (
        f"The {' and '.join(changed)} of '{system}' changed, but its imported "
        f"{some(metrics)} scores did not."
    )
    command = shlex.join(["mtrank", "confirm", str(Path.cwd())])
    cure = f"Replace them in data/scores/ or, if they are still right, run: {command}"
    return Problem("stale-scores", cause, cure, pair=pair, system=system)
