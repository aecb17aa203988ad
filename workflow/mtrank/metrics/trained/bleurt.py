"""BLEURT, from a checkpoint that the task names."""

from dataclasses import dataclass

from mtrank.metrics.trained.engine import Trained
from mtrank.metrics.trained.items import Scorer


@dataclass(frozen=True, kw_only=True)
class Bleurt(Trained):
    model: str = ""

    needs_sources = False

    def obstacle(self) -> str | None:
        hint = f"it has no default checkpoint; set 'define: {{{self.id}: {{model: ...}}}}'"
        return None if self.model else hint

    def load(self, revision: str | None) -> Scorer:
        from mtrank.metrics.trained.bleurt_scorer import RegressionScorer

        return RegressionScorer(self, revision)


METRICS = [Bleurt(id="bleurt", label="BLEURT")]
