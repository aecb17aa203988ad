"""LLM judges, after the GEMBA protocols. scoring/judges/ has the dialogues and the prompts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar

from annotated_types import Gt

from mtrank.llm.endpoint import COHERE, Endpoint
from mtrank.metrics.base import Estimate, Family, Job, Measurement, Metric, References
from mtrank.model.corpus import Corpus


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
        from mtrank.llm.prompts import load_prompt

        prompt = load_prompt(self.prompt, self.protocol, self.steps)
        fixed = {"protocol": self.protocol, "prompt": prompt.digest}
        # Signatures are published, and a local server may know a model by its path.
        is_path = self.model.startswith(("/", "~", "."))
        shown = self.sampling() | {"model": Path(self.model).name if is_path else self.model}
        return fixed | shown | {"max_tokens": self.max_tokens, "attempts": self.attempts}

    def check_access(self) -> None:
        self.key()

    def estimate(self, corpora: Iterable[Corpus], cache: Path) -> Estimate:
        from mtrank.llm.replies import Archive
        from mtrank.llm.run import estimate
        from mtrank.metrics.judges.judging import Judging

        return estimate(Archive(cache, self), Judging(self, corpora))

    def measure_all(self, corpora: Iterable[Corpus], job: Job) -> Iterator[Measurement]:
        from mtrank.metrics.judges.judging import Judging

        return Judging(self, corpora).measure(job)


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
        id="gemba-esa-gpt-4.1",
        label="GEMBA-ESA GPT-4.1",
        aliases=("GEMBA-ESA-GPT4.1",),
        model="gpt-4.1",
    ),
    GembaEsa(
        id="gemba-esa-command-a",
        label="GEMBA-ESA Command A",
        aliases=("GEMBA-ESA-CMDA",),
        model="command-a-03-2025",
        base_url=COHERE,
        requests_per_minute=500,
    ),
]
