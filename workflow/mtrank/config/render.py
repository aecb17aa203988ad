"""The settings that say what the site shows."""

from typing import Annotated

from pydantic import Field, PositiveInt

from mtrank.config.base import Exclusions, Names, Settings
from mtrank.config.rank import RankSettings


class SiteSettings(Settings):
    publish_text: bool = False
    # All systems, a list of them, or {name: alias}.
    anonymous: Annotated[bool | Exclusions, Field(union_mode="left_to_right")] = False
    harmless: Names = []
    publish_warnings: Names = []
    authors: Names = []
    year: PositiveInt | None = None
    url: str = ""


class RenderSettings(RankSettings):
    """The site's own settings, and the ranking's, which its pages describe."""

    name: str
    human_caveat: str = ""  # why the human ranking is not final
    site: SiteSettings = SiteSettings()
