"""The SDK's client, and what its errors mean."""

import re
import ssl
from typing import Any

import httpx2
import openai

from mtrank.llm.endpoint import OPENAI, Endpoint
from mtrank.problems import MtrankError, Problem

_NO_FUNDS = re.compile(
    r"insufficient_quota|credit_balance_exhausted|billing_not_active|_spend_limit_exceeded"
)
_ABOUT_THE_TEXT = re.compile(
    r"content_filter|content_policy|invalid_prompt|context.(length|size|window)|too many tokens"
)


def connect(endpoint: Endpoint, tls: ssl.SSLContext | bool = True) -> openai.AsyncOpenAI:
    """Make a client that never retries: its callers know the rate, the budget and what is safe."""
    http = openai.DefaultAsyncHttpxClient(
        verify=tls, trust_env=not endpoint.is_local, follow_redirects=False
    )
    options: dict[str, Any] = {
        "api_key": endpoint.key() or "none",
        "timeout": httpx2.Timeout(endpoint.timeout_s, connect=10),
        "max_retries": 0,
        "http_client": http,
    }
    if endpoint.api_version:
        return openai.AsyncAzureOpenAI(
            azure_endpoint=endpoint.address, api_version=endpoint.api_version, **options
        )
    client = openai.AsyncOpenAI(base_url=endpoint.address, **options)
    if endpoint.address != OPENAI:
        client.organization = client.project = None
    return client


def is_transient(error: openai.APIError) -> bool:
    if not isinstance(error, openai.APIStatusError):
        return True
    retry = error.response.headers.get("x-should-retry")
    worth_it = error.status_code in (408, 409, 429) or error.status_code >= 500
    return not _NO_FUNDS.search(str(error.body)) and (retry == "true" if retry else worth_it)


def may_be_billed(error: openai.APIError) -> bool:
    """Tell whether the server may have done the work, though no reply of use came."""
    return type(error) is openai.APIError or isinstance(error.__cause__, httpx2.ReadTimeout)


def is_completion(body: object) -> bool:
    match body:
        case {"choices": [{"message": dict()}, *_]}:
            return True
    return False


def refuses_the_text(status: int | None, body: object) -> bool:
    """Tell a filter or an overlong prompt, which costs one segment its score and stops nothing."""
    return status in (400, 413, 422) and bool(_ABOUT_THE_TEXT.search(str(body).lower()))


def retry_after(error: openai.APIError) -> float:
    headers = error.response.headers if isinstance(error, openai.APIStatusError) else {}
    for name, seconds in (("retry-after-ms", 1e-3), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", value := headers.get(name, "")):
            return float(value) * seconds
    return 0.0


def explain(endpoint: Endpoint, error: openai.APIError) -> MtrankError:
    if isinstance(error, openai.APIStatusError):
        return explain_status(endpoint, error.status_code, error.body)
    reason = str(error.__cause__ or "") or error.message
    cause = f"{endpoint.address} gives no usable answer: {reason}"
    cure = "Check 'base_url', 'timeout_s' and the server, and run again; every reply is kept."
    return MtrankError(Problem("no-server", without_key(endpoint, cause.rstrip(".") + "."), cure))


def explain_status(endpoint: Endpoint, status: int | None, body: object) -> MtrankError:
    if _NO_FUNDS.search(str(body)) or status == 402:
        code, cure = "no-funds", "Add funds, and run again; every reply so far is kept."
    elif status in (401, 403):
        code, cure = "bad-key", "Check the key, and that 'api_key_env' names its variable."
    elif status == 404 or "model_not_found" in str(body):
        code, cure = "unknown-model", "Check 'model' and 'base_url', and 'batch' if it is set."
    elif status in (400, 422):
        code, cure = "bad-request", "Check 'model', 'temperature' and 'max_tokens_key'."
    else:
        code, cure = "no-server", "Run again later; every reply so far is kept."
    said = body
    if isinstance(body, dict):
        said = ": ".join(str(body[key]) for key in ("code", "message") if body.get(key)) or body
    cause = f"{endpoint.address} answers {status} for {endpoint.model}: {said}"
    return MtrankError(Problem(code, without_key(endpoint, cause)[:400].rstrip(".") + ".", cure))


def without_key(endpoint: Endpoint, text: str) -> str:
    """Remove the key from a text: servers echo one that they refuse, whole or in part."""
    key = endpoint.key()
    return re.sub(r"\S*\*{4,}\S*", "[key]", text.replace(key, "[key]") if key else text)
