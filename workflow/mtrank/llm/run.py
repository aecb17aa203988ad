"""Getting dialogues' replies into the cache: a probe first, and then the rest."""

import asyncio
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from mtrank.files.locks import locked
from mtrank.llm.budget import Budget
from mtrank.llm.dialogue import Dialogue, Request, Work
from mtrank.llm.estimates import survey
from mtrank.llm.failures import InDoubtError
from mtrank.llm.journal import Journal
from mtrank.llm.probe import PROBE, probe
from mtrank.llm.replies import Archive, model_folder
from mtrank.model.work import Job, UncachedWork
from mtrank.problems import MtrankError, Problem


class Task(Protocol):
    """Dialogues that can be gone through more than once."""

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[Any]]]]: ...

    def is_usable(self, outcome: Any) -> bool: ...

    def harmless(self) -> Dialogue[Any]:
        """Start a dialogue about a text that no server objects to."""

    def too_dear(self, needed: UncachedWork, left_usd: float) -> Problem:
        """Report that the rest does not fit what is left of the budget."""


def fetch(archive: Archive, task: Task, job: Job) -> float:
    """Run the dialogues to their end. Returns the cost."""
    endpoint = archive.endpoint
    # One process at a time for a model: its limits then hold, and two runs buy nothing twice.
    waiting = f"waiting for another job that uses {endpoint.model}"
    with locked(model_folder(job.cache, endpoint) / "lock", lambda: job.note(waiting)):
        return _fetch(archive, task, job)


def _fetch(archive: Archive, task: Task, job: Job) -> float:
    endpoint = archive.endpoint
    earlier, budget = Budget(endpoint, 0.0), Budget(endpoint, job.budget_usd)
    if (journal := Journal.of(job.cache, endpoint)).pending():
        from mtrank.llm.batch import BatchRun

        # An earlier run's budget paid for these, whatever the settings are now.
        asyncio.run(BatchRun(archive, job, earlier).run(None))
    needed = survey(archive, task)
    if needed.work.usd > job.budget_usd:
        raise MtrankError(task.too_dear(needed.work, job.budget_usd))
    if needed.open:
        journal.refuse_open_batches_elsewhere()
        quiet = replace(job, advance=lambda _: None)
        if len(needed.open) > PROBE:
            job.note("probing")
            probe(
                archive,
                task,
                needed,
                lambda part: _run(archive, part, task, quiet, budget),
                task.is_usable,
            )
            left_usd = job.budget_usd - budget.spent
            if needed.work.usd and (rest := survey(archive, task).work).usd > left_usd:
                found = task.too_dear(rest, left_usd)
                cause = f"A probe has shown what {endpoint.model} really takes. {found.cause}"
                raise MtrankError(replace(found, cause=cause))
        _run(archive, task, task, job, budget)
    return earlier.spent + budget.spent


def _run(archive: Archive, work: Work, task: Task, job: Job, budget: Budget) -> None:
    """Run the work. Requests that fail count as missing only if the server answers another."""
    if archive.endpoint.batch:
        from mtrank.llm.batch import BatchRun as Runner
    else:
        from mtrank.llm.live import LiveRun as Runner  # type: ignore[assignment]

    with suppress(InDoubtError):
        asyncio.run(Runner(archive, job, budget).run(work))
    if not archive.suspects:
        return
    failure, quiet = next(iter(archive.suspects.values())), replace(job, advance=lambda _: None)
    archive.declined.difference_update(archive.suspects)
    archive.suspects.clear()
    # Its number is one that no cached request has.
    test = replace(next(task.harmless()), attempt=-random.randrange(1 << 30, 1 << 60))
    asyncio.run(Runner(archive, quiet, budget, is_healthy=True).run(_Lone(test)))
    if archive.suspects:
        raise failure.explained(archive.endpoint)
    asyncio.run(Runner(archive, quiet, budget, is_healthy=True).run(work))
    if any(fault.is_broken_off for fault in archive.suspects.values()):
        job.ask_again()
    archive.suspects.clear()


@dataclass(frozen=True)
class _Lone:
    request: Request

    def __iter__(self) -> Iterator[tuple[str, Iterable[Dialogue[Any]]]]:
        def ask() -> Dialogue[None]:
            yield self.request

        yield "health", [ask()]
