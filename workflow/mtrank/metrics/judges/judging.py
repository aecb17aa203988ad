"""A judge's work on a task: a dialogue for each distinct translation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mtrank.llm.dialogue import Dialogue
from mtrank.llm.languages import language_names
from mtrank.llm.prompts import load_prompt
from mtrank.llm.replies import Archive, Replies
from mtrank.llm.run import fetch
from mtrank.metrics.base import Job, Measurement
from mtrank.metrics.judges.gemba import Judge
from mtrank.metrics.judges.protocol import Verdict, judge_translation
from mtrank.model.corpus import Corpus

Texts = tuple[str, str]  # source and translation


class Judging:
    def __init__(self, judge: Judge, corpora: Iterable[Corpus]) -> None:
        self.judge, self.corpora = judge, corpora
        self.prompt = load_prompt(judge.prompt, judge.protocol, judge.steps)

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[Verdict]]]]:
        for corpus in self.corpora:
            yield corpus.pair, (dialogue for _, dialogue in self._dialogues(corpus))

    def measure(self, job: Job) -> Iterator[Measurement]:
        """All pairs are fetched together, which keeps the server, or a batch, full."""
        reported = 0

        def advance(dialogues: int) -> None:
            nonlocal reported
            reported += dialogues
            job.advance(dialogues)

        archive = Archive(job.cache, self.judge)
        fetch(archive, self, replace(job, advance=advance))
        job.advance(sum(corpus.size for corpus in self.corpora) - reported)
        for corpus in self.corpora:
            yield self._read(corpus, Replies(archive, corpus.pair))

    def _read(self, corpus: Corpus, replies: Replies) -> Measurement:
        verdicts = {texts: replies.outcome(dialogue) for texts, dialogue in self._dialogues(corpus)}
        rows = [[verdicts[texts] for texts in row] for row in _by_system(corpus)]
        marks_errors = "errors" in self.judge.steps
        return Measurement(
            values=np.array([[verdict.score for verdict in row] for row in rows]),
            signature=self.judge.signature(),
            spans=[[verdict.spans for verdict in row] for row in rows] if marks_errors else None,
            cost_usd=round(sum(verdict.usd for verdict in verdicts.values()), 6),
        )

    def _dialogues(self, corpus: Corpus) -> Iterator[tuple[Texts, Dialogue[Verdict]]]:
        languages = language_names(corpus.pair)
        for texts in dict.fromkeys(texts for row in _by_system(corpus) for texts in row):
            yield texts, judge_translation(self.judge, self.prompt, languages, *texts)


def _by_system(corpus: Corpus) -> list[list[Texts]]:
    sources = corpus.sources or []
    return [list(zip(sources, texts, strict=True)) for texts in corpus.translations.values()]
