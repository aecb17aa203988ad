"""WMT25's rules for which metrics rank a board."""

from collections.abc import Collection

from mtrank.config.collect import CollectSettings
from mtrank.files import layout
from mtrank.metrics.base import Family, Metric, References
from mtrank.metrics.lexical.chrf import Chrf
from mtrank.model.board import Board
from mtrank.model.plan import MetricChoice
from mtrank.problems import MtrankError, Problem

_UNTRUSTED = {
    False: "Trained metrics were neither trained nor tested on such a language.",
    True: "Judges are left out because an LLM's command of such a language is weak or unknown.",
}
_BY_CHARACTERS = "chrF matches characters, so varied spellings and word forms still get credit."


def choose_metrics(
    config: CollectSettings,
    board: Board,
    has_references: bool | None,
    imported: Collection[str],
    ranked_references: Collection[str] = (),
) -> MetricChoice:
    """Choose a board's metrics. `has_references` is None where data/ has only scores."""
    pair, metrics = board.pair, config.own_metrics()
    ranked = [metrics[name] for name in config.metrics]
    extra = [metrics[name] for name in config.extra_metrics if name not in config.metrics]

    def lacks_references(metric: Metric) -> bool:
        # Imported scores had their references, but must not judge those very references.
        stands_in = metric.id in imported and not ranked_references
        return (
            metric.references is References.REQUIRED and has_references is False and not stands_in
        )

    notice, why, optional = "", "", []
    if reason := _low_resource_reason(config, board, ranked):
        fallback = metrics[config.fallback_metric()]
        if lacks_references(fallback):
            cause = (
                f"{reason}, so it is ranked by {fallback.label} alone, but it has no references."
            )
            cure = f"Add a reference, or set 'pairs: {{{pair}: {{low_resource: false}}}}'."
            raise MtrankError(Problem("no-references", cause, cure, layout.CONFIG))
        rule = f"{reason}, so it is ranked by {fallback.label} alone."
        if ranked != [fallback]:
            undo = f"set 'pairs: {{{pair}: {{low_resource: false}}}}'"
            notice = f"{rule} To rank it by {_labels(ranked)}, {undo}."
        dropped = [metric for metric in ranked if metric.is_learned]
        why = " ".join(dict.fromkeys(_UNTRUSTED[m.family is Family.JUDGE] for m in dropped))
        by_words = [m for m in ranked if not m.is_learned and not isinstance(m, Chrf)]
        if by_words and isinstance(fallback, Chrf):
            why = f"{why} {_BY_CHARACTERS}".strip()
        certain = [metric for metric in extra if not metric.is_learned]
        at_hand = [m for m in ranked + extra if m.id in imported or not m.is_learned]
        optional = [
            m.id for m in at_hand if m not in [fallback, *certain] and config.low_resource_extras
        ]
        extra = [m for m in ranked + extra if m.id in optional or fallback != m in certain]
        ranked = [fallback]
    elif has_references is False:
        usable = [metric for metric in ranked if not lacks_references(metric)]
        if not usable:
            cause = f"The pair has no references, which {_labels(ranked)} cannot do without."
            cure = f"Add data/references/{pair}.refA.txt, or rank with a reference-free metric."
            if config.of_pair(pair).references is False:
                cure = f"Remove 'pairs.{pair}.references', or rank with a reference-free metric."
            elif ranked_references:
                cure = "Rank with a reference-free metric, or take one out of 'rank_references'."
            raise MtrankError(Problem("no-references", cause, cure, layout.CONFIG))
        kept = [metric for metric in usable if not metric.repeats_hybrids] or usable
        rule = _reference_free_rule(ranked, kept)
        why = _why_left_out([metric for metric in ranked if metric not in kept])
        ranked = kept
    else:
        rule = f"Ranked by {_labels(ranked)}."
    weights = [f"{config.weights.get(metric.id, 1):g}" for metric in ranked]
    if len(set(weights)) > 1:
        rule += f" Their weights are {', '.join(weights[:-1])} and {weights[-1]}."
    elif len(ranked) > 1 and has_references is not False:
        rule = f"{rule[:-1]}, with equal weights."
    if ranked_references:
        rule += " Human translations that are ranked serve no metric as references."
    return MetricChoice(
        ranked=[metric.id for metric in ranked],
        extra=[metric.id for metric in extra if not lacks_references(metric)],
        rule=rule,
        optional=optional,
        notice=notice,
        reason=why,
    )


def role_of(metric: Metric, config: CollectSettings) -> dict[str, object]:
    """List all that the other metrics have to do with whether `choose_metrics` shows this one."""
    return {
        "ranks": metric.id in config.metrics,
        "is extra": metric.id in config.extra_metrics,
        "is the fallback": metric.id == config.fallback_metric(),
        "is shown beside the fallback": config.low_resource_extras,
        "a learned metric ranks": any(config.metric(name).is_learned for name in config.metrics),
        "rivals": metric.repeats_hybrids and {n: config.define.get(n) for n in config.metrics},
    }


def _low_resource_reason(config: CollectSettings, board: Board, ranked: list[Metric]) -> str | None:
    declared = config.of_pair(board.pair).low_resource
    if declared is not None:
        return "The organizers treat this pair as low-resource" if declared else None
    uncovered = [
        config.name_of(language) for language in board.languages if not language.is_covered
    ]
    if uncovered and any(metric.is_learned for metric in ranked):
        names = " or ".join(uncovered)
        return f"This pair is low-resource (the trained metrics' encoders do not cover {names})"
    return None


def _reference_free_rule(configured: list[Metric], kept: list[Metric]) -> str:
    rule = f"This pair has no references. It is ranked by {_labels(kept)}."
    if hybrids := [metric for metric in kept if metric.references is References.OPTIONAL]:
        rule += f" {_labels(hybrids)} {'run' if len(hybrids) > 1 else 'runs'} reference-free."
    if dropped := [metric for metric in configured if metric not in kept]:
        rule += f" {_labels(dropped)} {'are' if len(dropped) > 1 else 'is'} left out."
    return rule


def _why_left_out(dropped: list[Metric]) -> str:
    needy = [metric for metric in dropped if metric.references is References.REQUIRED]
    why = [f"{_labels(needy)} cannot do without references."] if needy else []
    if repeats := [metric for metric in dropped if metric not in needy]:
        why.append(
            f"Without references, the hybrids measure what {_labels(repeats)} does, which would "
            "count one kind of evidence once more."
        )
    return " ".join(why)


def _labels(metrics: list[Metric]) -> str:
    *others, last = (metric.label for metric in metrics)
    return f"{', '.join(others)} and {last}" if others else last
