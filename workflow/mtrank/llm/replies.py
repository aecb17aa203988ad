"""The paid replies of one model, kept as the server sent them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal

from mtrank.files.cache import Store, cache_folder, digest
from mtrank.llm.dialogue import Dialogue, Outcome, Reply, Request
from mtrank.llm.endpoint import Endpoint

_NO_ANSWER = ("content_filter", "tool_calls", "function_call", "error", "abort")


def model_folder(cache: Path, endpoint: Endpoint) -> Path:
    """Name the folder by the model alone, so that moving a server buys nothing again."""
    return cache_folder(cache, endpoint.model, "replies", endpoint.model)


@dataclass(frozen=True)
class Finished(Generic[Outcome]):
    outcome: Outcome


@dataclass(frozen=True)
class Archive:
    """A model's replies, as one run sees them."""

    cache: Path
    endpoint: Endpoint
    # Requests that the server turned down as filtered or too long. That costs nothing and may be
    # cured by a setting, so the next run asks again.
    declined: set[str] = field(default_factory=set)


class Replies:
    """One group's part of an archive."""

    def __init__(self, archive: Archive, group: str) -> None:
        self.endpoint, self.declined = archive.endpoint, archive.declined
        self.store = Store(model_folder(archive.cache, archive.endpoint) / group)

    def key(self, request: Request) -> str:
        """Give a request's cache key. A higher limit changes it only if the reply was cut off."""
        key = digest(self.endpoint.sampling(), request.messages, request.attempt)
        if key in self.store:
            entry = self.store[key]
            if entry["max_tokens"] < request.max_tokens and _read(entry).status == "cut off":
                return digest(key, request.max_tokens)
        return key

    def find(self, request: Request) -> Reply | None:
        key = self.key(request)
        if key in self.store:
            return _read(self.store[key])
        return Reply("", "refused") if key in self.declined else None

    def record(self, key: str, response: dict[str, Any], max_tokens: int, usd: float) -> None:
        self.store.put(key, {"response": response, "max_tokens": max_tokens, "usd": usd})

    def replay(
        self, dialogue: Dialogue[Outcome], reply: Reply | None = None
    ) -> Request | Finished[Outcome]:
        """Take a dialogue as far as the cache goes: from its start, or on from `reply`."""
        try:
            request = dialogue.send(reply) if reply else next(dialogue)
            while reply := self.find(request):
                request = dialogue.send(reply)
        except StopIteration as end:
            return Finished(end.value)
        return request

    def outcome(self, dialogue: Dialogue[Outcome]) -> Outcome:
        finished = self.replay(dialogue)
        assert isinstance(finished, Finished), "the dialogue has not been run"
        return finished.outcome


def billed(
    endpoint: Endpoint, response: dict[str, Any], guess: tuple[int, int]
) -> tuple[int, float]:
    """Give tokens and dollars, by the server's count or, if it gives none, by ours."""
    usage = response.get("usage") or {}
    given, made = usage.get("prompt_tokens"), usage.get("completion_tokens")
    given, made = (guess[0] if given is None else given), (guess[1] if made is None else made)
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    return given + made, endpoint.cost(given, made, cached)


def _read(entry: dict[str, Any]) -> Reply:
    choice = (entry["response"].get("choices") or [{}])[0]
    message = choice.get("message") or {}
    text, reason = message.get("content"), choice.get("finish_reason")
    status: Literal["complete", "cut off", "refused"] = "complete"
    if reason == "length":
        status = "cut off"
    elif reason in _NO_ANSWER or message.get("refusal") or not isinstance(text, str):
        status = "refused"
    return Reply(text if isinstance(text, str) else "", status, entry["usd"])
