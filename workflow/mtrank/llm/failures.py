"""What it means when a request gets no reply."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mtrank.llm.endpoint import Endpoint
from mtrank.problems import MtrankError, Problem

_NO_FUNDS = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing_not_active|_spend_limit_exceeded"
)
_ABOUT_THE_TEXT = re.compile(
    r"content_filter|content_policy|invalid_prompt|context.(length|size|window)|too many tokens"
)
_ABOUT_SETTINGS = re.compile(
    r"temperature|max_\w*tokens|reasoning_effort|model_not_found|un(supported|known).parameter"
)
_UNCLEAR = (400, 403, 413, 422, 498, 500)


@dataclass(frozen=True)
class Failure:
    status: int | None  # None if no usable answer came
    body: object  # the error that the server sent, or what went wrong
    headers: Mapping[str, str] = field(default_factory=dict)
    may_be_billed: bool = False
    is_broken_off: bool = False  # a reply came, and says that the server gave up on it

    @property
    def is_transient(self) -> bool:
        if self.status is None:
            return True
        retry = self.headers.get("x-should-retry")
        worth_it = self.status in (408, 409, 429) or self.status >= 500
        return not _NO_FUNDS.search(str(self.body)) and (retry == "true" if retry else worth_it)

    @property
    def is_about_the_text(self) -> bool:
        """Whether it is a filter or an overlong prompt, which costs one segment its score."""
        return self.status in (400, 413, 422) and bool(
            _ABOUT_THE_TEXT.search(str(self.body).lower())
        )

    @property
    def may_be_about_the_text(self) -> bool:
        """Whether servers answer so both to one text and, when all is wrong, to any."""
        said = str(self.body).lower()
        is_general = _NO_FUNDS.search(said) or (self.status == 400 and _ABOUT_SETTINGS.search(said))
        return self.is_broken_off or (self.status in _UNCLEAR and not is_general)

    @property
    def retry_after(self) -> float:
        for name, seconds in (("retry-after-ms", 1e-3), ("retry-after", 1.0)):
            if re.fullmatch(r"\d+(\.\d+)?", value := self.headers.get(name, "")):
                return float(value) * seconds
        return 0.0

    def explained(self, endpoint: Endpoint) -> MtrankError:
        status, body = self.status, self.body
        said = body
        if isinstance(body, dict):
            said = ": ".join(str(body[key]) for key in ("code", "message") if body.get(key)) or body
        cause = f"{endpoint.address} answers {status} for {endpoint.model}: {said}"
        if status is None:
            cause = f"{endpoint.address} gives no usable answer: {said}"
            code = "no-server"
            cure = (
                "Check 'base_url', 'timeout_s' and the server, and run again; every reply is kept."
            )
        elif _NO_FUNDS.search(str(body)) or status == 402:
            code, cure = "no-funds", "Add funds, and run again; every reply so far is kept."
        elif status in (401, 403):
            code, cure = "bad-key", "Check the key, and that 'api_key_env' names its variable."
        elif status == 404 or "model_not_found" in str(body):
            code = "unknown-model"
            cure = "Check 'model', 'base_url' and any 'batch'. Has the model been retired?"
        elif status in (400, 422):
            code = "bad-request"
            cure = "Check 'model', 'temperature', 'reasoning_effort' and 'max_tokens_key'."
        else:
            code, cure = "no-server", "Run again later; every reply so far is kept."
        return MtrankError(
            Problem(code, _without_key(endpoint, cause)[:400].rstrip(".") + ".", cure)
        )


class InDoubtError(Exception):
    """Many requests have failed in a row, each in a way that may be about its text."""


def _without_key(endpoint: Endpoint, text: str) -> str:
    """Remove the key from a text: servers echo one that they refuse, whole or in part."""
    key = endpoint.key()
    return re.sub(r"\S*\*{4,}\S*", "[key]", text.replace(key, "[key]") if key else text)
