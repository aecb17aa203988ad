"""The dialogue about one translation."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from mtrank.llm.dialogue import Dialogue, Message, Request, answer_of
from mtrank.llm.prompts import Prompt
from mtrank.metrics.judges.parsing import mqm_score, parse_errors, parse_score
from mtrank.model.spans import Span

Parsed = TypeVar("Parsed")
Parser = Callable[[str], Parsed | None]

_TYPICAL_SCORE = "Score: 80"
_TYPICAL_ERRORS = "Major:\n" + 'accuracy/mistranslation - "some words of the translation"\n' * 5


@dataclass
class Verdict:
    score: float = math.nan
    spans: list[Span] = field(default_factory=list)
    usd: float = 0.0


@dataclass(frozen=True)
class Protocol:
    """What a judge is asked, and how often."""

    prompt: Prompt
    bounds: tuple[float, float]
    max_tokens: int
    attempts: int

    def judge(self, languages: tuple[str, str], source: str, translation: str) -> Dialogue[Verdict]:
        if not translation.strip():
            # Judges answer an empty text with questions, which would drop the worst segments.
            worst, best = self.bounds
            return Verdict(worst if source.strip() else best)
        verdict, texts = Verdict(), {"source": source, "translation": translation}
        if "errors" in self.prompt.steps:
            messages = self.prompt.fill("errors", languages, **texts)
            found = yield from self._ask(messages, parse_errors, _TYPICAL_ERRORS, verdict)
            if not found:
                return verdict
            errors, texts["errors"] = found
            verdict.spans = [error.locate(translation) for error in errors]
            if "score" not in self.prompt.steps:
                verdict.score = mqm_score(errors)
                return verdict
        messages = self.prompt.fill("score", languages, **texts)
        if scored := (yield from self._ask(messages, parse_score, _TYPICAL_SCORE, verdict)):
            verdict.score = scored[0]
        return verdict

    def _ask(
        self, question: list[Message], parse: Parser[Parsed], typical: str, verdict: Verdict
    ) -> Dialogue[tuple[Parsed, str] | None]:
        """Ask until a reply can be parsed. No retry changes the temperature or lifts the limit."""
        asked, max_tokens = question, self.max_tokens
        for attempt in range(self.attempts):
            reply = yield Request(asked, max_tokens, typical, attempt)
            verdict.usd += reply.usd
            if reply.status == "cut off":
                max_tokens = min(2 * max_tokens, 4 * self.max_tokens)
            elif reply.status == "complete":
                if (parsed := parse(reply.text)) is not None:
                    return parsed, answer_of(reply.text)
                # At temperature 0, the same question would get the same answer.
                asked = [*question, {"role": "assistant", "content": reply.text or "?"}, _REMINDER]
        return None


_REMINDER = {"role": "user", "content": "Reply again, in exactly the form that was asked for."}
