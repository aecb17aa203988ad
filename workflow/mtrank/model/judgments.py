"""What people found in one pair. No annotator's id is kept."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from mtrank.model.arrays import StoredFloats

Protocol = Literal["ESA", "DA", "MQM", "scores", "HTER"]


@dataclass(frozen=True)
class PostEdit:
    system: str
    segment: int
    translation: str
    edited: str


@dataclass(frozen=True)
class Judgments:
    """People's scores in one board. Higher is better, so MQM's penalties are negated."""

    protocol: Protocol  # HTER if there are post-edits and no scores
    systems: list[str]  # those with scores; a reference that people judged is one of them
    by_system: list[float] | None  # where scores were given by system
    by_segment: StoredFloats | None  # by system and segment, repeats averaged; NaN if not judged
    post_edits: list[PostEdit]
    count: int
    annotators: int  # 0 if the files do not say
    # A row for each score by segment: its system's place in `systems`, its segment, a number for
    # its annotator (-1 if unknown), and the score.
    ratings: StoredFloats | None = None
    is_negated: bool = False  # the task said that lower is better
    documents: list[str] = field(default_factory=list)  # by segment, where only the judgments tell

    def without(self, unranked: Collection[str]) -> "Judgments":
        """Leave out the judgments of some systems."""
        kept = [at for at, name in enumerate(self.systems) if name not in unranked]
        ratings, count = self.ratings, self.count
        if ratings is not None:
            ratings = ratings[np.isin(ratings[:, 0], kept)]
            ratings[:, 0] = np.searchsorted(kept, ratings[:, 0])
            count -= len(np.asarray(self.ratings)) - len(ratings)
        return replace(
            self,
            systems=[self.systems[at] for at in kept],
            by_system=self.by_system and [self.by_system[at] for at in kept],
            by_segment=self.by_segment[kept] if self.by_segment is not None and kept else None,
            post_edits=[edit for edit in self.post_edits if edit.system not in unranked],
            count=count,
            ratings=ratings if kept else None,
        )
