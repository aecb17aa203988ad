"""Running dialogues concurrently against a server."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from time import monotonic
from typing import Any

import httpx2
import openai

from mtrank.llm import client as sdk
from mtrank.llm.budget import Budget, dollars
from mtrank.llm.dialogue import Dialogue, Request, Work
from mtrank.llm.pacing import Pacer
from mtrank.llm.replies import Archive, Replies, billed
from mtrank.model.work import Job
from mtrank.problems import MtrankError

# The HTTP pool's cost per request grows with its size, so many small pools beat one large one.
WORKERS_PER_CLIENT = 4
FIRST_BACKOFF_S, LONGEST_BACKOFF_S = 0.25, 30.0
# A run stops when a request has failed so often, or when it has been throttled for so long
# while nothing got through.
FAILURES, FAILURES_BEFORE_ANY_ANSWER, BILLED_FAILURES, THROTTLED_S = 10, 5, 3, 900


class LiveRun:
    def __init__(self, archive: Archive, job: Job, budget: Budget) -> None:
        self.archive, self.endpoint, self.job, self.budget = archive, archive.endpoint, job, budget
        self.pacer = Pacer(self.endpoint)
        self.turn = asyncio.Lock()
        self.syncing = asyncio.Lock()
        self.unsynced: set[Replies] = set()
        self.users: Counter[Replies] = Counter()
        self.asking: dict[str, asyncio.Lock] = {}
        self.in_flight: set[asyncio.Task[None]] = set()
        self.fault: MtrankError | None = None
        self.started = monotonic()
        self.last_answer: float | None = None

    async def run(self, work: Work) -> None:
        dialogues, tls = self._dialogues(work), httpx2.create_ssl_context()
        async with AsyncExitStack() as clients:
            workers = []
            for index in range(self.endpoint.concurrency):
                if index % WORKERS_PER_CLIENT == 0:
                    client = await clients.enter_async_context(sdk.connect(self.endpoint, tls))
                workers.append(asyncio.create_task(self._work(client, dialogues)))
            try:
                await asyncio.gather(*workers)
            finally:
                for worker in workers:
                    worker.cancel()
                # What is under way will be billed, so it is worth waiting for.
                await asyncio.gather(*workers, *self.in_flight, return_exceptions=True)
                for replies in self.users:
                    replies.store.close()

    def _dialogues(self, work: Work) -> Iterator[tuple[Replies, Dialogue[Any]]]:
        for group, dialogues in work:
            replies = Replies(self.archive, group)
            self.users[replies] += 1
            for dialogue in dialogues:
                self.users[replies] += 1
                yield replies, dialogue
            self._let_go(replies)

    def _let_go(self, replies: Replies) -> None:
        self.users[replies] -= 1
        if not self.users[replies]:
            del self.users[replies]
            replies.store.close()

    async def _work(
        self, client: openai.AsyncOpenAI, dialogues: Iterator[tuple[Replies, Dialogue[Any]]]
    ) -> None:
        for replies, dialogue in dialogues:
            reply = None
            while isinstance(request := replies.replay(dialogue, reply), Request):
                key = replies.key(request)
                async with self.asking.setdefault(key, asyncio.Lock()):
                    if key not in replies.store and key not in replies.declined:
                        await self._ask(client, replies, key, request)
                    await self._sync(replies)
                self.asking.pop(key, None)
                reply = replies.find(request)
            self._let_go(replies)
            self.job.advance(1)
            if reply is None:
                await asyncio.sleep(0)  # a long run of cached dialogues must not starve the rest

    async def _ask(
        self, client: openai.AsyncOpenAI, replies: Replies, key: str, request: Request
    ) -> None:
        tries = failures = unanswered = 0
        while True:
            async with self.turn:
                while (held := self.budget.hold(request)) is None:
                    await asyncio.sleep(0.01)
                booked = await self.pacer.wait(request.input_tokens + request.output_tokens)
            if self.fault:
                raise self.fault
            sent = monotonic()
            sending = asyncio.create_task(self._send(client, replies, key, request, booked))
            self.in_flight.add(sending)
            sending.add_done_callback(self.in_flight.discard)
            try:
                return await asyncio.shield(sending)
            except openai.APIError as error:
                if isinstance(error, openai.RateLimitError):
                    self.pacer.throttle(sent)
                else:
                    failures += 1
                if sdk.may_be_billed(error):
                    self.budget.spend(held)
                    unanswered += 1
                is_final = not sdk.is_transient(error) or unanswered == BILLED_FAILURES
                if is_final or self._is_hopeless(failures, error):
                    self.fault = sdk.explain(self.endpoint, error)
                    raise self.fault from None
                backoff = min(FIRST_BACKOFF_S * 2 ** min(tries, 10), LONGEST_BACKOFF_S)
                pause = sdk.retry_after(error) + backoff * random.uniform(0.5, 1)
            finally:
                self.budget.release(held)
            tries += 1
            await asyncio.sleep(pause)

    def _is_hopeless(self, failures: int, error: openai.APIError) -> bool:
        silence = monotonic() - (self.last_answer or self.started)
        is_absent = self.last_answer is None and isinstance(error, openai.APIConnectionError)
        if failures >= (FAILURES_BEFORE_ANY_ANSWER if is_absent else FAILURES):
            return True
        is_throttled = isinstance(error, openai.RateLimitError)
        return sdk.retry_after(error) + (silence if is_throttled else 0) > THROTTLED_S

    async def _send(
        self,
        client: openai.AsyncOpenAI,
        replies: Replies,
        key: str,
        request: Request,
        booked: float,
    ) -> None:
        guess, tokens = (request.input_tokens, request.output_tokens), 0
        try:
            if (response := await self._post(client, request)) is None:
                replies.declined.add(key)
                return
            tokens, usd = billed(self.endpoint, response, guess)
        finally:
            self.pacer.settle(sum(guess), booked, tokens)
        replies.record(key, response, request.max_tokens, usd)
        self.unsynced.add(replies)
        self.last_answer = monotonic()
        self.budget.spend(usd)
        self.job.note(f"{dollars(self.budget.spent)} spent")

    async def _post(self, client: openai.AsyncOpenAI, request: Request) -> dict[str, Any] | None:
        body = self.endpoint.body(request.messages, request.max_tokens)
        try:
            # The typed method would build and drop a tree of objects for each call.
            answer = await client.post("/chat/completions", body=body, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            if sdk.refuses_the_text(error.status_code, error.body):
                return None
            raise
        with suppress(ValueError):
            response: dict[str, Any] = json.loads(answer.content)
            if sdk.is_completion(response):
                return response
        raise openai.APIError("it is not a chat completion", answer.request, body=None)

    async def _sync(self, replies: Replies) -> None:
        """Flush the replies to disk. One fsync serves all that came while the last one ran."""
        async with self.syncing:
            if replies in self.unsynced:
                self.unsynced.discard(replies)
                await asyncio.to_thread(replies.store.sync)
