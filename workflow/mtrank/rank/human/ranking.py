"""The human ranking of one board."""

from itertools import combinations

import numpy as np

from mtrank.config.human import Human
from mtrank.files import layout
from mtrank.model.arrays import Floats
from mtrank.model.human import HumanCertainty, HumanRanking, HumanResult
from mtrank.model.judgments import Judgments
from mtrank.model.ranking import Standing
from mtrank.problems import Problem, some
from mtrank.rank import significance
from mtrank.rank.human import statistics, wilcoxon
from mtrank.rank.human.documents import DocumentTest
from mtrank.rank.human.scores import Edits, HumanScores

SIGNIFICANCE = 0.05
_REVERSED = -0.7  # Spearman's correlation with AutoRank
_TELLING_SEGMENTS = 10  # of a system, to show which way the scores run
_A_FIELD = 5  # systems, where none is selected and fewer than half are judged


def rank_by_people(
    judgments: Judgments,
    given: HumanScores,
    edits: Edits | None,
    standings: list[Standing],
    settings: Human,
) -> HumanRanking:
    scores, hter = given.scores(), edits.rates() if edits else {}
    demoted = given.is_hardly_judged * (np.ptp(scores) + 1)
    places = significance.places(demoted - scores.round(9)).tolist()
    by_domain = {domain: given.scores(domain).tolist() for domain in given.named_domains}
    judged, certainties = np.zeros((len(scores), 0), bool), None
    intervals: list[tuple[float, float] | None] = [None] * len(scores)
    if given.by_segment is not None:
        judged, values = given.coverage.judged, given.contributions
        test = DocumentTest(values, given.ratings, given.documents, given.coverage)
        p_values = _wilcoxon(given, scores) if given.test == "wmt24" else test.p_values(scores)
        certainties = _certainties(given, scores, p_values)
        # No mean lies beyond the worst and the best score that anyone gave.
        ends = scores[:, None] + np.outer(test.margins(), [-1, 1])
        ends = ends.clip(min(np.nanmin(values), scores.min()), max(np.nanmax(values), scores.max()))
        intervals = [None if np.isnan(low) else (low, high) for low, high in ends.tolist()]
    results = {
        system: HumanResult(
            score=float(scores[at]),
            place=places[at],
            segments=int(judged[at].sum()),
            certainty=certainties[at] if certainties else None,
            by_domain={d: of[at] for d, of in by_domain.items() if not np.isnan(of[at])},
            hter=hter.get(system),
            interval=intervals[at],
            is_well_judged=bool(given.is_well_judged[at]),
            is_hardly_judged=bool(demoted[at]),
        )
        for at, system in enumerate(given.systems)
    }
    is_linked = not given.groups[~given.is_hardly_judged].any()
    return HumanRanking(
        protocol=judgments.protocol,
        judgments=judgments.count,
        annotators=judgments.annotators,
        segments=int(judged.any(axis=0).sum()),
        hter_signature=edits.signature if edits else "",
        results=dict(sorted(results.items(), key=lambda item: item[1].place)),
        unscored_hter={system: rate for system, rate in hter.items() if system not in results},
        test=given.test,
        is_standardized=bool(settings.standardize) and given.ratings is not None,
        is_negated=judgments.is_negated,
        is_substantial=is_linked and _is_substantial(results, standings),
        documents=len(set(given.documents[judged.any(axis=0)])) if given.has_documents else None,
        is_linked=is_linked,
    )


def _is_substantial(results: dict[str, HumanResult], standings: list[Standing]) -> bool:
    """Tell whether the selected systems, or else a fair field, are all well judged."""
    judged = [row.system for row in standings if row.system in results]
    selected = [row.system for row in standings if row.humeval]
    if not selected and len(judged) < max(2, min(len(standings) / 2, _A_FIELD)):
        return False
    return all(name in results and results[name].is_well_judged for name in selected or judged)


def human_problems(
    pair: str, human: HumanRanking, standings: list[Standing], settings: Human
) -> list[Problem]:
    """Warn of systems judged in fewer domains, and refuse an order that looks upside down."""
    domains = {domain for result in human.results.values() for domain in result.by_domain}
    effect = "leaves out" if human.test == "wmt24" else "has no judgments of its own for"
    problems = [
        Problem(
            "unjudged-domain",
            f"People judged '{system}' in fewer domains than other systems: its human score "
            f"{effect} {some(lacking)}.",
            pair=pair,
            system=system,
            severity="warning",
        )
        for system, result in human.results.items()
        if (lacking := sorted(domains - result.by_domain.keys()))
    ]
    both = [
        (-row.autorank, result.score)
        for row in standings
        if (result := human.results.get(row.system))
        if result.is_well_judged or result.segments >= _TELLING_SEGMENTS
    ]
    if human.protocol == "scores" and settings.higher_is_better is None and len(both) > 2:
        weights = np.ones((1, len(both)))
        x, y = (statistics.midranks(own[None], weights) for own in np.array(both).T)
        if statistics.pearson(x, y, weights)[0] <= _REVERSED:
            cause = "People's order is nearly the reverse of AutoRank's. Are lower scores better?"
            cure = "Say so, or not: 'human: {higher_is_better: …}', with false or true."
            problems.append(Problem("direction", cause, cure, layout.CONFIG, pair=pair))
    return problems


def _wilcoxon(given: HumanScores, scores: Floats) -> Floats:
    table = np.full((len(scores),) * 2, np.nan)
    by_domain = [np.asarray(given.by_segment)[:, within] for within in given.domains.values()]
    for one, other in combinations(range(len(table)), 2):
        differences = [values[one] - values[other] for values in by_domain]
        paired = [values[~np.isnan(values)] for values in differences]
        if any(map(len, paired)):
            # On other segments than they share, the means can show the opposite of what is tested.
            lead = sum(values.mean() for values in paired if len(values))
            is_opposed = given.edits is None and lead * (scores[one] - scores[other]) < 0
            table[one, other] = table[other, one] = 1 if is_opposed else wilcoxon.p_value(paired)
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
