"""The settings that say which submissions `mtrank add` takes."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta, timezone
from typing import Annotated

from pydantic import BeforeValidator, PositiveInt

from mtrank.config.base import Layered, Settings

_ANYWHERE_ON_EARTH = timezone(timedelta(hours=-12))


def parse_time(written: object) -> datetime:
    try:
        moment = datetime.fromisoformat(str(written))
    except ValueError:
        moment = None
    if not (moment and moment.tzinfo):
        raise ValueError("Write a time with its zone, such as 2027-03-01T23:59+01:00.")
    return moment


def _deadline(written: object) -> datetime:
    """Read a time, or a day, which ends when it has ended everywhere."""
    try:
        return datetime.combine(date.fromisoformat(str(written)), time.max, _ANYWHERE_ON_EARTH)
    except ValueError:
        return parse_time(written)


class PairInboxSettings(Settings):
    deadline: Annotated[datetime, BeforeValidator(_deadline)] | None = None
    max_runs: PositiveInt | None = None


class InboxSettings(PairInboxSettings, Layered):
    pairs: Mapping[str, PairInboxSettings] = {}

    def limits_of(self, pair: str) -> tuple[datetime | None, int | None]:
        """Give the pair's deadline, and the most runs that a team may have in it."""
        own = self.pairs.get(pair, self)
        return own.deadline or self.deadline, own.max_runs or self.max_runs
