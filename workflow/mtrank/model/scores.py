"""One metric's scores on one board."""

from dataclasses import dataclass, field, replace
from functools import partial

from mtrank.model.arrays import Floats, StoredFloats
from mtrank.model.board import Board
from mtrank.model.methods import MissingScores
from mtrank.problems import Problem

_EFFECTS = {
    "worst": "each gets the worst score that any system has there, or is left out if none has one",
    "skip": "its mean leaves them out",
}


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
    left_out: list[int] = field(default_factory=list)  # segments that lack a reference
    missing: dict[str, int] = field(default_factory=dict)  # other segments with no score, by system
    unsampled: list[int] = field(default_factory=list)  # so that `by_system` is an estimate
    # For an estimate, once the other metrics have had their say: the terms whose mean it is.
    terms: StoredFloats | None = None

    @property
    def sample_size(self) -> int:
        """The number of segments that were to be scored."""
        size = 0 if self.by_segment is None else self.by_segment.shape[1]
        return size - len(self.left_out) - len(self.unsampled)

    def term_rows(self, systems: list[str]) -> Floats:
        """Give what these systems' scores are made of: `terms`, or else `by_segment`."""
        return (self if self.terms is None else replace(self, by_segment=self.terms)).rows(systems)

    def rows(self, systems: list[str]) -> Floats:
        """Give these systems' part of `by_segment`, in this order."""
        assert self.by_segment is not None
        places = {system: at for at, system in enumerate(self.by_system)}
        return self.by_segment[[places[system] for system in systems]]

    def of(self, systems: list[str]) -> "Scores":
        """Keep only these systems' scores."""
        return replace(
            self,
            by_system={system: self.by_system[system] for system in systems},
            by_segment=None if self.by_segment is None else self.rows(systems),
        )

    def coverage_problems(self, max_share: float, rule: MissingScores = "worst") -> list[Problem]:
        problems, total = [], self.sample_size
        for system, missing in self.missing.items():
            share = missing / total
            cause = f"'{system}' has no {self.metric} score for {missing} of {total} segments"
            pair, name = self.board.pair, self.board.test_set
            found = partial(Problem, "missing-scores", pair=pair, system=system, test_set=name)
            if share > max_share:
                cause += f" ({share:.1%}), above max_missing_share ({max_share:.1%})."
                cure = "Supply the scores, exclude the system, or raise the setting."
                problems.append(found(cause, cure))
            else:
                problems.append(found(f"{cause}; {_EFFECTS[rule]}.", severity="warning"))
        return problems
