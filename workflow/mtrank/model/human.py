"""What the site shows of the human evaluation."""

from dataclasses import dataclass
from typing import Literal

from mtrank.model.judgments import Protocol
from mtrank.model.methods import HumanTest

AUTORANK = "autorank"  # no metric can have this id
ALL_DOMAINS = ""

Statistic = Literal["accuracy", "soft_accuracy", "spearman", "pearson", "kendall"]


@dataclass(frozen=True)
class HumanCertainty:
    rank_low: int
    rank_high: int
    cluster: int
    p_values: dict[str, float | None]  # by rival; None if no segment was judged for both
    beats: list[str]


@dataclass(frozen=True)
class HumanResult:
    score: float  # higher is better
    place: int
    segments: int  # 0 for a score that was given by system
    certainty: HumanCertainty | None  # None for such a score
    by_domain: dict[str, float]
    hter: float | None
    interval: tuple[float, float] | None = None
    is_well_judged: bool = True  # on enough documents for a comparison to mean something
    is_hardly_judged: bool = False  # so that it is placed after the others, whatever its score


@dataclass(frozen=True)
class HumanRanking:
    protocol: Protocol
    judgments: int
    annotators: int
    segments: int
    hter_signature: str
    results: dict[str, HumanResult]  # best first; a reference that people judged is among them
    unscored_hter: dict[str, float]  # of systems that were post-edited, while others were scored
    test: HumanTest = "documents"
    is_standardized: bool = False
    is_negated: bool = False  # people gave scores in which lower is better
    is_substantial: bool = True  # enough is judged for it to lead the pair's page
    documents: int | None = None  # the judged ones; None where there are none, and segments count
    is_linked: bool = True  # shared segments link all the systems, so that they have one order


@dataclass(frozen=True)
class AgreementValue:
    value: float
    interval: tuple[float, float] | None  # None where resampling moves nothing
    is_behind: bool  # significantly below the best metric on the same pairs
    is_best: bool = False


@dataclass(frozen=True)
class MetricAgreement:
    pairs: list[str]
    estimates: dict[Statistic, AgreementValue]


# By domain or ALL_DOMAINS, then by metric or AUTORANK.
AgreementTables = dict[str, dict[str, MetricAgreement]]


@dataclass(frozen=True)
class Agreement:
    overall: AgreementTables  # means over the pairs
    by_pair: dict[str, AgreementTables]
