"""The Python interface. Its imports are late, so that `import mtrank` costs nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from mtrank.model.methods import DEFAULT_METHOD, Method
from mtrank.problems import MtrankError, Problem

if TYPE_CHECKING:
    import pandas as pd

    SegmentTexts = Iterable[str]


def autorank(
    scores: pd.DataFrame,
    method: Method = DEFAULT_METHOD,
    *,
    lower_is_better: Collection[str] = (),
    scale_to: int | None = None,
) -> pd.DataFrame:
    """Rank one pair's systems.

    `scores` has a row per system and a column per metric; the systems' names are its index or a
    `system` column. Metrics that mtrank knows have their own direction. In any other column
    higher is better, unless `lower_is_better` names it. Ranks run from 1 to `scale_to`, by default
    the number of systems.

    Returns the frame with an `autorank` column, best first.
    """
    import numpy as np
    import pandas as pd

    from mtrank.metrics.catalog import built_in, by_written_name, look_up
    from mtrank.rank.autorank import autorank as rank

    _require(isinstance(scores, pd.DataFrame), "The scores must be a pandas DataFrame.")
    lower = [lower_is_better] if isinstance(lower_is_better, str) else list(lower_is_better)
    table = scores.drop(columns=["system", "autorank"], errors="ignore")
    methods = " or ".join(map(repr, get_args(Method)))
    _require(method in get_args(Method), f"The method is {methods}, not {method!r}.")
    _require(not table.empty, "The frame needs at least one system and one metric.")
    _require(scale_to is None or scale_to >= 1, "scale_to must be at least 1.")
    for listed in lower:
        _require(listed in table, f"lower_is_better names {listed!r}, which is not a column.")
    known = by_written_name(built_in())
    signs = []
    for name, column in table.items():
        _require(column.dtype.kind in "fiu", f"The column {name!r} does not hold numbers.")
        finite = np.isfinite(column.to_numpy(float, na_value=np.nan))
        _require(finite.all(), f"The column {name!r} lacks a score for some system.")
        metric = known.get(str(name).casefold()) or look_up(str(name))
        signs.append(-1 if name in lower or (metric and not metric.higher_is_better) else 1)
    ranks = rank(table.to_numpy(float) * signs, method, scale_to)
    return scores.assign(autorank=ranks).sort_values("autorank", kind="stable")


def score(
    hypotheses: SegmentTexts | Mapping[str, SegmentTexts] | pd.DataFrame,
    references: SegmentTexts
    | Iterable[SegmentTexts]
    | Mapping[str, SegmentTexts]
    | pd.DataFrame = (),
    sources: SegmentTexts | None = None,
    *,
    pair: str,
    metrics: str | Sequence[str] = "chrf++",
    by_segment: bool = False,
    task: str | Path | None = None,
    budget_usd: float | None = None,
) -> pd.DataFrame:
    """Score translations.

    `hypotheses` is one system's segments, or a mapping or frame with those of each system.
    `references` is one reference's segments, or a list, mapping or frame of several such.
    With `task`, a task folder lends its own metrics, its cache and its budget.

    Returns a column per metric and a row per system or, with `by_segment`, per system and
    segment. `attrs["signatures"]` says how each metric was computed.
    """
    import pandas as pd

    from mtrank.model.corpus import Corpus
    from mtrank.scoring.standalone import score_corpus
    from mtrank.tools.tasks import settings_of

    _require(isinstance(pair, str), f"The pair is a string such as 'en-de', not {pair!r}.")
    corpus = Corpus.loose(
        pair,
        sources=None if sources is None else _segments(sources, "sources"),
        references=_columns(references, "references"),
        translations=_columns(hypotheses, "hypotheses"),
    )
    _require(bool(corpus.translations) and corpus.segment_count > 0, "There is nothing to score.")
    named = [*corpus.translations.items(), *corpus.references.items(), ("sources", corpus.sources)]
    for name, texts in named:
        counts = f"{name!r} has {len(texts or ())} segments, but {named[0][0]!r} has "
        _require(
            texts is None or len(texts) == corpus.segment_count, f"{counts}{corpus.segment_count}."
        )

    names = [metrics] if isinstance(metrics, str) else metrics
    with settings_of(None if task is None else Path(task)) as config:
        results = score_corpus(names, corpus, config, budget_usd)
    if by_segment:
        levels = [list(corpus.translations), range(corpus.segment_count)]
        frame = pd.DataFrame(index=pd.MultiIndex.from_product(levels, names=["system", "segment"]))
        for metric, scores in results.items():
            _require(not metric.is_corpus_level, f"{metric.id} has no segment scores.")
            assert scores.by_segment is not None
            frame[metric.id] = scores.by_segment.ravel()
    else:
        frame = pd.DataFrame({metric.id: scores.by_system for metric, scores in results.items()})
        frame.index.name = "system"
    frame.attrs["signatures"] = {metric.id: scores.signature for metric, scores in results.items()}
    return frame


def _columns(given: Iterable[object], role: str) -> dict[str, list[str]]:
    import pandas as pd

    if isinstance(given, Mapping | pd.DataFrame):
        return {str(name): _segments(texts, str(name)) for name, texts in given.items()}
    _require(not isinstance(given, str), f"{role!r} must be a list of segments, not one string.")
    items = list(given)
    if all(pd.api.types.is_list_like(item) for item in items):
        return _columns({f"{role}[{index}]": item for index, item in enumerate(items)}, role)
    return _columns({role: items}, role)


def _segments(texts: Iterable[object], name: str) -> list[str]:
    from mtrank.files.limits import SEGMENT_CHARACTERS

    _require(not isinstance(texts, str), f"{name!r} must be a list of segments, not one string.")
    segments = []
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            cause = f"Segment {index} of {name!r} is {text!r}, not a string."
            raise MtrankError(Problem("usage", cause, 'Write an empty translation as "".'))
        _require(len(text) <= SEGMENT_CHARACTERS, f"Segment {index} of {name!r} is too long.")
        segments.append(text)
    return segments


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise MtrankError(Problem("usage", cause))
