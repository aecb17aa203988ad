"""Spacing requests evenly: under the stated limits, and under those that a server reveals."""

import asyncio
from collections import deque
from time import monotonic

from mtrank.llm.endpoint import Endpoint

_SHARE_OF_LIMIT = 0.99
_CATCH_UP_S = 0.03  # how much lateness may be made up for, since a sleep always overruns
_WINDOW_S = 10
_SLOWEST_PER_S = 0.2
_DOUBLING_S = 15


class Pacer:
    def __init__(self, endpoint: Endpoint) -> None:
        self._request_s = _seconds_each(endpoint.requests_per_minute)
        self._token_s = _seconds_each(endpoint.tokens_per_minute)
        self._next_request = self._next_token = self._started = monotonic()
        self._token_ratio = 1.0  # the server's count over ours
        self._accepted: deque[float] = deque()
        self._throttled: tuple[float, float] | None = None  # when, and to what rate

    async def wait(self, tokens: int) -> float:
        """Wait for a request's turn, and return the tokens booked. One caller at a time."""
        while (delay := max(self._next_request, self._next_token) - monotonic()) > 0:
            await asyncio.sleep(min(delay, 0.5))
        now, booked = monotonic(), tokens * self._token_ratio
        earliest = now - _CATCH_UP_S
        interval = max(self._request_s, 1 / self._learned_rate(now))
        self._next_request = max(self._next_request, earliest) + interval
        self._next_token = max(self._next_token, earliest) + booked * self._token_s
        self._accepted.append(now)
        while self._accepted[0] < now - _WINDOW_S:
            self._accepted.popleft()
        return booked

    def settle(self, estimated: int, booked: float, used: int) -> None:
        self._next_token += (used - booked) * self._token_s
        if used:
            self._token_ratio += 0.1 * (used / estimated - self._token_ratio)

    def throttle(self, sent: float) -> None:
        """Slow down after a 429, to just under the rate that the server has been taking."""
        now = monotonic()
        if self._accepted:
            self._accepted.pop()
        taken = len(self._accepted) / min(max(now - self._started, 1), _WINDOW_S)
        # Requests that were under way at the last cut say nothing about the rate since.
        is_news = not self._throttled or sent > self._throttled[0]
        rate = min(0.97 * taken, self._learned_rate(now) * (0.93 if is_news else 1))
        self._throttled = (now, max(rate, _SLOWEST_PER_S))

    def _learned_rate(self, now: float) -> float:
        """Give the rate to try. It climbs slowly near the one refused, and then ever faster."""
        if not self._throttled:
            return float("inf")
        since, rate = self._throttled
        return rate * (1 + ((now - since) / _DOUBLING_S) ** 2)


def _seconds_each(per_minute: float | None) -> float:
    return 60 / (per_minute * _SHARE_OF_LIMIT) if per_minute else 0.0
