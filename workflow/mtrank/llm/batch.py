"""Running dialogues through OpenAI's Batch API, a round for each step.

A journal in the cache holds each batch from before it is created until its replies are stored, so
a restart picks it up and never submits it again.
"""

import asyncio
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import IO, Any

import openai
from openai.types import Batch

from mtrank.llm import client as sdk
from mtrank.llm.budget import Budget, dollars
from mtrank.llm.dialogue import Request, Work
from mtrank.llm.journal import Journal
from mtrank.llm.replies import Archive, Replies, billed
from mtrank.model.work import Job
from mtrank.problems import MtrankError, Problem, count

MAX_REQUESTS, MAX_BYTES = 50_000, 200_000_000
FIRST_POLL_S, LONGEST_POLL_S = 0.25, 60.0
FRUITLESS_ROUNDS = 3
CREATION_S = 300  # after this, a batch that is not listed is taken never to have been created
_ENDED = {"completed", "failed", "expired", "cancelled"}


@dataclass
class _Draft:
    file: IO[bytes] = field(default_factory=tempfile.TemporaryFile)
    requests: int = 0


class BatchRun:
    def __init__(self, archive: Archive, job: Job, budget: Budget) -> None:
        self.archive, self.job, self.budget = archive, job, budget
        self.endpoint = endpoint = replace(archive.endpoint, batch=True)
        self.journal = Journal.of(job.cache, endpoint)
        self.route = "/chat/completions" if endpoint.api_version else "/v1/chat/completions"
        self.round_limit: int | None = None  # in requests, once the provider's queue was full
        self.finished = 0
        self.last_fault: tuple[int | None, object] = (None, "the batches expired")

    async def run(self, work: Work | None) -> None:
        """Collect what an earlier run left, and then run the work, if there is any."""
        with self.journal.store:
            async with sdk.connect(self.endpoint) as self.client:
                # Asking twice is safe for all but the creation of a batch.
                self.patient = self.client.with_options(max_retries=6)
                try:
                    await self._resume()
                    if work is not None:
                        await self._run_rounds(work)
                except openai.APIError as error:
                    raise sdk.explain(self.endpoint, error) from None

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
            limit = self.round_limit
            for draft in self._drafts(self._lines(work, holds)):
                await self._submit(draft)
            if not holds:
                return
            stored = await self._collect()
            for held in holds:
                self.budget.release(held)
            fruitless = 0 if stored or self.round_limit != limit else fruitless + 1
            if fruitless == FRUITLESS_ROUNDS:
                raise sdk.explain_status(self.endpoint, *self.last_fault)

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
                    held = None if len(holds) == self.round_limit else self.budget.hold(request)
                    if not (is_full := held is None):
                        holds.append(held or 0.0)
                        yield self._line(group, key, request)
        self.job.advance(finished - self.finished)
        self.finished = finished

    def _line(self, group: str, key: str, request: Request) -> bytes:
        row = {
            "custom_id": f"{group}/{key}/{request.max_tokens}",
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
            if 400 <= getattr(error, "status_code", 0) < 500:
                self.journal.write(uploaded.id, "collected")
            if not sdk.is_transient(error):
                raise
            self.last_fault = (getattr(error, "status_code", None), error.message)
            await asyncio.sleep(max(sdk.retry_after(error), 4 * FIRST_POLL_S))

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
                self.journal.write(file_id, "collected")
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
        _, key, max_tokens = row["custom_id"].split("/")
        answer = row.get("response") or {}
        status, body = answer.get("status_code"), answer.get("body") or {}
        if sdk.refuses_the_text(status, body):
            replies.declined.add(key)
            return True
        if status != 200 or not sdk.is_completion(body):
            self.last_fault = (status, body.get("error") or row.get("error"))
            if status in (400, 401, 402, 403, 404):
                faults.append(sdk.explain_status(self.endpoint, *self.last_fault))
            return False
        if key not in replies.store:
            _, usd = billed(self.endpoint, body, (0, int(max_tokens)))
            replies.record(key, body, int(max_tokens), usd)
            self.budget.spend(usd)
        return True

    def _check_failure(self, batch: Batch, requests: int, faults: list[MtrankError]) -> None:
        errors = (batch.errors and batch.errors.data) or []
        if any(error.code == "token_limit_exceeded" for error in errors) and requests > 1:
            self.round_limit = min(self.round_limit or requests, max(requests // 2, 1))
        elif batch.status == "failed":
            said = errors[0].model_dump() if errors else "the batch failed"
            faults.append(sdk.explain_status(self.endpoint, 400, said))
        elif batch.status == "cancelled":
            cause = f"Someone cancelled the batch {batch.id}. Its finished replies are kept."
            faults.append(MtrankError(Problem("batch-cancelled", cause, "Run again to go on.")))
