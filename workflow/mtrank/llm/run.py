"""Pricing dialogues, and getting their replies into the cache."""

import asyncio

from mtrank.files.locks import locked
from mtrank.llm.budget import Budget, refuse_over_budget
from mtrank.llm.dialogue import Reply, Request, Work
from mtrank.llm.journal import Journal
from mtrank.llm.replies import Archive, Replies, model_folder
from mtrank.model.work import Job, UncachedWork

SECONDS_PER_CALL = 2.0  # assumed, for the estimate of hours
BATCH_WINDOW_HOURS = 24


def estimate(archive: Archive, work: Work) -> UncachedWork:
    endpoint = archive.endpoint
    dialogues_left = calls = given = made = steps = 0
    for group, dialogues in work:
        replies = Replies(archive, group)
        for dialogue in dialogues:
            reply, before = None, calls
            while isinstance(request := replies.replay(dialogue, reply), Request):
                calls += 1
                given += request.input_tokens
                made += request.output_tokens
                reply = Reply(request.typical_reply, "complete")
            dialogues_left += calls > before
            steps = max(steps, calls - before)
    minutes = max(
        calls * SECONDS_PER_CALL / endpoint.concurrency / 60,
        calls / (endpoint.requests_per_minute or float("inf")),
        (given + made) / (endpoint.tokens_per_minute or float("inf")),
    )
    hours = steps * BATCH_WINDOW_HOURS if endpoint.batch else minutes / 60
    return UncachedWork(dialogues_left, calls, given + made, endpoint.cost(given, made), hours)


def fetch(archive: Archive, work: Work, job: Job) -> float:
    """Run the dialogues to their end. `work` is gone through more than once. Returns the cost."""
    endpoint = archive.endpoint
    # One process at a time for a model: its limits then hold, and two runs buy nothing twice.
    waiting = f"waiting for another job that uses {endpoint.model}"
    with locked(model_folder(job.cache, endpoint) / "lock", lambda: job.note(waiting)):
        return _fetch(archive, work, job)


def _fetch(archive: Archive, work: Work, job: Job) -> float:
    endpoint = archive.endpoint
    earlier = Budget(endpoint, 0.0)
    if (journal := Journal.of(job.cache, endpoint)).pending():
        from mtrank.llm.batch import BatchRun

        # An earlier run's budget paid for these, whatever the settings are now.
        asyncio.run(BatchRun(archive, job, earlier).run(None))
    needed = estimate(archive, work)
    refuse_over_budget(needed.usd, job.budget_usd)
    budget = Budget(endpoint, job.budget_usd)
    if needed.calls:
        journal.refuse_open_batches_elsewhere()
        from mtrank.llm.batch import BatchRun
        from mtrank.llm.live import LiveRun

        asyncio.run((BatchRun if endpoint.batch else LiveRun)(archive, job, budget).run(work))
    return earlier.spent + budget.spent
