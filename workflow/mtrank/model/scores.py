"""One metric's scores on one board."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mtrank.model.arrays import Floats, StoredFloats
from mtrank.model.board import Board
from mtrank.problems import Problem


@dataclass(frozen=True)
class Scores:
    metric: str
    board: Board
    signature: str
    by_system: dict[str, float]
    # What Metric.measure gives, with the systems in the order of `by_system`.
    by_segment: StoredFloats | None = None
    cut: dict[str, int] = field(default_factory=dict)  # segments past the model's limit, by system
    cost_usd: float = 0.0

    def rows(self, systems: list[str]) -> Floats:
        """Give these systems' part of `by_segment`, in this order."""
        assert self.by_segment is not None
        places = {system: at for at, system in enumerate(self.by_system)}
        return self.by_segment[[places[system] for system in systems]]

    def missing(self) -> dict[str, int]:
        """Count the segments without a score, for each system that has any."""
        if self.by_segment is None or self.by_segment.ndim > 2:
            return {}
        counts = np.isnan(self.by_segment).sum(axis=1).tolist()
        return {system: n for system, n in zip(self.by_system, counts, strict=True) if n}

    def coverage_problems(self, max_share: float) -> list[Problem]:
        problems = []
        total = 0 if self.by_segment is None else self.by_segment.shape[1]
        for system, missing in self.missing().items():
            share = missing / total
            cause = f"'{system}' has no {self.metric} score for {missing} of {total} segments"
            found = partial(Problem, "missing-scores", pair=self.board.pair, system=system)
            if share > max_share:
                cause += f" ({share:.1%}), above max_missing_share ({max_share:.1%})."
                cure = "Supply the scores, exclude the system, or raise the setting."
                problems.append(found(cause, cure))
            else:
                problems.append(found(f"{cause}; its mean leaves them out.", severity="warning"))
        return problems
