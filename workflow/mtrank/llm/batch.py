"""Running dialogues through OpenAI's Batch API, a round for each step.

A journal in the cache holds each batch from before it is created until its replies are stored, so
a restart picks it up and never submits it again.
"""

import asyncio
import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import IO, Any

import httpx2
import openai
from openai.types import Batch

from mtrank.llm.budget import Budget, dollars
from mtrank.llm.dialogue import Request, Work
from mtrank.llm.endpoint import OPENAI, Endpoint
from mtrank.llm.failures import Failure
from mtrank.llm.journal import Journal
from mtrank.llm.replies import Archive, Replies, billed, is_broken_off, is_completion
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem, count

MAX_REQUESTS, MAX_BYTES = 50_000, 200_000_000
FIRST_POLL_S, LONGEST_POLL_S = 0.25, 60.0
FRUITLESS_ROUNDS, OWN_FAILURES = 3, 3
FULL_QUEUES = 40  # in a row, with a pause before each
CREATION_S = 300  # after this, a batch that is not listed is taken never to have been created
_QUEUE_IS_FULL = "token_limit_exceeded"
_ENDED = {"completed", "failed", "expired", "cancelled"}


@dataclass
class _Draft:
    file: IO[bytes] = field(default_factory=tempfile.TemporaryFile)
    requests: int = 0


