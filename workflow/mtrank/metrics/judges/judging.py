"""A judge's work on a task: a dialogue for each distinct translation."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mtrank.llm.budget import over_budget
from mtrank.llm.dialogue import Dialogue
from mtrank.llm.languages import language_names
from mtrank.llm.replies import Archive, Replies
from mtrank.llm.run import fetch
from mtrank.metrics.base import Measurement, Metric
from mtrank.metrics.judges.protocol import Protocol, Verdict
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job, UncachedWork
from mtrank.problems import Problem

SourceAndTranslation = tuple[str, str]


@dataclass(frozen=True)
class Judging:
    protocol: Protocol
    corpora: Iterable[Corpus]
    metric: Metric

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[Verdict]]]]:
        for corpus in self.corpora:
            yield corpus.pair, (dialogue for _, dialogue in self._dialogues(corpus))

    def is_usable(self, outcome: Verdict) -> bool:
        return not np.isnan(outcome.score)

    def harmless(self) -> Dialogue[Verdict]:
        return self.protocol.judge(("English", "German"), "Good morning.", "Guten Morgen.")

    def too_dear(self, needed: UncachedWork, left_usd: float) -> Problem:
        share = (
            math.floor(900 * self.metric.sample * (left_usd - needed.held_usd) / needed.usd) / 1000
        )
        return over_budget(needed.usd, left_usd, share, [self.metric.id])

    def measure(self, archive: Archive, job: Job, signature: str) -> Iterator[Measurement]:
        """Measure each corpus. All are fetched together, which keeps the server or a batch full."""
        reported = 0

        def advance(dialogues: int) -> None:
            nonlocal reported
            reported += dialogues
            job.advance(dialogues)

        fetch(archive, self, replace(job, advance=advance))
        job.advance(sum(corpus.size for corpus in self.corpora) - reported)
        for corpus in self.corpora:
            yield self._read(corpus, Replies(archive, corpus.pair), signature)

    def _read(self, corpus: Corpus, replies: Replies, signature: str) -> Measurement:
        verdicts = {texts: replies.outcome(dialogue) for texts, dialogue in self._dialogues(corpus)}
        rows = [[verdicts[texts] for texts in row] for row in _by_system(corpus)]
        marks_errors = "errors" in self.protocol.prompt.steps
        return Measurement(
            values=np.array([[verdict.score for verdict in row] for row in rows]),
            signature=signature,
            spans=[[verdict.spans for verdict in row] for row in rows] if marks_errors else None,
            cost_usd=round(sum(verdict.usd for verdict in verdicts.values()), 6),
        )

    def _dialogues(
        self, corpus: Corpus
    ) -> Iterator[tuple[SourceAndTranslation, Dialogue[Verdict]]]:
        languages = language_names(corpus.board)
        for texts in dict.fromkeys(texts for row in _by_system(corpus) for texts in row):
            yield texts, self.protocol.judge(languages, *texts)


def _by_system(corpus: Corpus) -> list[list[SourceAndTranslation]]:
    sources = corpus.sources or []
    return [list(zip(sources, texts, strict=True)) for texts in corpus.translations.values()]
