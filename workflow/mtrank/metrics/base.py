"""The interface of a metric: all that the rest of mtrank knows about one. Plugins import it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from mtrank.model.arrays import Flags, Floats
from mtrank.model.corpus import Corpus
from mtrank.model.spans import Span
from mtrank.model.work import Job, UncachedWork

__all__ = ["Corpus", "Family", "Job", "Measurement", "Metric", "References", "Span", "UncachedWork"]

DEFAULT_MISSING_SHARE = 0.05  # of a system's segments, that a metric may leave without a score


class Family(StrEnum):
    """The kinds of metric, each with its own Snakemake rule."""

    REFERENCE = "reference"
    QE = "qe"
    JUDGE = "judge"


class References(StrEnum):
    REQUIRED = "required"
    OPTIONAL = "optional"  # a hybrid: it runs reference-free where there are none
    UNUSED = "unused"


@dataclass(frozen=True)
class Measurement:
    """One metric's findings in one corpus, by system and segment."""

    # NaN where there is no score. A corpus-level metric has a vector of statistics for each.
    values: Floats
    signature: str
    cut: Flags | None = None  # whether the model saw only a part of the text
    spans: list[list[list[Span]]] | None = None
    cost_usd: float = 0.0  # of the replies that the scores rest on, whenever they were bought
    left_out: Sequence[int] = ()  # mtrank fills it: the segments that the metric was not given
    unsampled: Sequence[int] = ()  # likewise, for being outside its sample


@dataclass(frozen=True, kw_only=True)
class Metric:
    id: str
    label: str
    aliases: tuple[str, ...] = ()  # other names in imported score files
    decimals: int = 3
    use_references: tuple[str, ...] = ()  # by default, all
    sample: float = 1.0  # the share of the segments that is scored
    sample_seed: int = 1
    # Metrics whose offsets are further apart than their shares score different segments. Without
    # one, a metric draws its sample on its own.
    sample_offset: float | None = None

    # A subclass overrides these with constants or, where a task may set them, with fields.
    family = Family.REFERENCE
    references = References.REQUIRED
    higher_is_better = True
    bounds = (-math.inf, math.inf)
    is_corpus_level = False  # its system score is not the mean of segment scores
    is_learned = True  # so it is not trusted on low-resource languages
    repeats_hybrids = False  # it measures what hybrids measure when they have no references
    is_costly = False  # so its work is estimated beforehand
    extra = ""  # the optional install that it needs
    needs_sources = False
    defining_keys = frozenset[str]()  # settings that a built-in id cannot have changed

    @property
    def needs_preflight(self) -> bool:
        return self.is_costly or bool(self.extra)

    def settings(self) -> dict[str, object]:
        """Give what decides a score and is known before the metric runs."""
        raise NotImplementedError

    def signature(self, **found: object) -> str:
        """Give the metric's signature. `found` adds what the pair or the machine decided."""
        settings = self.settings() | found
        return "|".join([self.id, *(f"{key}:{value}" for key, value in settings.items())])

    def measure(self, corpus: Corpus, job: Job) -> Measurement:
        raise NotImplementedError

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        """Measure each corpus. They can be gone through again, and are loaded one at a time."""
        return (self.measure(corpus, job) for corpus in corpora)

    def from_totals(self, totals: Floats) -> Floats:
        """Compute a corpus-level score from statistics that were summed over segments."""
        raise NotImplementedError

    def of_segments(self, statistics: Floats) -> Floats:
        """Let a corpus-level metric score each segment alone."""
        return self.from_totals(statistics)

    def obstacle(self) -> str | None:
        """Say why mtrank can never compute the metric as it is defined, if so."""
        return None

    def obstacle_in(self, corpus: Corpus) -> str | None:
        """Say why the metric cannot score this corpus, if it cannot."""
        if unknown := sorted({*self.use_references} - corpus.references.keys()):
            return f"'use_references' names '{unknown[0]}', which is no reference here"
        corpus = self.view_of(corpus)
        if self.references is References.REQUIRED and not any(corpus.references_at()):
            return self.obstacle() or f"{self.id} needs a reference"
        if self.needs_sources and corpus.sources is None:
            return self.obstacle() or f"{self.id} needs the source"
        return self.obstacle()

    def view_of(self, corpus: Corpus) -> Corpus:
        """Give the corpus with only the references that the metric is to use."""
        used = {n: texts for n, texts in corpus.references.items() if n in self.use_references}
        return replace(corpus, references=used) if self.use_references else corpus

    def leaves_out(self, corpus: Corpus) -> list[int]:
        """List the segments that lack the reference or the source that it needs, or lack both."""
        needed, sources = self.references is References.REQUIRED, corpus.sources
        return [
            at
            for at, names in enumerate(self.view_of(corpus).references_at())
            if (needed and not names)
            or (sources and not sources[at].strip() and (self.needs_sources or not names))
        ]

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> UncachedWork:
        return UncachedWork(sum(corpus.size for corpus in corpora))

    def check_installed(self) -> None:
        """Raise if a package is missing."""

    def check_access(self) -> None:
        """Raise if a key, a login or a licence is missing."""

    def interpreter(self) -> str | None:
        """Give the Python that runs the metric's job, if not the workflow's own."""
        return None

    def environment(self) -> str:
        """Give the name of its file in workflow/envs/."""
        return "mtrank"

    def uses_gpu(self) -> bool:
        return False

    def job_count(self) -> int:
        """Say how many jobs share the work. Above 1, they fill the cache for a last one to read."""
        return 1
