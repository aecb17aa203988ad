"""Pricing dialogues: by our own count of tokens, corrected by the bills that are in the cache."""

from dataclasses import dataclass, field

from mtrank.llm.budget import worst_cost
from mtrank.llm.dialogue import Reply, Request, Work
from mtrank.llm.replies import Archive, Replies
from mtrank.model.work import UncachedWork

SECONDS_PER_CALL = 2.0  # assumed, for the estimate of hours
BATCH_WINDOW_HOURS = 24
_ENOUGH_BILLS = 2000


@dataclass
class _Tokens:
    calls: int = 0
    given: int = 0
    made: int = 0

    def add(self, given: int, made: int) -> None:
        self.calls, self.given, self.made = self.calls + 1, self.given + given, self.made + made


@dataclass
class Survey:
    """What a pass over the work found. `open` numbers the dialogues that are not finished."""

    work: UncachedWork = field(default=UncachedWork(0))
    open: list[int] = field(default_factory=list)
    dialogues: int = 0


def survey(archive: Archive, work: Work) -> Survey:
    endpoint, found = archive.endpoint, Survey()
    left, expected, real = _Tokens(), _Tokens(), _Tokens()
    thoughts, steps, held = endpoint.thought_tokens, 0, 0.0

    def observe(request: Request, reply: Reply) -> None:
        # A repeat was not expected, so it raises the ratio. One that no longer is needed does not.
        is_outdated = (
            reply.status == "cut off" and reply.tokens and reply.tokens[1] < request.max_tokens / 2
        )
        if reply.tokens and real.calls < _ENOUGH_BILLS and not is_outdated:
            real.add(*reply.tokens)
            if not request.attempt:
                expected.add(request.input_tokens, request.output_tokens(thoughts))

    for group, dialogues in work:
        replies = Replies(archive, group)
        for dialogue in dialogues:
            reply, before = None, left.calls
            while isinstance(request := replies.replay(dialogue, reply, observe), Request):
                left.add(request.input_tokens, request.output_tokens(thoughts))
                held = max(held, worst_cost(endpoint, request))
                reply = Reply(request.typical_reply, "complete")
            found.open += [found.dialogues] * (left.calls > before)
            found.dialogues, steps = found.dialogues + 1, max(steps, left.calls - before)
    if not left.calls:
        return found
    given, made, calls = (
        getattr(left, kind)
        * (getattr(real, kind) / getattr(expected, kind) if getattr(expected, kind) else 1)
        for kind in ("given", "made", "calls")
    )
    minutes = max(
        calls * SECONDS_PER_CALL / endpoint.concurrency / 60,
        calls / (endpoint.requests_per_minute or float("inf")),
        (given + made) / (endpoint.tokens_per_minute or float("inf")),
    )
    hours = steps * BATCH_WINDOW_HOURS if endpoint.batch else minutes / 60
    usd = endpoint.cost(given, made)
    found.work = UncachedWork(len(found.open), round(calls), round(given + made), usd, hours, held)
    return found


def estimate(archive: Archive, work: Work) -> UncachedWork:
    return survey(archive, work).work
