"""Sending one chat request. OpenAI's SDK would spend several times as long on each."""

import json
import os
import ssl
from typing import Any, Self
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import truststore

from mtrank.llm.endpoint import OPENAI, Endpoint
from mtrank.llm.failures import Failure
from mtrank.llm.replies import is_completion
from mtrank.runtime.package import VERSION

_ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


class ChatClient:
    """It never retries: its caller knows the rate, the budget and what is safe."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._url, key = f"{endpoint.address}/chat/completions", endpoint.key() or "none"
        headers = {"Authorization": f"Bearer {key}"}
        if endpoint.api_version:
            deployment = f"openai/deployments/{quote(endpoint.model)}"
            query = f"api-version={quote(endpoint.api_version)}"
            self._url = f"{endpoint.address}/{deployment}/chat/completions?{query}"
            headers = {"api-key": key}
        elif endpoint.address == OPENAI:
            headers |= {name: os.environ[own] for name, own in _ACCOUNT.items() if os.getenv(own)}
        url, proxies = urlsplit(self._url), getproxies()
        is_direct = endpoint.is_local or proxy_bypass(url.netloc)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            ),
            headers=headers | {"User-Agent": f"mtrank/{VERSION}"},
            timeout=aiohttp.ClientTimeout(sock_connect=10, sock_read=endpoint.timeout_s),
            proxy=None if is_direct else proxies.get(url.scheme) or proxies.get("all"),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def complete(self, body: dict[str, Any]) -> dict[str, Any] | Failure:
        try:
            async with self._session.post(self._url, json=body, allow_redirects=False) as answer:
                content = await answer.read()
        except aiohttp.ClientError as error:
            was_read = isinstance(error, aiohttp.SocketTimeoutError | aiohttp.ClientPayloadError)
            return Failure(None, str(error) or type(error).__name__, may_be_billed=was_read)
        try:
            said = json.loads(content)
        except ValueError:
            said = content[:400].decode(errors="replace")
        if answer.status >= 300:
            inner = said.get("error", said) if isinstance(said, dict) else said
            return Failure(answer.status, inner, answer.headers)
        if is_completion(said):
            return dict(said)
        match said:  # gateways report a failure behind them with the status 200
            case {"error": {"code": int(status)} as inner} if status >= 400:
                return Failure(status, inner, answer.headers)
            case {"error": inner} if inner:
                return Failure(500, inner, answer.headers)
        return Failure(None, "it is not a chat completion", may_be_billed=True)
