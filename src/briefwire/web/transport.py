"""The transport of our httpx clients. It takes each request the way that `Proxies` says."""

import os
import ssl
from functools import cache

import httpcore
import httpx

from briefwire.errors import Failure
from briefwire.web.proxies import Proxies
from briefwire.web.tunnels import SIGN_IN, ToProxy, Tunnel, credentials, is_socks

_DIRECT = httpcore.AnyIOBackend()


class Transport(httpx.AsyncBaseTransport):
    """It has no address guard. A proxy's refusal is raised as a `Failure`."""

    def __init__(self) -> None:
        self._proxies = Proxies()
        self._tls = _tls(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
        self._pools: dict[httpcore.AsyncNetworkBackend, _Pool] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if proxy := self._proxies.for_url(request.url):
            return await self._send_by_name(request, proxy)
        return await self._send(request, _DIRECT)

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def _send_by_name(self, request: httpx.Request, proxy: httpx.Proxy) -> httpx.Response:
        to_proxy = ToProxy(proxy, self._tls)
        if request.url.scheme == "https" or is_socks(proxy):
            return await self._send(request, Tunnel(to_proxy))
        # Many proxies allow tunnels only to port 443, and take plain HTTP as whole requests.
        response = await self._send(request, to_proxy)
        if response.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            await response.aclose()
            raise Failure(SIGN_IN)
        return response

    async def _send(
        self, request: httpx.Request, backend: httpcore.AsyncNetworkBackend
    ) -> httpx.Response:
        if backend not in self._pools:
            self._pools[backend] = _Pool(self._connections(backend))
        return await self._pools[backend].handle_async_request(request)

    def _connections(self, backend: httpcore.AsyncNetworkBackend) -> httpcore.AsyncConnectionPool:
        forwarding = None
        if isinstance(backend, ToProxy):
            # The backend knows the proxy's address, and whether it speaks TLS.
            forwarding = httpcore.Proxy("http://proxy", headers=credentials(backend.proxy))
        return httpcore.AsyncConnectionPool(
            ssl_context=self._tls,
            proxy=forwarding,
            max_connections=200,
            max_keepalive_connections=20,
            keepalive_expiry=5,
            network_backend=backend,
        )


@cache
def _tls(*trusted: str | None) -> ssl.SSLContext:
    """Loading the certificates is slow. httpx reads the variables itself, and they are the key."""
    return httpx.create_ssl_context()


class _Pool(httpx.AsyncHTTPTransport):
    def __init__(self, connections: httpcore.AsyncConnectionPool) -> None:
        # httpx has no option for the network backend, so its pool is built here instead.
        self._pool = connections
