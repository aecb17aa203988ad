"""The human ranking of one pair, by WMT24's procedure."""

from itertools import combinations

import numpy as np

from mtrank.model.arrays import Floats
from mtrank.model.human import HumanCertainty, HumanRanking, HumanResult
from mtrank.model.judgments import Judgments
from mtrank.problems import Problem, some
from mtrank.rank import significance
from mtrank.rank.human import wilcoxon
from mtrank.rank.human.scores import Edits, HumanScores

SIGNIFICANCE = 0.05


def rank_by_people(judgments: Judgments, given: HumanScores, edits: Edits | None) -> HumanRanking:
    scores, hter = given.scores(), edits.rates() if edits else {}
    places = significance.places(-scores).tolist()
    by_domain = {domain: given.scores(domain).tolist() for domain in given.named_domains}
    judged, certainties = np.zeros((len(scores), 0), bool), None
    if given.by_segment is not None:
        judged = ~np.isnan(given.by_segment)
        certainties = _certainties(given, scores, _p_values(given, given.by_segment))
    results = {
        system: HumanResult(
            score=float(scores[at]),
            place=places[at],
            segments=int(judged[at].sum()),
            certainty=certainties[at] if certainties else None,
            by_domain={d: of[at] for d, of in by_domain.items() if not np.isnan(of[at])},
            hter=hter.get(system),
        )
        for at, system in enumerate(given.systems)
    }
    return HumanRanking(
        protocol=judgments.protocol,
        judgments=judgments.count,
        annotators=judgments.annotators,
        segments=int(judged.any(axis=0).sum()),
        hter_signature=edits.signature if edits else "",
        results=dict(sorted(results.items(), key=lambda item: item[1].place)),
        unscored_hter={system: rate for system, rate in hter.items() if system not in results},
    )


def coverage_problems(pair: str, human: HumanRanking) -> list[Problem]:
    """Warn of systems judged in fewer domains, whose means do not compare with their rivals'."""
    domains = {domain for result in human.results.values() for domain in result.by_domain}
    return [
        Problem(
            "unjudged-domain",
            f"People judged '{system}' in fewer domains than other systems: its human score "
            f"leaves out {some(lacking)}.",
            pair=pair,
            system=system,
            severity="warning",
        )
        for system, result in human.results.items()
        if (lacking := sorted(domains - result.by_domain.keys()))
    ]


def _p_values(given: HumanScores, by_segment: Floats) -> Floats:
    table = np.full((len(by_segment),) * 2, np.nan)
    by_domain = [by_segment[:, within] for within in given.domains.values()]
    for one, other in combinations(range(len(table)), 2):
        differences = [values[one] - values[other] for values in by_domain]
        paired = [values[~np.isnan(values)] for values in differences]
        if any(map(len, paired)):
            table[one, other] = table[other, one] = wilcoxon.p_value(paired)
    return table


def _certainties(given: HumanScores, scores: Floats, p_values: Floats) -> list[HumanCertainty]:
    beats = (p_values < SIGNIFICANCE) & (scores[:, None] > scores)
    ranges = significance.rank_ranges(beats).tolist()
    clusters = significance.clusters(-scores, beats).tolist()
    return [
        HumanCertainty(
            rank_low=ranges[at][0],
            rank_high=ranges[at][1],
            cluster=clusters[at],
            p_values={
                rival: None if np.isnan(p) else p
                for rival, p in zip(given.systems, p_values[at].tolist(), strict=True)
                if rival != own
            },
            beats=[given.systems[rival] for rival in np.flatnonzero(beats[at])],
        )
        for at, own in enumerate(given.systems)
    ]
