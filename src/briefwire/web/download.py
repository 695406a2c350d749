"""One request and its reply, with a cap on what the body may expand to."""

import zlib
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing
from dataclasses import dataclass

import httpx

from briefwire.errors import Failure
from briefwire.web import USER_AGENT
from briefwire.web.failures import as_failure
from briefwire.web.guard import is_private, require_http

_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.8",
    "Accept-Encoding": "gzip",
}
_STEP_BYTES = 2**18
_INVALID = "the address is not a valid URL"


@dataclass(frozen=True)
class Reply:
    response: httpx.Response
    body: bytes
    """Empty unless the request succeeded. Longer than the limit if reading was stopped."""
    private: bool

    @property
    def redirect(self) -> httpx.URL | None:
        following = self.response.next_request
        return http_url(str(following.url)) if following else None


def http_url(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
    except (httpx.InvalidURL, ValueError):
        raise Failure(_INVALID) from None
    require_http(url)
    return url


async def download(
    client: httpx.AsyncClient,
    url: httpx.URL,
    *,
    limit: int,
    cookies: httpx.Cookies,
    headers: Mapping[str, str],
) -> Reply:
    """Follows no redirect and has no timeout: the caller checks each hop and holds the deadline."""
    try:
        request = client.build_request("GET", url, headers={**_HEADERS, **headers}, timeout=None)
        cookies.set_cookie_header(request)
        response = await client.send(request, stream=True, follow_redirects=False)
        async with aclosing(response):
            cookies.extract_cookies(response)
            body = await _body(response, limit) if response.is_success else b""
            return Reply(response, body, is_private(response))
    except httpx.HTTPError as error:
        raise as_failure(error) from error
    except (httpx.InvalidURL, ValueError):  # From the host's name, or a Location header.
        raise Failure(_INVALID) from None
    except zlib.error:
        raise Failure("the reply could not be decompressed") from None


async def _body(response: httpx.Response, limit: int) -> bytes:
    body = bytearray()
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd") or "," in encoding:
        raise Failure("the reply is compressed in a way that was not asked for")
    is_compressed = encoding in ("gzip", "x-gzip", "deflate")
    async for chunk in _inflated(response.aiter_raw()) if is_compressed else response.aiter_raw():
        body += chunk
        if len(body) > limit:
            break
    return bytes(body)


async def _inflated(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """In small steps. httpx inflates a chunk whole, and a chunk can grow a thousandfold."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # Either gzip's header or zlib's.
    async for chunk in chunks:
        while not inflater.eof and (piece := inflater.decompress(chunk, _STEP_BYTES)):
            yield piece
            chunk = inflater.unconsumed_tail
        if inflater.eof:
            return
    raise httpx.RemoteProtocolError("the compressed body is cut short")
