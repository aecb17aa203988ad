"""The paid replies of one model, kept as the server sent them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple

from mtrank.files.cache import Store, cache_folder, digest
from mtrank.llm.dialogue import Dialogue, Outcome, Reply, Request
from mtrank.llm.endpoint import Endpoint
from mtrank.llm.failures import Failure

_NO_ANSWER = ("content_filter", "tool_calls", "function_call")
_BROKEN_OFF = ("error", "abort")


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
    # Requests that the server turned down for their text. That may pass, so it is not stored.
    declined: set[str] = field(default_factory=set)
    # Those of them in which the fault may be the server's own, with that fault.
    suspects: dict[str, Failure] = field(default_factory=dict)


class Replies:
    """One group's part of an archive."""

    def __init__(self, archive: Archive, group: str) -> None:
        self.endpoint, self.declined = archive.endpoint, archive.declined
        self.store = Store(model_folder(archive.cache, archive.endpoint) / group)

    def key(self, request: Request) -> str:
        """Give a request's cache key. A higher limit changes it only if the reply was cut off."""
        key = self._first_key(request)
        if key in self.store:
            entry = self.store[key]
            if entry["max_tokens"] < request.max_tokens and _read(entry).status == "cut off":
                longer = digest(key, request.max_tokens)
                return (
                    key if longer not in self.store and self._was_made_up_for(request) else longer
                )
            # Older caches hold such replies.
            if is_broken_off(entry["response"]) and not self._was_made_up_for(request):
                return digest(key, "again", request.max_tokens)
        return key

    def _first_key(self, request: Request) -> str:
        if (model := self.endpoint.model) not in request.keys:
            request.keys[model] = digest(self.endpoint.identity, request.messages, request.attempt)
        return request.keys[model]

    def _was_made_up_for(self, request: Request) -> bool:
        """Tell whether a later attempt has a whole reply, so that this one need not be bought."""
        key = self._first_key(later := replace(request, attempt=request.attempt + 1, keys={}))
        if key not in self.store:
            return False
        reason = _choice(self.store[key]["response"]).get("finish_reason")
        return reason not in ("length", *_BROKEN_OFF) or self._was_made_up_for(later)

    def is_declined(self, request: Request) -> bool:
        """Tell whether the server has turned this text down in this run, at any attempt."""
        earlier = (replace(request, attempt=at, keys={}) for at in range(request.attempt))
        return bool(self.declined) and any(
            self.key(own) in self.declined for own in (request, *earlier)
        )

    def find(self, request: Request) -> Reply | None:
        key = self.key(request)
        if key in self.store:
            return _read(self.store[key])
        return Reply("", "refused") if self.is_declined(request) else None

    def record(self, key: str, response: dict[str, Any], max_tokens: int, usd: float) -> None:
        self.store.put(key, {"response": response, "max_tokens": max_tokens, "usd": usd})

    def replay(
        self,
        dialogue: Dialogue[Outcome],
        reply: Reply | None = None,
        observe: Callable[[Request, Reply], object] | None = None,
    ) -> Request | Finished[Outcome]:
        """Take a dialogue as far as the cache goes: from its start, or on from `reply`."""
        try:
            request = dialogue.send(reply) if reply else next(dialogue)
            while reply := self.find(request):
                if observe:
                    observe(request, reply)
                request = dialogue.send(reply)
        except StopIteration as end:
            return Finished(end.value)
        return request

    def outcome(self, dialogue: Dialogue[Outcome]) -> Outcome:
        finished = self.replay(dialogue)
        assert isinstance(finished, Finished), "the dialogue has not been run"
        return finished.outcome


class Bill(NamedTuple):
    given: int
    made: int
    usd: float


def billed(endpoint: Endpoint, response: dict[str, Any], guess: tuple[int, int]) -> Bill:
    """Give tokens and dollars, by the server's count or, where it gives no sound one, by ours."""
    given, made = _tokens(response)
    given, made = (guess[0] if given is None else given), (guess[1] if made is None else made)
    cached = min(_count(response, "prompt_tokens_details", "cached_tokens") or 0, given)
    written = _count(response, "prompt_tokens_details", "cache_write_tokens") or 0
    return Bill(given, made, endpoint.cost(given, made, cached, min(written, given - cached)))


def is_completion(body: object) -> bool:
    match body:
        case {"choices": [{"message": dict()}, *_]}:
            return True
    return False


def is_broken_off(response: dict[str, Any]) -> bool:
    """Tell a reply that the server gave up on, and that is worth asking for again."""
    return _choice(response).get("finish_reason") in _BROKEN_OFF


def _choice(response: dict[str, Any]) -> dict[str, Any]:
    return dict((response.get("choices") or [{}])[0])


def _tokens(response: dict[str, Any]) -> tuple[int | None, int | None]:
    """Give the tokens of input and output. A server that does not count writes zeros."""
    given, made = (_count(response, f"{kind}_tokens") for kind in ("prompt", "completion"))
    return (given, made) if given else (None, made or None)


def _count(response: dict[str, Any], *keys: str) -> int | None:
    found = response.get("usage")
    for key in keys:
        found = found.get(key) if isinstance(found, dict) else None
    return int(found) if isinstance(found, int | float) and 0 <= found < 1e9 else None


def _read(entry: dict[str, Any]) -> Reply:
    choice = _choice(entry["response"])
    message = choice.get("message") or {}
    text, reason = message.get("content"), choice.get("finish_reason")
    status: Literal["complete", "cut off", "refused"] = "complete"
    if reason == "length":
        status = "cut off"
    elif (
        reason in (*_NO_ANSWER, *_BROKEN_OFF) or message.get("refusal") or not isinstance(text, str)
    ):
        status = "refused"
    given, made = _tokens(entry["response"])
    tokens = None if given is None or made is None else (given, made)
    return Reply(text if isinstance(text, str) else "", status, entry["usd"], tokens)
