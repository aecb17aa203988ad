"""Pearmut's annotations: the dashboard's download, or a campaign's log."""

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter, ValidationError

from mtrank.collect.human.judgment import SEVERITIES, Judgment, PairFinder
from mtrank.collect.human.spans import before_unit
from mtrank.files.jsonlines import read_rows
from mtrank.files.textfiles import read_text, unpacked_name
from mtrank.model.spans import Span
from mtrank.problems import MtrankError, Problem

# Pearmut takes some tags for HTML. A word joiner after the bracket keeps them text.
_TAG = re.compile(r"<(?=/?(?:br|strong|b|i|p|em|h[123])>|(?:audio|video|img|iframe) )")
_GUARDED = "<\u2060"
_RESET = "__RESET__"
_NOT_THE_TEST_SET = ("welcome_", "random_", "goodbye_")
_CURE = "Use Pearmut's annotations as it wrote them: see docs/human.md."


class _Span(BaseModel):
    start_i: int
    end_i: int
    severity: str | None = None
    category: str | None = None


class _Answer(BaseModel):
    score: Annotated[float, Field(ge=0, le=100)] | None = None
    sliders: dict[str, FiniteFloat | None] | None = None
    error_spans: list[_Span] = []
    textfield: str | None = None


class _Item(BaseModel):
    tgt: dict[str, str]
    src: str | None = None
    validation: object = None
    # `mtrank export` adds these.
    pair: str = ""
    segment: int | None = None
    system: str = ""
    post_edit: bool = False


_Entry = dict[str, Any]
_ENTRY, _DOWNLOAD = TypeAdapter(_Entry), TypeAdapter(dict[str, list[_Entry]])
_ANSWERS = TypeAdapter(list[tuple[_Item, dict[str, _Answer] | None]])


def guard(text: str) -> str:
    return _TAG.sub(_GUARDED, text)


def _unguard(text: str) -> str:
    return text.replace(_GUARDED, "<")


def read(path: Path, pairs: PairFinder, problems: list[Problem]) -> Iterator[Judgment]:
    if unpacked_name(path.name).lower().endswith(".jsonl"):
        entries = read_rows(path, _ENTRY, lambda fault, _: problems.append(fault))
        yield from _read_campaign(path, "", list(entries), pairs)
        return
    try:
        campaigns = _DOWNLOAD.validate_json(read_text(path))
    except ValidationError:
        cause = "This is not a JSON object with a list of annotations for each campaign."
        raise MtrankError(Problem("bad-json", cause, _CURE, path)) from None
    for name, log in campaigns.items():
        yield from _read_campaign(path, name, [(None, entry) for entry in log], pairs)


def _read_campaign(
    path: Path, name: str, log: list[tuple[int | None, _Entry]], pairs: PairFinder
) -> list[Judgment]:
    by_user: dict[str, list[Judgment]] = {}
    is_post_editing = False
    for line, entry in log:
        user = str(entry.get("user_id", ""))
        if entry.get("annotation") == _RESET:
            by_user.pop(user, None)
            continue
        for item, answers in _answers(entry, path, line):
            is_post_editing |= item.post_edit
            for model, answer in answers.items():
                text = item.tgt[model]
                sliders = [value for value in (answer.sliders or {}).values() if value is not None]
                judgment = Judgment(
                    path,
                    line,
                    "ESA" if item.segment or answer.error_spans else "DA",
                    pairs.find(item.pair, name),
                    item.system or model,
                    fmean(sliders) if answer.score is None and sliders else answer.score,
                    segment=item.segment,
                    annotator=user,
                    campaign=name or path.name.partition(".jsonl")[0],
                    spans=list(_spans(answer.error_spans, text)),
                    post_edit=_unguard(answer.textfield or "") or None,
                    source=_unguard(item.src or ""),
                    translation=_unguard(text),
                )
                by_user.setdefault(user, []).append(judgment)
    judgments = [judgment for own in by_user.values() for judgment in own]
    # The text box also serves for comments. For post-editing, it starts as the translation.
    if not (is_post_editing or _was_prefilled(judgments)):
        for judgment in judgments:
            judgment.post_edit = None
    return [j for j in judgments if j.score is not None or j.post_edit is not None]


def _was_prefilled(judgments: list[Judgment]) -> bool:
    return all(j.post_edit is not None for j in judgments) and any(
        j.post_edit == j.translation for j in judgments
    )


def _answers(entry: _Entry, path: Path, line: int | None) -> list[tuple[_Item, dict[str, _Answer]]]:
    """Read an entry, less forms, tutorials, attention checks and what was skipped."""
    if str(entry.get("item_i")).startswith(_NOT_THE_TEST_SET):
        return []
    try:
        if any("form" in item for item in entry["item"]):
            return []
        found = _ANSWERS.validate_python(list(zip(entry["item"], entry["annotation"], strict=True)))
        if all((answers or {}).keys() <= item.tgt.keys() for item, answers in found):
            return [(item, answers) for item, answers in found if answers and not item.validation]
    except (KeyError, TypeError, ValueError):
        pass
    cause = "An entry has no valid 'annotation' for each 'item', with scores from 0 to 100."
    raise MtrankError(Problem("bad-field", cause, _CURE, path, line))


def _spans(spans: list[_Span], text: str) -> Iterator[Span]:
    """Convert spans: Pearmut counts UTF-16 units, includes the end, and puts omissions last."""
    for span in spans:
        severity = SEVERITIES.get((span.severity or "").casefold(), "undecided")
        start, end = (len(_unguard(before_unit(text, at))) for at in (span.start_i, span.end_i + 1))
        if start >= len(_unguard(text)):
            yield Span(0, 0, severity, span.category or "omission")
        else:
            yield Span(start, end, severity, span.category or "")