@dataclass
class _Queue:
    """How many requests the provider's queue takes. Others use it too, so that keeps changing."""

    limit: int | None = None
    refusals: int = 0  # in a row
    _taken: int = 0
    _growth: int = 1

    def refused(self, requests: int) -> None:
        overreached = requests > self._taken > 0
        self.limit = self._taken if overreached else max(requests // 2, 1)
        self.refusals, self._growth = self.refusals + 1, 1 if overreached else 2

    def took(self, requests: int) -> None:
        self._taken, self.refusals = requests, 0
        self.limit = self.limit and self.limit * self._growth
        self._growth *= 2


class BatchRun:
    def __init__(
        self, archive: Archive, job: Job, budget: Budget, is_healthy: bool = False
    ) -> None:
        """`is_healthy` says that the server has just been seen to work."""
        self.archive, self.job, self.budget = archive, job, budget
        self.endpoint = endpoint = replace(archive.endpoint, batch=True)
        self.journal = Journal.of(job.cache, endpoint)
        self.route = "/chat/completions" if endpoint.api_version else "/v1/chat/completions"
        self.queue, self.failures = _Queue(), Counter[str]()
        self.tries = 1 if is_healthy else OWN_FAILURES
        self.finished = 0
        self.last_fault = Failure(None, "the batches expired")

    async def run(self, work: Work | None) -> None:
        """Collect what an earlier run left, and then run the work, if there is any."""
        with self.journal.store:
            async with _connect(self.endpoint) as self.client:
                # Asking twice is safe for all but the creation of a batch.
                self.patient = self.client.with_options(max_retries=6)
                try:
                    await self._resume()
                    if work is not None:
                        await self._run_rounds(work)
                except openai.APIError as error:
                    raise _failure(error).explained(self.endpoint) from None

    async def _resume(self) -> None:
        try:
            await self._collect()
        except openai.NotFoundError:
            cause = (
                "The server does not know a batch that an earlier run sent, or its files expired."
            )
            cure = "Use that run's key or, to buy those replies again, delete this folder."
            raise MtrankError(Problem("lost-batch", cause, cure, self.journal.folder)) from None

    async def _run_rounds(self, work: Work) -> None:
        fruitless = 0
        while True:
            holds: list[float] = []
            refusals = self.queue.refusals
            for draft in self._drafts(self._lines(work, holds)):
                await self._submit(draft)
            if not holds:
                return
            stored = await self._collect()
            for held in holds:
                self.budget.release(held)
            if self.queue.refusals == refusals:
                self.queue.took(len(holds))
                fruitless = 0 if stored else fruitless + 1
            else:
                await asyncio.sleep(min(FIRST_POLL_S * 1.5**refusals, LONGEST_POLL_S))
            if fruitless == FRUITLESS_ROUNDS or self.queue.refusals >= FULL_QUEUES:
                raise self.last_fault.explained(self.endpoint)

    def _lines(self, work: Work, holds: list[float]) -> Iterator[bytes]:
        """Give the next request of each dialogue, as far as the budget and the queue allow."""
        finished, is_full = 0, False
        for group, dialogues in work:
            replies, seen = Replies(self.archive, group), set()
            for request in map(replies.replay, dialogues):
                if not isinstance(request, Request):
                    finished += 1
                elif not is_full and (key := replies.key(request)) not in seen:
                    seen.add(key)
                    held = None if len(holds) == self.queue.limit else self.budget.hold(request)
                    if not (is_full := held is None):
                        holds.append(held or 0.0)
                        yield self._line(group, key, request)
        self.job.advance(finished - self.finished)
        self.finished = finished

    def _line(self, group: str, key: str, request: Request) -> bytes:
        row = {
            "custom_id": f"{group}/{key}/{request.max_tokens}/{request.input_tokens}",
            "method": "POST",
            "url": self.route,
            "body": self.endpoint.body(request.messages, request.max_tokens),
        }
        return json.dumps(row).encode() + b"\n"

    @staticmethod
    def _drafts(lines: Iterator[bytes]) -> Iterator[_Draft]:
        draft = _Draft()
        for line in lines:
            if draft.requests == MAX_REQUESTS or draft.file.tell() + len(line) > MAX_BYTES:
                yield draft
                draft = _Draft()
            draft.file.write(line)
            draft.requests += 1
        if draft.requests:
            yield draft

    async def _submit(self, draft: _Draft) -> None:
        with draft.file as file:
            file.seek(0)
            uploaded = await self.patient.files.create(file=("batch.jsonl", file), purpose="batch")
        self.journal.write(uploaded.id, "uploaded", (draft.requests, time.time()))
        try:
            route: Any = self.route
            batch = await self.client.batches.create(
                input_file_id=uploaded.id, endpoint=route, completion_window="24h"
            )
            self.journal.write(uploaded.id, "created", batch.id)
        except openai.APIError as error:
            # Unless it was refused outright, it may have been created, which `_find` will see.
            self.last_fault = failure = _failure(error)
            if 400 <= (failure.status or 0) < 500:
                await self._close(uploaded.id)
            if _QUEUE_IS_FULL in str(failure.body):
                return self._note_full_queue(draft.requests)
            if not failure.is_transient:
                raise
            await asyncio.sleep(max(failure.retry_after, 4 * FIRST_POLL_S))

    def _note_full_queue(self, requests: int) -> None:
        self.queue.refused(requests)
        self.last_fault = Failure(429, "its queue of batches stays full")

    async def _close(self, file_id: str, batch: Batch | None = None) -> None:
        """Mark a file as done with, and delete the provider's copies of the texts."""
        self.journal.write(file_id, "collected")
        for own in filter(
            None, [file_id, *([batch.output_file_id, batch.error_file_id] if batch else [])]
        ):
            with suppress(openai.APIError):
                await self.client.files.delete(own)

    async def _find(self, file_id: str) -> Batch | None:
        if batch_id := self.journal.batch_id(file_id):
            return await self.patient.batches.retrieve(batch_id)
        async for batch in self.patient.batches.list(limit=100):
            if batch.input_file_id == file_id:
                self.journal.write(file_id, "created", batch.id)
                return batch
        return None

    async def _collect(self) -> int:
        """Wait for every pending batch. Returns the number of replies stored."""
        stored, pause = 0, FIRST_POLL_S
        faults: list[MtrankError] = []
        while pending := self.journal.pending():
            spent = dollars(self.budget.spent)
            self.job.note(f"{spent} spent; waiting for {count(len(pending), 'batch job')}")
            for file_id, (requests, sent) in pending.items():
                batch = await self._find(file_id)
                if batch and batch.status in _ENDED:
                    stored += await self._store(batch, faults)
                    self._check_failure(batch, requests, faults)
                elif batch or time.time() < sent + CREATION_S:
                    continue
                await self._close(file_id, batch)
            if self.journal.pending():
                await asyncio.sleep(pause)
                pause = min(1.5 * pause, LONGEST_POLL_S)
        if faults:
            raise faults[0]
        return stored

    async def _store(self, batch: Batch, faults: list[MtrankError]) -> int:
        rows = []
        for file_id in filter(None, [batch.output_file_id, batch.error_file_id]):
            content = (await self.patient.files.content(file_id)).content
            for line in content.splitlines():
                with suppress(ValueError):  # the next round asks for a torn row again
                    rows.append(json.loads(line))
        rows.sort(key=lambda row: row["custom_id"])
        stored = 0
        for group, own in groupby(rows, lambda row: row["custom_id"].partition("/")[0]):
            replies = Replies(self.archive, group)
            with replies.store:
                stored += sum(self._store_row(row, replies, faults) for row in own)
        return stored

    def _store_row(self, row: dict[str, Any], replies: Replies, faults: list[MtrankError]) -> bool:
        # A batch that an earlier version left open has no count of ours.
        _, key, max_tokens, *ours = row["custom_id"].split("/")
        answer = row.get("response") or {}
        status, body = answer.get("status_code"), answer.get("body") or {}
        if status == 200 and is_completion(body):
            if key in replies.store:
                return True
            guess = int(ours[0]) if ours else 0
            bill = billed(self.endpoint, body, (guess, int(max_tokens)))
            self.budget.spend(bill.usd)
            self.budget.note_count(guess or bill.given, bill.given)
            if not is_broken_off(body):
                replies.record(key, body, int(max_tokens), bill.usd)
                return True
            failure = Failure(None, "it broke its reply off", is_broken_off=True)
        else:
            said = body.get("error") if isinstance(body, dict) else body
            failure = Failure(status, said or row.get("error"))
        self.failures[key] += 1
        is_lasting = not failure.is_transient or self.failures[key] >= self.tries
        if failure.is_about_the_text or (failure.may_be_about_the_text and is_lasting):
            replies.declined.add(key)
            self.archive.suspects.update({} if failure.is_about_the_text else {key: failure})
            return True
        self.last_fault = failure
        if status in (400, 401, 402, 403, 404):
            faults.append(failure.explained(self.endpoint))
        return False

    def _check_failure(self, batch: Batch, requests: int, faults: list[MtrankError]) -> None:
        errors = (batch.errors and batch.errors.data) or []
        if any(error.code == _QUEUE_IS_FULL for error in errors):
            self._note_full_queue(requests)
        elif batch.status == "failed":
            said = errors[0].model_dump() if errors else "the batch failed"
            faults.append(Failure(400, said).explained(self.endpoint))
        elif batch.status == "cancelled":
            cause = f"Someone cancelled the batch {batch.id}. Its finished replies are kept."
            faults.append(MtrankError(Problem("batch-cancelled", cause, "Run again to go on.")))


def _connect(endpoint: Endpoint) -> openai.AsyncOpenAI:
    http = openai.DefaultAsyncHttpxClient(trust_env=not endpoint.is_local, follow_redirects=False)
    options: dict[str, Any] = {
        "api_key": endpoint.key() or "none",
        "timeout": httpx2.Timeout(endpoint.timeout_s, connect=10),
        "max_retries": 0,
        "http_client": http,
    }
    if endpoint.api_version:
        return openai.AsyncAzureOpenAI(
            azure_endpoint=endpoint.address, api_version=endpoint.api_version, **options
        )
    client = openai.AsyncOpenAI(base_url=endpoint.address, **options)
    if endpoint.address != OPENAI:
        client.organization = client.project = None
    return client


def _failure(error: openai.APIError) -> Failure:
    if isinstance(error, openai.APIStatusError):
        return Failure(error.status_code, error.body, error.response.headers)
    return Failure(None, str(error.__cause__ or "") or error.message)
