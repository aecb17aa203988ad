"""The settings that say what the site shows."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, PositiveInt

from mtrank.config.base import Exclusions, Names, Settings
from mtrank.config.rank import PairRankSettings, RankSettings
from mtrank.model.board import Board
from mtrank.model.methods import Status


class SiteSettings(Settings):
    publish_text: bool = False
    # All systems, a list of them, or {name: alias}.
    anonymous: Annotated[bool | Exclusions, Field(union_mode="left_to_right")] = False
    harmless: Names = []
    publish_warnings: Names = []
    authors: Names = []
    year: PositiveInt | None = None
    url: str = ""
    note: str = ""

    def alias_of(self, name: str) -> str:
        return self.anonymous.get(name, "") if isinstance(self.anonymous, dict) else ""


class PairRenderSettings(PairRankSettings):
    status: Status | None = None


class RenderSettings(RankSettings):
    """The site's own settings, and the ranking's, which its pages describe."""

    name: str
    title: str = ""
    introduction: str = ""
    constrained: str = ""
    links: dict[str, Annotated[str, Field(pattern=r"^(?:https?://|mailto:)\S+$")]] = {}
    status: Status = "preliminary"
    human_caveat: str = ""
    site: SiteSettings = SiteSettings()
    pairs: Mapping[str, PairRenderSettings] = {}

    def is_final(self, board: Board) -> bool:
        return (self.pairs.get(board.pair, PairRenderSettings()).status or self.status) == "final"
