"""The Python interface. Its imports are late, so that `import mtrank` costs nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from mtrank.model.methods import DEFAULT_METHOD, Method, Unicode
from mtrank.problems import require

if TYPE_CHECKING:
    import pandas as pd

    SegmentTexts = Iterable[str]
    ReferenceTexts = Iterable[str | None]
    References = (
        ReferenceTexts
        | Iterable[ReferenceTexts]
        | Mapping[str, ReferenceTexts]
        | pd.DataFrame
        | None
    )


def autorank(
    scores: pd.DataFrame,
    method: Method = DEFAULT_METHOD,
    *,
    lower_is_better: Collection[str] = (),
    scale_to: int | None = None,
    weights: Mapping[str, float] | None = None,
) -> pd.DataFrame:
    """Rank one pair's systems.

    `scores` has a row per system and a column per metric; the systems' names are its index or a
    `system` column. Metrics that mtrank knows or scored have their own direction, and MetricX may
    be raw or negated. Elsewhere higher is better, unless `lower_is_better` names it. Ranks run
    from 1 to `scale_to`, by default the number of systems. `weights` maps columns to their
    weights, which are 1 by default.

    Returns the frame with an `autorank` column, best first.
    """
    from mtrank.api.frames import merits, weights_of
    from mtrank.rank.autorank import autorank as rank

    _require_choice("The method", method, get_args(Method))
    is_count = isinstance(scale_to, Real) and scale_to % 1 == 0 and not scale_to < 1
    require(scale_to is None or is_count, "scale_to must be a whole number, at least 1.")
    ranks = rank(merits(scores, lower_is_better), method, scale_to, weights_of(scores, weights))
    return scores.assign(autorank=ranks).sort_values("autorank", kind="stable")


def score(
    hypotheses: SegmentTexts | Mapping[str, SegmentTexts] | pd.DataFrame,
    references: References = (),
    sources: SegmentTexts | None = None,
    *,
    pair: str,
    metrics: str | Sequence[str] = "chrf++",
    by_segment: bool = False,
    task: str | Path | None = None,
    budget_usd: float | None = None,
    unicode: Unicode | None = None,
) -> pd.DataFrame:
    """Score translations.

    `hypotheses` is one system's segments, or a mapping or frame with those of each system.
    `references` is one reference's segments; a list, mapping or frame of several such; or a list
    with each segment's references. One that is blank or None is absent for that segment.
    A metric may have options, as in "bleu:tokenize=intl,lowercase".
    With `task`, a task folder lends its own metrics, its cache and its budget. A system in another
    Unicode form than the references is converted, unless `unicode` is "keep".

    Returns a column per metric and a row per system or, with `by_segment`, per system and
    segment, which a corpus metric then scores alone.
    `attrs["signatures"]` says how each metric was computed. What was converted, left out
    or looks wrong is issued as Python warnings, and listed in `attrs["warnings"]`.
    """
    import pandas as pd

    from mtrank.api.scoring import noted, score_texts
    from mtrank.api.texts import corpus_of
    from mtrank.scoring import standalone

    _require_choice("by_segment", by_segment, (True, False))
    _require_choice("unicode", unicode, (*get_args(Unicode), None))
    corpus = corpus_of(pair, hypotheses, references, sources)
    results, _, said = score_texts(corpus, metrics, task, budget_usd, unicode)
    signatures = {metric: scores.signature for metric, scores in results.items()}
    if by_segment:
        levels = [list(corpus.translations), range(corpus.segment_count)]
        frame = pd.DataFrame(index=pd.MultiIndex.from_product(levels, names=["system", "segment"]))
        columns = standalone.by_segment(results, list(corpus.translations))
        for metric in results:
            values, signatures[metric] = columns[metric.id]
            frame[metric.id] = values.ravel()
    else:
        frame = pd.DataFrame({metric.id: scores.by_system for metric, scores in results.items()})
        frame.index.name = "system"
    return noted(frame, signatures, said)


def compare(
    hypotheses: Mapping[str, SegmentTexts] | pd.DataFrame,
    references: References = (),
    sources: SegmentTexts | None = None,
    *,
    pair: str,
    metrics: str | Sequence[str] = "chrf++",
    documents: SegmentTexts | None = None,
    task: str | Path | None = None,
    budget_usd: float | None = None,
    unicode: Unicode | None = None,
) -> pd.DataFrame:
    """Rank systems, with intervals and paired tests. The arguments are those of `score`.

    `documents` names each segment's document, so that whole ones are resampled.

    Returns a row per system, best first: `place`, `autorank`, `rank_low`, `rank_high`, and the
    systems that it significantly `beats`. Each metric has its score, its 95% interval in `ID_low`
    and `ID_high`, and in `ID_p` the p of sacreBLEU's paired bootstrap against the first system.
    """
    import pandas as pd

    from mtrank.api.scoring import noted, score_texts
    from mtrank.api.texts import corpus_of
    from mtrank.tools import loose

    _require_choice("unicode", unicode, (*get_args(Unicode), None))
    corpus = corpus_of(pair, hypotheses, references, sources, documents)
    require(len(corpus.translations) > 1, "Give at least two systems to compare.")
    results, config, said = score_texts(corpus, metrics, task, budget_usd, unicode)
    frame = pd.DataFrame.from_dict(loose.compare(corpus, results, config).rows(), orient="index")
    signatures = {metric: scores.signature for metric, scores in results.items()}
    return noted(frame.rename_axis("system"), signatures, said)


def _require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    is_one = getattr(value, "ndim", 0) == 0 and value in choices
    require(is_one, f"{name} is {' or '.join(map(repr, choices))}, not {value!r}.")
