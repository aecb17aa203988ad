"""Dialogues: generators that yield requests and are sent replies, and know nothing of I/O.

So one dialogue can be run live, run in batches, replayed from the cache, or priced.
"""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

Outcome = TypeVar("Outcome")
Message = dict[str, str]

BYTES_PER_TOKEN = 3.5  # rough, and on the dear side for English
TOKENS_PER_MESSAGE = 4


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    max_tokens: int
    typical_reply: str  # stands in for the reply when the dialogue is priced
    attempt: int = 0  # tells a repeat of a request from the first, in the cache
    keys: dict[str, str] = field(default_factory=dict, compare=False)  # once worked out, by model

    @cached_property
    def input_tokens(self) -> int:
        return sum(estimate_tokens(m["content"]) + TOKENS_PER_MESSAGE for m in self.messages)

    def output_tokens(self, thoughts: int) -> int:
        return min(estimate_tokens(self.typical_reply) + thoughts, self.max_tokens)


@dataclass(frozen=True)
class Reply:
    text: str
    status: Literal["complete", "cut off", "refused"]
    usd: float = 0.0
    tokens: tuple[int, int] | None = None  # of input and output, where the server has told


Dialogue = Generator[Request, Reply, Outcome]
# Dialogues in groups. Each group has its own part of the cache, so memory holds few at a time.
Work = Iterable[tuple[str, Iterable[Dialogue[Any]]]]


def estimate_tokens(text: str) -> int:
    return round(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def answer_of(reply: str) -> str:
    """Give the reply without a reasoning model's thoughts."""
    return re.sub(r"(?s)<think>.*?(</think>|$)", "", reply).strip()
