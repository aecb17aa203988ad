"""The Python interface. Its imports are late, so that `import mtrank` costs nothing."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from mtrank.model.methods import DEFAULT_METHOD, Method, Unicode
from mtrank.problems import Problem, require

if TYPE_CHECKING:
    import pandas as pd

    SegmentTexts = Iterable[str]
    ReferenceTexts = Iterable[str | None]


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
    `system` column. Metrics that mtrank knows have their own direction, and MetricX may be raw or
    negated. In any other column higher is better, unless `lower_is_better` names it. Ranks run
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
    references: ReferenceTexts
    | Iterable[ReferenceTexts]
    | Mapping[str, ReferenceTexts]
    | pd.DataFrame
    | None = (),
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
    With `task`, a task folder lends its own metrics, its cache and its budget. A system in another
    Unicode form than the references is converted, unless `unicode` is "keep".

    Returns a column per metric and a row per system or, with `by_segment`, per system and
    segment. `attrs["signatures"]` says how each metric was computed. What was converted, left out
    or looks wrong is issued as Python warnings, and listed in `attrs["warnings"]`.
    """
    import pandas as pd

    from mtrank.api.texts import corpus_of
    from mtrank.collect.loose import review
    from mtrank.scoring.standalone import score_corpus
    from mtrank.tools.tasks import settings_of

    names = list(metrics) if pd.api.types.is_list_like(metrics) else [metrics]
    is_named = names and all(isinstance(name, str) for name in names)
    require(is_named, f"metrics is an id such as 'chrf++', or a list of ids, not {metrics!r}.")
    require(isinstance(task, str | os.PathLike | None), f"task is a folder's path, not {task!r}.")
    is_sum = budget_usd is None or (isinstance(budget_usd, Real) and budget_usd >= 0)
    require(is_sum, f"budget_usd is a number of dollars, not {budget_usd!r}.")
    _require_choice("by_segment", by_segment, (True, False))
    _require_choice("unicode", unicode, (*get_args(Unicode), None))
    corpus = corpus_of(pair, hypotheses, references, sources)
    said: list[str] = []

    def warn(problems: list[Problem]) -> None:
        said.extend(problem.message for problem in problems)

    with settings_of(None if task is None else Path(task)) as config:
        corpus, found = review(corpus, unicode or (config.unicode if config else "match"))
        warn(found)
        results = score_corpus(list(map(str, names)), corpus, config, budget_usd, warn)
    if by_segment:
        levels = [list(corpus.translations), range(corpus.segment_count)]
        frame = pd.DataFrame(index=pd.MultiIndex.from_product(levels, names=["system", "segment"]))
        for metric, scores in results.items():
            require(not metric.is_corpus_level, f"{metric.id} has no segment scores.")
            assert scores.by_segment is not None
            frame[metric.id] = scores.by_segment.ravel()
    else:
        frame = pd.DataFrame({metric.id: scores.by_system for metric, scores in results.items()})
        frame.index.name = "system"
    frame.attrs["signatures"] = {metric.id: scores.signature for metric, scores in results.items()}
    frame.attrs["warnings"] = said
    for message in said:
        warnings.warn(message, stacklevel=2)
    return frame


def _require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    is_one = getattr(value, "ndim", 0) == 0 and value in choices
    require(is_one, f"{name} is {' or '.join(map(repr, choices))}, not {value!r}.")
