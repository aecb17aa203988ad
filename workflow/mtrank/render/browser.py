"""The segment browser's data: one script for a pair's test set, and one for each system.

They are scripts because a page that was opened from file:// may not fetch JSON.
"""

from pathlib import Path

import numpy as np
from pydantic_core import to_json

from mtrank.languages import Language
from mtrank.metrics.base import Metric
from mtrank.metrics.summary import segment_scores
from mtrank.model import records
from mtrank.model.arrays import Floats
from mtrank.model.corpus import Corpus
from mtrank.model.judgments import Judgments
from mtrank.model.plan import BoardPlan
from mtrank.model.spans import ErrorSpans, Span
from mtrank.render.anonymity import Disguise
from mtrank.render.publish import write
from mtrank.render.site import Site

_HUMAN = "human"  # no metric can have this id
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}


def write_segments(site: Site, plan: BoardPlan, disguise: Disguise, folder: Path) -> None:
    """Write a board's data. `plan` has the real names, by which texts and scores are filed."""
    board, corpus = (
        site.boards[plan.board.id],
        records.load(Corpus, records.corpus_file(plan.board)),
    )
    scores = _segment_scores(board.metrics, plan)
    markers = {_HUMAN: records.judgments_file(plan.board)}
    markers |= {name: records.scores_file(name, plan.board) for name in board.metrics}
    spans = {
        name: records.load(ErrorSpans, path).by_system
        for name, scored in markers.items()
        if (path := records.spans_file(scored)).exists()
    }
    labels = {name: metric.label for name, metric in board.metrics.items()} | {_HUMAN: "people"}
    metrics = [_metric(board.metrics[name]) for name in scores]
    if board.human and (judged := _human_scores(plan)):
        scores = {_HUMAN: judged} | scores
        metrics.insert(0, {"id": _HUMAN, "label": "Human", "decimals": 1, "sign": 1})
    sources = corpus.sources or [""] * len(plan.segments)
    mask = disguise.secrets.masker(list(zip(sources, *corpus.references.values(), strict=True)))

    def save(name: str, content: dict[str, object]) -> None:
        data = to_json({"canary": corpus.canary} | content, inf_nan_mode="null").decode()
        write(folder / "segments" / plan.board.id / f"{name}.js", f"receive({data});\n")

    with_text = [system for system in plan.systems if system in corpus.translations]
    for system in with_text:
        texts = map(mask, corpus.translations[system], range(len(sources)))
        marked = {
            name: [[_span(span, disguise) for span in found] for found in by_system[system]]
            for name, by_system in spans.items()
            if system in by_system
        }
        own = {name: np.round(rows[system], 6).tolist() for name, rows in scores.items()}
        slug = site.slugs[disguise.name(system)]
        save(f"systems/{slug}", {"texts": list(texts), "scores": own, "spans": marked})

    public = set(map(disguise.name, with_text))
    source, target = plan.board.languages
    index: dict[str, object] = {
        "source": _language(source),
        "target": _language(target),
        "sources": sources,
        "references": [(disguise.reference_name(n), own) for n, own in corpus.references.items()],
        "referenceSpans": [
            [
                [_span(span, disguise) for span in found]
                for found in spans.get(_HUMAN, {}).get(name, [])
            ]
            for name in corpus.references
        ],
        "numbers": plan.lines,
        "domains": plan.segments.domains,
        "documents": plan.segments.documents,
        "systems": [
            {"id": site.slugs[row.system], "name": row.info.display_name, "place": row.place}
            for row in board.rows
            if row.system in public
        ],
        "metrics": metrics,
        "markers": [{"id": name, "label": labels[name]} for name in spans],
    }
    save("testset", index)


def _human_scores(plan: BoardPlan) -> dict[str, Floats]:
    judgments = records.load(Judgments, records.judgments_file(plan.board))
    if judgments.by_segment is None:
        return {}
    unjudged = dict.fromkeys(plan.systems, np.full(len(plan.segments), np.nan))
    return unjudged | dict(zip(judgments.systems, judgments.by_segment, strict=True))


def _segment_scores(metrics: dict[str, Metric], plan: BoardPlan) -> dict[str, dict[str, Floats]]:
    """Load scores by segment. Corpus metrics say little there, and serve for want of others."""
    own: dict[str, dict[str, Floats]] = {}
    derived = own.copy()
    for name, scores in records.load_scores(plan).items():
        metric = metrics[name]
        if scores.by_segment is not None:
            rows = zip(scores.by_system, segment_scores(metric, scores.by_segment), strict=True)
            (derived if metric.is_corpus_level else own)[name] = dict(rows)
    return own or derived


def _span(span: Span, disguise: Disguise) -> list[object]:
    return [span.start, span.end, span.severity, disguise.conceal(span.category)]


def _language(language: Language) -> dict[str, str]:
    direction = "rtl" if language.script in _RIGHT_TO_LEFT else "ltr"
    return {"lang": f"{language.base}-{language.script}", "dir": direction}


def _metric(metric: Metric) -> dict[str, object]:
    sign = 1 if metric.higher_is_better else -1
    return {"id": metric.id, "label": metric.label, "decimals": metric.decimals, "sign": sign}
