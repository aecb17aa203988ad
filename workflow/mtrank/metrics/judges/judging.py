"""A judge's work on a task: a dialogue for each distinct translation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mtrank.llm.dialogue import Dialogue
from mtrank.llm.languages import language_names
from mtrank.llm.replies import Archive, Replies
from mtrank.llm.run import fetch
from mtrank.metrics.base import Measurement
from mtrank.metrics.judges.protocol import Protocol, Verdict
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job

SourceAndTranslation = tuple[str, str]


@dataclass(frozen=True)
class Judging:
    protocol: Protocol
    corpora: Iterable[Corpus]

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[Verdict]]]]:
        for corpus in self.corpora:
            yield corpus.pair, (dialogue for _, dialogue in self._dialogues(corpus))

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
