"""What people found in one pair. No annotator's id is kept."""

from dataclasses import dataclass
from typing import Literal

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
