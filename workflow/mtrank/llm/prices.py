"""What a provider charges for a model, by the genai-prices package."""

from functools import cache
from typing import NamedTuple

_TOKENS = 1000  # few, so that no tier for long prompts applies


class Prices(NamedTuple):
    """Dollars for a million tokens."""

    input: float
    cached_input: float
    output: float
    cache_write: float


@cache
def listed_prices(address: str, model: str) -> Prices | None:
    from genai_prices import Usage, calc_price

    def rate(**tokens: int) -> float:
        found = calc_price(Usage(**tokens), model, provider_api_url=address)
        return float(found.total_price * 1_000_000 / _TOKENS)

    try:
        prices = Prices(
            rate(input_tokens=_TOKENS),
            rate(input_tokens=_TOKENS, cache_read_tokens=_TOKENS),
            rate(output_tokens=_TOKENS),
            rate(input_tokens=_TOKENS, cache_write_tokens=_TOKENS),
        )
    except LookupError:
        return None
    return prices if prices.output else None
