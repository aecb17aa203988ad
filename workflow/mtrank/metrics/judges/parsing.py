"""Reading a judge's reply. Whatever is not clear gives None: a score is never guessed."""

import re
from dataclasses import dataclass
from typing import cast

from mtrank.llm.dialogue import answer_of
from mtrank.model.spans import Severity, Span

_SCALE = re.compile(
    r"\(?\s*(?:on an? |from )?(?:scale (?:of |from )?)?\b0\s*(?:-|–|to)\s*100\b(?: scale)?\s*\)?"
)
_NUMBER = r"(?<![\w.,])(?P<value>[-−]?\d+(?:[.,]\d{1,2}(?!\d)|\.\d+)?)(?![.,]?\d)"
_OR = r" *(?:-|–|~|to|or) *"
_OUT_OF = r"\s*\(?\s*(?:/|out of)\s*"
_LABEL = r"\b(?:score|rating)"
# A number is a score if it has a line to itself, follows "score:", or is out of 100.
_SCORES = [
    re.compile(rf"^\s*{_NUMBER}\s*%?\.?\s*$", re.MULTILINE),
    re.compile(rf"{_LABEL}\"?(?: is)?\s*[:=]\s*\"?{_NUMBER}"),
    re.compile(rf"{_NUMBER}(?=(?:{_OR}\d+)?{_OUT_OF}100\b)"),
]
# In running text, "a score of 100" may be one that the judge goes on to deny.
_IN_PROSE = re.compile(rf"{_LABEL}(?: is| of| would be)? {_NUMBER}")
_DENIAL = re.compile(r"\b(?:not|cannot|never|perfect|maximum|minimum)\b|n['’]t\b")
_HEDGED = re.compile(rf"{_OR}\d|{_OUT_OF}(?!100\b)\d|[^.\n]*\bscale\b|[a-z]")

_HEADING = re.compile(r"(critical|major|minor)(?: errors?)?\s*(?::|$)\s*(.*)", re.IGNORECASE)
_NO_ERROR = re.compile(r"(no[- ](errors?|issues?)( found)?|none|n/a)\.?", re.IGNORECASE)
_CATEGORIES = "accuracy|fluency|locale|non-translation|other|style|terminology"
_ERROR = re.compile(
    rf"((?:{_CATEGORIES})\b[\w/ ()-]*?)(?:\s+[-–—]\s+|\s*:\s*|$)(.*)", re.IGNORECASE
)
_QUOTED = re.compile(r'["“„«「](.+?)["”“»」](?=\s*(?:$|[-–—(.,;:]|\w+\s))')

MQM_WEIGHTS = {"critical": 25, "major": 5, "minor": 1}
MQM_ERRORS_COUNTED = 5
MQM_CAP = 25


@dataclass(frozen=True)
class MarkedError:
    severity: Severity
    category: str
    quote: str

    def locate(self, translation: str) -> Span:
        start = translation.find(self.quote) if "omission" not in self.category else -1
        place = (start, start + len(self.quote)) if start >= 0 else (0, 0)
        return Span(*place, self.severity, self.category)


def parse_score(reply: str) -> float | None:
    text = _SCALE.sub(" ", re.sub(r"[*_`#]", "", answer_of(reply)).lower())
    matches = [match for pattern in _SCORES for match in pattern.finditer(text)]
    in_prose = list(_IN_PROSE.finditer(text))
    if matches or (len(re.findall(_NUMBER, text)) == 1 and not _DENIAL.search(text)):
        matches += in_prose
    if any(_HEDGED.match(text, match.end("value")) for match in matches):
        return None
    values = {float(match["value"].replace(",", ".").replace("−", "-")) for match in matches}
    return values.pop() if len(values) == 1 and 0 <= min(values) <= 100 else None


def parse_errors(reply: str) -> list[MarkedError] | None:
    """Read headings of severity, and under them lines like `accuracy/omission - "words"`."""
    errors, severity, answered = [], None, False
    for written in answer_of(reply).splitlines():
        line = re.sub(r"^[\s#*•`-]+|^\s*\d+\.\s+|\*\*", "", written).strip()
        if heading := _HEADING.fullmatch(line):
            severity, line = cast(Severity, heading[1].lower()), heading[2]
        error = _ERROR.fullmatch(line)
        if _NO_ERROR.fullmatch(error[2] if error else line):
            answered = True
        elif error:
            category = error[1].strip().lower()
            own = "critical" if category.startswith("non-translation") else severity
            quoted = _QUOTED.search(error[2])
            if own is None or (not quoted and re.match(r"(?i)(no|none)\b", error[2])):
                return None
            errors.append(MarkedError(own, category, quoted[1] if quoted else error[2]))
        elif line and severity:
            return None  # it may be an error, in a form that we cannot count
    return errors if errors or answered else None


def mqm_score(errors: list[MarkedError]) -> float:
    weights = sorted((MQM_WEIGHTS[error.severity] for error in errors), reverse=True)
    return float(-min(sum(weights[:MQM_ERRORS_COUNTED]), MQM_CAP))
