"""Running dialogues concurrently against a server."""

import asyncio
import random
from collections import Counter
from collections.abc import Iterator
from time import monotonic
from typing import Any

from mtrank.llm.budget import Budget, dollars
from mtrank.llm.client import ChatClient
from mtrank.llm.dialogue import Dialogue, Request, Work
from mtrank.llm.failures import Failure, InDoubtError
from mtrank.llm.pacing import Pacer
from mtrank.llm.replies import Archive, Replies, billed, is_broken_off
from mtrank.model.work import Job

FIRST_BACKOFF_S, LONGEST_BACKOFF_S = 0.25, 30.0
# A run stops when a request has failed so often, or when it has been throttled for so long
# while nothing got through.
FAILURES, FAILURES_BEFORE_ANY_ANSWER, BILLED_FAILURES, THROTTLED_S = 10, 5, 3, 900
# A request is set aside after so many failures of its own, while others get through.
OWN_FAILURES, SUSPECTS_IN_A_ROW = 3, 9


class LiveRun:
    def __init__(
        self, archive: Archive, job: Job, budget: Budget, is_healthy: bool = False
    ) -> None:
        """`is_healthy` says that the server has just been seen to work."""
        self.archive, self.endpoint, self.job, self.budget = archive, archive.endpoint, job, budget
        self.pacer = Pacer(self.endpoint)
        self.turn = asyncio.Lock()
        self.syncing = asyncio.Lock()
        self.unsynced: set[Replies] = set()
        self.users: Counter[Replies] = Counter()
        self.asking: dict[str, asyncio.Lock] = {}
        self.in_flight: set[asyncio.Task[Failure | None]] = set()
        self.fault: Exception | None = None
        self.is_healthy, self.suspects_in_a_row = is_healthy, 0
        self.started = monotonic()
        self.last_answer: float | None = None

    async def run(self, work: Work) -> None:
        dialogues = self._dialogues(work)
        async with ChatClient(self.endpoint) as self.client:
            workers = [
                asyncio.create_task(self._work(dialogues)) for _ in range(self.endpoint.concurrency)
            ]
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

    async def _work(self, dialogues: Iterator[tuple[Replies, Dialogue[Any]]]) -> None:
        for replies, dialogue in dialogues:
            reply = None
            while isinstance(request := replies.replay(dialogue, reply), Request):
                key = replies.key(request)
                async with self.asking.setdefault(key, asyncio.Lock()):
                    if key not in replies.store and not replies.is_declined(request):
                        await self._ask(replies, key, request)
                    await self._sync(replies)
                self.asking.pop(key, None)
                reply = replies.find(request)
            self._let_go(replies)
            self.job.advance(1)
            if reply is None:
                await asyncio.sleep(0)  # a long run of cached dialogues must not starve the rest

    async def _ask(self, replies: Replies, key: str, request: Request) -> None:
        tries = failures = unanswered = 0
        guess = (request.input_tokens, request.output_tokens(self.endpoint.thought_tokens))
        first_sent = monotonic()
        while True:
            async with self.turn:
                while (held := self.budget.hold(request)) is None:
                    await asyncio.sleep(0.01)
                booked = await self.pacer.wait(sum(guess))
            if self.fault:
                self.budget.release(held)
                raise self.fault
            sent = monotonic()
            sending = asyncio.create_task(self._send(replies, key, request, guess, booked))
            self.in_flight.add(sending)
            sending.add_done_callback(self.in_flight.discard)
            try:
                failure = await asyncio.shield(sending)
            finally:
                self.budget.release(held)
            if not failure:
                return None
            if failure.status == 429:
                self.pacer.throttle(sent)
            else:
                failures += 1
            if failure.may_be_billed:
                self.budget.spend(held)
                unanswered += 1
            is_final = not failure.is_transient or unanswered == BILLED_FAILURES
            is_final = is_final or self._is_hopeless(failures, failure)
            others_pass = self.is_healthy or (self.last_answer or 0) > first_sent
            is_its_own = failures >= OWN_FAILURES and (others_pass or failure.is_broken_off)
            if failure.may_be_about_the_text and (is_final or is_its_own):
                return self._set_aside(key, failure)
            if is_final:
                self.fault = failure.explained(self.endpoint)
                raise self.fault
            backoff = min(FIRST_BACKOFF_S * 2 ** min(tries, 10), LONGEST_BACKOFF_S)
            tries += 1
            await asyncio.sleep(failure.retry_after + backoff * random.uniform(0.5, 1))

    def _set_aside(self, key: str, failure: Failure) -> None:
        self.archive.declined.add(key)
        self.archive.suspects[key] = failure
        self.suspects_in_a_row += 1
        if self.suspects_in_a_row >= SUSPECTS_IN_A_ROW and not self.is_healthy:
            self.fault = InDoubtError()
            raise self.fault

    def _is_hopeless(self, failures: int, failure: Failure) -> bool:
        silence = monotonic() - (self.last_answer or self.started)
        is_absent = self.last_answer is None and failure.status is None
        if failures >= (FAILURES_BEFORE_ANY_ANSWER if is_absent else FAILURES):
            return True
        return failure.retry_after + (silence if failure.status == 429 else 0) > THROTTLED_S

    async def _send(
        self, replies: Replies, key: str, request: Request, guess: tuple[int, int], booked: float
    ) -> Failure | None:
        answer = await self.client.complete(
            self.endpoint.body(request.messages, request.max_tokens)
        )
        if isinstance(answer, Failure):
            self.pacer.settle(sum(guess), booked, 0)
            if not answer.is_about_the_text:
                return answer
            replies.declined.add(key)
            return None
        bill = billed(self.endpoint, answer, guess)
        self.pacer.settle(sum(guess), booked, bill.given + bill.made)
        self.budget.spend(bill.usd)
        self.job.note(f"{dollars(self.budget.spent)} spent")
        if is_broken_off(answer):
            return Failure(None, "it broke its reply off", is_broken_off=True)
        replies.record(key, answer, request.max_tokens, bill.usd)
        self.unsynced.add(replies)
        self.last_answer, self.suspects_in_a_row = monotonic(), 0
        return None

    async def _sync(self, replies: Replies) -> None:
        """Flush the replies to disk. One fsync serves all that came while the last one ran."""
        async with self.syncing:
            if replies in self.unsynced:
                self.unsynced.discard(replies)
                await asyncio.to_thread(replies.store.sync)
