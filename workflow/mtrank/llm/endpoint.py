"""A model behind an OpenAI-compatible server: its address, limits and prices."""

import ipaddress
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal
from urllib.parse import urlsplit

from annotated_types import Ge, Gt, Le

from mtrank.files import layout
from mtrank.llm.prices import Prices, listed_prices
from mtrank.problems import MtrankError, Problem

OPENAI = "https://api.openai.com/v1"
COHERE = "https://api.cohere.ai/compatibility/v1"

Price = Annotated[float, Ge(0)]  # dollars for a million tokens

# OpenAI's models that reason unless they are told not to. They refuse a temperature.
_REASONERS = re.compile(r"(?!.*chat)(?:o\d|gpt-5(?:-|$)|gpt-5\.[5-9]|gpt-[6-9])")
# The tokens that a model is assumed to think in, until its bills tell.
_THOUGHTS = {"minimal": 50, "low": 300, "high": 3000, "xhigh": 6000, "max": 6000}
_ROOM_FOR_THOUGHTS = 8192
_OWN_OPTIONS = {"model", "messages", "temperature", "reasoning_effort", "n", "stream"}
# A provider's usual key goes to that provider alone, never to another base_url.
_KEYS = {OPENAI: "OPENAI_API_KEY", COHERE: "COHERE_API_KEY"}


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    model: str
    base_url: str = OPENAI
    api_key_env: str | None = None
    api_version: str | None = None  # Azure's
    concurrency: Annotated[int, Gt(0)] = 32
    requests_per_minute: Annotated[float, Gt(0)] | None = None
    tokens_per_minute: Annotated[float, Gt(0)] | None = None
    timeout_s: Annotated[float, Gt(0)] = 300
    batch: bool = False
    temperature: Annotated[float, Ge(0), Le(2)] | Literal["default"] | None = None
    reasoning_effort: str | None = None
    request_options: dict[str, Any] | str = ""  # held as JSON, so that an endpoint can be hashed
    max_tokens: Annotated[int, Gt(0)] | None = None
    max_tokens_key: Literal["max_tokens", "max_completion_tokens"] | None = None
    input_price: Price | None = None
    cached_input_price: Price | None = None
    output_price: Price | None = None

    reply_tokens: ClassVar[int] = 512

    def __post_init__(self) -> None:
        url = urlsplit(self.base_url)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError("'base_url' must start with http:// or https://.")
        if url.username or url.query:
            raise ValueError("'base_url' must hold no login and no query. Use 'api_key_env'.")
        if self.api_key_env and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.api_key_env):
            raise ValueError("'api_key_env' names a variable, such as MY_KEY. It is not the key.")
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError(f"Set both 'input_price' and 'output_price' for {self.model}.")
        options = self.request_options or {}
        with suppress(ValueError):
            options = json.loads(options) if isinstance(options, str) else options
        if not isinstance(options, dict) or any(
            k in _OWN_OPTIONS or (k.startswith("max_") and "tokens" in k) for k in options
        ):
            raise ValueError("'request_options' maps parameters that have no setting of their own.")
        object.__setattr__(
            self, "request_options", json.dumps(options, sort_keys=True) if options else ""
        )

    @property
    def reasons(self) -> bool:
        effort = self.reasoning_effort
        return effort != "none" if effort else bool(_REASONERS.match(self.model))

    @property
    def token_limit(self) -> int:
        return self.max_tokens or self.reply_tokens + _ROOM_FOR_THOUGHTS * self.reasons

    @property
    def thought_tokens(self) -> int:
        return _THOUGHTS.get(self.reasoning_effort or "", 1000) * self.reasons

    @property
    def address(self) -> str:
        return self.base_url.rstrip("/")

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.base_url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @cached_property
    def prices(self) -> Prices:
        if self.input_price is not None and self.output_price is not None:
            found = Prices(self.input_price, self.input_price, self.output_price, self.input_price)
        elif self.is_local:
            found = Prices(0, 0, 0, 0)
        # The name of an Azure deployment need not be its model's.
        elif not self.api_version and (listed := listed_prices(self.address, self.model)):
            found = listed
        else:
            cause = f"The price of {self.model} at {self.address} is not known."
            cure = (
                "Set both 'input_price' and 'output_price', in dollars for a million tokens, so "
                "that the budget can hold. 0 means free."
            )
            raise MtrankError(Problem("no-price", cause, cure, layout.CONFIG))
        own = self.cached_input_price
        return found if own is None else found._replace(cached_input=own)

    def cost(self, given: float, made: float, cached: int = 0, written: int = 0) -> float:
        """Price tokens of input and output. Of the input, some were read from or put in a cache."""
        rates = self.prices
        full = (given - cached - written) * rates.input + made * rates.output
        full += cached * rates.cached_input + written * rates.cache_write
        return full / 1e6 * (0.5 if self.batch else 1)

    def key(self) -> str | None:
        name = self.api_key_env or _KEYS.get(self.address)
        key = os.environ.get(name, "").strip() if name else None
        if key is not None and not (key and key.isascii() and key.isprintable()):
            cause = f"{self.model} needs a key, and {name} holds none."
            raise MtrankError(Problem("no-key", cause, f"Run: export {name}=YOUR_KEY"))
        return key

    @cached_property
    def sampling(self) -> dict[str, Any]:
        """The parameters that shape a reply. By default, only those that every provider takes."""
        found = {"model": self.model, **json.loads(str(self.request_options) or "{}")}
        if self.reasoning_effort:
            found["reasoning_effort"] = self.reasoning_effort
        if self.temperature != "default" and (self.temperature is not None or not self.reasons):
            found["temperature"] = float(self.temperature or 0)
        return found

    @cached_property
    def identity(self) -> dict[str, Any]:
        """What replies are cached under. There, an unset temperature has always been 0."""
        return ({"temperature": 0.0} if self.temperature is None else {}) | self.sampling

    def body(self, messages: list[dict[str, str]], max_tokens: int) -> dict[str, Any]:
        is_openai = self.address == OPENAI or self.api_version
        key = self.max_tokens_key or ("max_completion_tokens" if is_openai else "max_tokens")
        return self.sampling | {key: max_tokens, "messages": messages}


@dataclass(frozen=True, kw_only=True)
class Translator(Endpoint):
    prompt: Path | None = None

    reply_tokens = 8192
