"""People's scores in one pair, as arrays that can be cut by domain and resampled."""

from dataclasses import dataclass

import numpy as np

from mtrank.metrics.base import Metric
from mtrank.metrics.lexical.ter import Ter
from mtrank.metrics.summary import system_scores
from mtrank.model.arrays import Flags, Floats
from mtrank.model.corpus import Corpus
from mtrank.model.judgments import Judgments
from mtrank.model.plan import BoardPlan
from mtrank.model.work import Job
from mtrank.rank.resample import Draws

MEAN = Metric(id="mean", label="Mean")
HTER = Ter(id="hter", label="HTER")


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

    @classmethod
    def of(cls, judgments: Judgments, edits: Edits | None, plan: BoardPlan) -> "HumanScores":
        systems, values, statistics = judgments.systems, judgments.by_segment, None
        if values is None and edits and not systems:
            systems, statistics = edits.systems, edits.statistics
            values = np.where(edits.is_edited, -HTER.from_totals(statistics), np.nan)
        if values is None:
            return cls(systems, {}, by_system=np.array(judgments.by_system))
        labels = np.array(plan.segments.domains)
        judged = sorted(set(labels[~np.isnan(values).all(axis=0)].tolist()))
        return cls(systems, {name: labels == name for name in judged}, values, edits=statistics)

    @property
    def named_domains(self) -> list[str]:
        """The domains that get results of their own, which a lone one does not."""
        return [domain for domain in self.domains if domain and len(self.domains) > 1]

    def scores(self, domain: str | None = None, draws: Draws | None = None) -> Floats:
        """Give system scores, NaN where the domain has no judgment; with `draws`, by resample."""
        if self.by_segment is None:
            return np.asarray(self.by_system)
        if domain is None and self.edits is None:
            return np.asarray(np.nanmean([self.scores(d, draws) for d in self.domains], axis=0))
        within = np.ones(self.by_segment.shape[1], bool) if domain is None else self.domains[domain]
        if self.edits is None:
            return scores_within(MEAN, self.by_segment, within, draws)
        is_edited = (within & ~np.isnan(self.by_segment)).any(axis=1)
        return np.where(is_edited, -scores_within(HTER, self.edits, within, draws), np.nan)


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
