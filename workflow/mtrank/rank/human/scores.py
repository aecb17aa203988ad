"""People's scores in one pair, as arrays that can be cut by domain and resampled."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mtrank.config.human import Human
from mtrank.metrics.base import Metric
from mtrank.metrics.lexical.ter import Ter
from mtrank.metrics.summary import system_scores
from mtrank.model.arrays import Flags, Floats, Ints
from mtrank.model.corpus import Corpus
from mtrank.model.judgments import Judgments
from mtrank.model.methods import HumanTest
from mtrank.model.plan import BoardPlan
from mtrank.model.work import Job
from mtrank.rank.human.coverage import Coverage
from mtrank.rank.resample import Draws, sampling_units

MEAN = Metric(id="mean", label="Mean")
HTER = Ter(id="hter", label="HTER")
_FEWEST_DOCUMENTS = 6  # with five, even a win in each has a p above 0.05
_FEWEST_SEGMENTS = 30  # where there are no documents


@dataclass(frozen=True)
class Edits:
    systems: list[str]
    statistics: Floats  # by system and segment: the edits, and the post-edit's length
    is_edited: Flags
    signature: str

    @classmethod
    def measure(cls, judgments: Judgments, plan: BoardPlan) -> "Edits | None":
        """Count the edits of all post-edits. Several of one translation are averaged."""
        if not (edits := judgments.post_edits):
            return None
        edited, translations = [e.edited for e in edits], [e.translation for e in edits]
        measured = HTER.measure(
            Corpus.loose(plan.board.pair, None, {"": edited}, {"": translations}), Job()
        )
        systems = sorted({edit.system for edit in edits})
        cells = ([systems.index(e.system) for e in edits], [e.segment for e in edits])
        sums = np.zeros((len(systems), len(plan.segments), 2))
        counts = np.zeros(sums.shape[:2])
        np.add.at(sums, cells, measured.values[0])
        np.add.at(counts, cells, 1)
        return cls(systems, sums / np.maximum(counts, 1)[..., None], counts > 0, measured.signature)

    def rates(self) -> dict[str, float]:
        rates = HTER.from_totals(self.statistics.sum(axis=1))
        return dict(zip(self.systems, rates.tolist(), strict=True))


@dataclass(frozen=True)
class HumanScores:
    """People's scores, with systems along the first axis. Higher is better."""

    systems: list[str]
    domains: dict[str, Flags]  # the segments of each domain that has a judgment
    by_segment: Floats | None = None  # NaN where there is no judgment
    by_system: Floats | None = None  # instead, if the scores were given so
    edits: Floats | None = None  # HTER's statistics, if they are all that there is
    ratings: Floats | None = None  # as in Judgments
    documents: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # each segment's number
    test: HumanTest = "documents"

    @classmethod
    def of(
        cls, judgments: Judgments, edits: Edits | None, plan: BoardPlan, settings: Human
    ) -> "HumanScores":
        systems, values, ratings = judgments.systems, judgments.by_segment, judgments.ratings
        statistics, test = None, settings.test or "documents"
        if values is None and edits and not systems:
            systems, statistics = edits.systems, edits.statistics
            values = np.where(edits.is_edited, -HTER.from_totals(statistics), np.nan)
        if values is None:
            return cls(systems, {}, by_system=np.array(judgments.by_system), test=test)
        if settings.standardize and ratings is not None:
            ratings, values = _standardized(ratings, values.shape)
        labels, documents = np.array(plan.segments.domains), np.zeros(len(plan.segments), np.int64)
        segments = replace(plan.segments, documents=judgments.documents or plan.segments.documents)
        for number, positions in enumerate(sampling_units(segments)):
            documents[positions] = number
        judged = sorted(set(labels[~np.isnan(values).all(axis=0)].tolist()))
        domains = {name: labels == name for name in judged}
        return cls(systems, domains, values, None, statistics, ratings, documents, test)

    @cached_property
    def coverage(self) -> Coverage:
        judged = ~np.isnan(np.asarray(self.by_segment))
        # HTER is a rate over all segments, and no mean of domains.
        domains = [judged.any(axis=0)] if self.edits is not None else list(self.domains.values())
        return Coverage.of(judged, domains)

    @cached_property
    def contributions(self) -> Floats:
        """What each judged segment adds to its system's score, as a term of a mean."""
        if self.edits is None:
            return np.asarray(self.by_segment)
        judged, (edits, lengths) = self.coverage.judged, np.moveaxis(self.edits, -1, 0)
        rates = HTER.from_totals(self.edits.sum(axis=1))[:, None]
        usual = np.maximum(lengths.sum(axis=1) / judged.sum(axis=1), 1)[:, None]
        return np.where(judged, -rates - (100 * edits - rates * lengths) / usual, np.nan)

    @cached_property
    def is_well_judged(self) -> Flags:
        """Whether each system has all segments, or enough documents to win a comparison."""
        if self.by_segment is None:
            return np.ones(len(self.systems), bool)
        judged = self.coverage.judged
        counts = np.array([len(set(self.documents[own])) for own in judged])
        enough = _FEWEST_DOCUMENTS if self.has_documents else _FEWEST_SEGMENTS
        return np.asarray(judged.all(axis=1) | (counts >= enough))

    @cached_property
    def is_hardly_judged(self) -> Flags:
        """Whether each system has so little, beside the others, that it must not lead them."""
        if self.by_segment is None or self.test == "wmt24":
            return np.zeros(len(self.systems), bool)
        counts = self.coverage.judged.sum(axis=1)
        return np.asarray(~self.is_well_judged & (5 * counts < counts.max()))

    @property
    def has_documents(self) -> bool:
        return len(set(self.documents)) < len(self.documents)

    @cached_property
    def groups(self) -> Ints:
        """Number the groups of systems that shared segments link, the largest as 0."""
        if self.by_segment is None:
            return np.zeros(len(self.systems), np.int64)
        found = np.unique(self.coverage.covered, axis=0, return_inverse=True)[1].ravel()
        return np.asarray(np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found])

    @cached_property
    def _comparable(self) -> Floats:
        """The scores whose means compare. WMT24's procedure takes them as they are."""
        values = self.contributions
        return values if self.test == "wmt24" else self.coverage.completed(values)

    @property
    def named_domains(self) -> list[str]:
        """The domains that get results of their own, which a lone one does not."""
        return [domain for domain in self.domains if domain and len(self.domains) > 1]

    def scores(self, domain: str | None = None, draws: Draws | None = None) -> Floats:
        """Give system scores, NaN where the domain has no judgment; with `draws`, by resample."""
        if self.by_segment is None:
            return np.asarray(self.by_system)
        if domain is None and self.edits is None:
            means = [scores_within(MEAN, self._comparable, d, draws) for d in self.domains.values()]
            return np.asarray(np.nanmean(means, axis=0))
        within = np.ones(self.by_segment.shape[1], bool) if domain is None else self.domains[domain]
        if self.edits is None or domain is None:
            found = scores_within(MEAN, self._comparable, within, draws)
        else:
            found = -scores_within(HTER, self.edits, within, draws)
        return np.where((within & self.coverage.judged).any(axis=1), found, np.nan)


def _standardized(ratings: Floats, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """Turn each annotator's scores into z-scores. Give the ratings, and their means by cell."""
    system, segment, annotator = ratings[:, :3].astype(np.int64).T
    _, annotator, counts = np.unique(annotator, return_inverse=True, return_counts=True)
    centred = ratings[:, 3] - (np.bincount(annotator, ratings[:, 3]) / counts)[annotator]
    spreads = np.sqrt(np.bincount(annotator, centred**2) / np.maximum(counts - 1, 1))
    z = centred / np.where(spreads > 1e-9, spreads, np.inf)[annotator]
    sums, times = np.zeros((2, *shape))
    np.add.at(sums, (system, segment), z)
    np.add.at(times, (system, segment), 1)
    return np.column_stack([ratings[:, :3], z]), sums / np.where(times, times, np.nan)


def scores_within(
    metric: Metric, by_segment: Floats, within: Flags, draws: Draws | None = None
) -> Floats:
    """Compute system scores from some of the segments: observed, or by resample."""
    if metric.is_corpus_level:
        values = by_segment * within[..., None]
    else:
        values = np.where(within, by_segment, np.nan)
    observed = system_scores(metric, values)
    return draws.system_scores(metric, values, observed) if draws else observed
