"""LLM judges, after the GEMBA protocols. llm/prompt_files/ has their prompts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar

from annotated_types import Gt

from mtrank.files.cache import digest
from mtrank.llm.endpoint import COHERE, Endpoint
from mtrank.llm.estimates import estimate
from mtrank.llm.prompts import load_prompt
from mtrank.llm.replies import Archive
from mtrank.metrics.base import Family, Measurement, Metric, References
from mtrank.metrics.judges.judging import Judging
from mtrank.metrics.judges.protocol import Protocol
from mtrank.model.corpus import Corpus
from mtrank.model.work import Job, UncachedWork


@dataclass(frozen=True, kw_only=True)
class Judge(Metric, Endpoint):
    decimals: int = 1
    prompt: Path | None = None
    attempts: Annotated[int, Gt(0)] = 3

    family = Family.JUDGE
    references = References.UNUSED
    is_costly = True
    needs_sources = True
    bounds = (0.0, 100.0)
    protocol: ClassVar[str]
    steps: ClassVar[tuple[str, ...]]  # what the judge is asked for, in turn

    def settings(self) -> dict[str, object]:
        fixed = {"protocol": self.protocol, "prompt": self._questions().prompt.digest}
        # Signatures are published, and a local server may know a model by its path.
        is_path = self.model.startswith(("/", "~", "."))
        shown = {"model": Path(self.model).name if is_path else self.model}
        shown |= {
            key: self.sampling[key]
            for key in ("temperature", "reasoning_effort")
            if key in self.sampling
        }
        shown |= {"options": digest(self.request_options)[:8]} if self.request_options else {}
        return fixed | shown | {"max_tokens": self.token_limit, "attempts": self.attempts}

    def check_access(self) -> None:
        self.key()

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> UncachedWork:
        return estimate(Archive(cache, self), Judging(self._questions(), corpora, self))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        judging = Judging(self._questions(), corpora, self)
        return judging.measure(Archive(job.cache, self), job, self.signature())

    def _questions(self) -> Protocol:
        prompt = load_prompt(self.prompt, self.protocol, self.steps)
        return Protocol(prompt, self.bounds, self.token_limit, self.attempts)


class GembaEsa(Judge):
    protocol = "gemba-esa"
    steps = ("errors", "score")


class GembaMqm(Judge):
    bounds = (-25.0, 0.0)
    protocol = "gemba-mqm"
    steps = ("errors",)


class GembaDa(Judge):
    protocol = "gemba-da"
    steps = ("score",)


METRICS = [
    GembaEsa(
        id="gemba-esa-gpt-6.2-sol",
        label="GEMBA-ESA GPT-6.2 Sol",
        model="gpt-6.2-sol",
        reasoning_effort="low",
        sample_offset=0,
    ),
    # OpenAI shuts it down on 2027-01-14. It still serves imported scores and cached replies.
    GembaEsa(
        id="gemba-esa-gpt-4.1",
        label="GEMBA-ESA GPT-4.1",
        aliases=("GEMBA-ESA-GPT4.1",),
        model="gpt-4.1",
        sample_offset=0,
    ),
    GembaEsa(
        id="gemba-esa-command-a",
        label="GEMBA-ESA Command A",
        aliases=("GEMBA-ESA-CMDA",),
        model="command-a-03-2025",
        base_url=COHERE,
        requests_per_minute=500,
        sample_offset=0.5,
    ),
]
