"""A model behind an OpenAI-compatible server: its address, limits and prices."""

import ipaddress
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from annotated_types import Ge, Gt, Le

from mtrank.problems import MtrankError, Problem

OPENAI = "https://api.openai.com/v1"
COHERE = "https://api.cohere.ai/compatibility/v1"

Price = Annotated[float, Ge(0)]  # dollars for a million tokens

# Input, cached input and output. Prices change: a task can set its own.
_PRICES = {
    (OPENAI, "gpt-4.1"): (2.00, 0.50, 8.00),
    (COHERE, "command-a-03-2025"): (2.50, 2.50, 10.00),
}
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
    temperature: Annotated[float, Ge(0), Le(2)] | Literal["default"] = 0.0
    max_tokens: Annotated[int, Gt(0)] = 512
    max_tokens_key: Literal["max_tokens", "max_completion_tokens"] | None = None
    input_price: Price | None = None
    cached_input_price: Price | None = None
    output_price: Price | None = None

    def __post_init__(self) -> None:
        url = urlsplit(self.base_url)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError("'base_url' must start with http:// or https://.")
        if url.username or url.query:
            raise ValueError("'base_url' must hold no login and no query. Use 'api_key_env'.")
        if self.api_key_env and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.api_key_env):
            raise ValueError("'api_key_env' names a variable, such as MY_KEY. It is not the key.")
        self.prices()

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

    def prices(self) -> tuple[float, float, float]:
        known = _PRICES.get((self.address, self.model), (0.0, 0.0, 0.0) if self.is_local else None)
        if self.input_price is None and self.output_price is None and known:
            plain, cached, output = known
        elif self.input_price is not None and self.output_price is not None:
            plain, cached, output = self.input_price, self.input_price, self.output_price
        else:
            raise ValueError(
                f"Set both 'input_price' and 'output_price' for {self.model}, in dollars for a "
                "million tokens, so that the budget can hold. 0 means free."
            )
        return plain, cached if self.cached_input_price is None else self.cached_input_price, output

    def cost(self, input_tokens: float, output_tokens: float, cached_tokens: int = 0) -> float:
        plain, cached, output = self.prices()
        full = (input_tokens - cached_tokens) * plain + cached_tokens * cached
        return (full + output_tokens * output) / 1e6 * (0.5 if self.batch else 1)

    def key(self) -> str | None:
        name = self.api_key_env or _KEYS.get(self.address)
        key = os.environ.get(name, "").strip() if name else None
        if key is not None and not (key and key.isascii() and key.isprintable()):
            cause = f"{self.model} needs a key, and {name} holds none."
            raise MtrankError(Problem("no-key", cause, f"Run: export {name}=YOUR_KEY"))
        return key

    def sampling(self) -> dict[str, Any]:
        """Give the parameters that shape a reply: only those that every provider takes."""
        if self.temperature == "default":
            return {"model": self.model}
        return {"model": self.model, "temperature": float(self.temperature)}

    def body(self, messages: list[dict[str, str]], max_tokens: int) -> dict[str, Any]:
        is_openai = self.address == OPENAI or self.api_version
        key = self.max_tokens_key or ("max_completion_tokens" if is_openai else "max_tokens")
        return self.sampling() | {key: max_tokens, "messages": messages}


@dataclass(frozen=True, kw_only=True)
class Translator(Endpoint):
    max_tokens: Annotated[int, Gt(0)] = 8192
    prompt: Path | None = None
