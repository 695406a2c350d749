"""An HTTP client that a search result or a redirect cannot point into a private network.

The check sits where the socket is opened. A name is resolved once, and only an address that passed
is connected to, so no spelling of an address and no second DNS answer gets round it.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

import httpcore
import httpx

from briefwire.errors import Failure, UsageError
from briefwire.web import USER_AGENT

Resolver = Callable[[str, int], Awaitable[Sequence[str]]]
"""From a host and a port to addresses."""

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not all Python versions count these as private. The last is Azure's agent on every machine.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")))
_SECONDS_PER_SPARE_ADDRESS = 3.0


class Forbidden(Failure):
    """The address is not one that we may connect to."""


def is_public(address: str) -> bool:
    ip: IPv4Address | IPv6Address = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        return ip in _GLOBAL_UNICAST and ip.is_global and not ip.teredo
    return ip.is_global and not ip.is_multicast and not any(ip in block for block in _SPECIAL)


async def system_resolver(host: str, port: int) -> Sequence[str]:
    loop = asyncio.get_running_loop()
    answers = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def guarded_client(
    allow_hosts: Sequence[str], *, resolve: Resolver = system_resolver
) -> httpx.AsyncClient:
    """Raises `Forbidden` from its requests. It uses no proxy, no `.netrc` and no cookies."""
    return httpx.AsyncClient(
        transport=_Transport(_Backend(allow_hosts, resolve)),
        headers={"User-Agent": USER_AGENT},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        timeout=20,
        trust_env=False,
    )


class _Backend(httpcore.AsyncNetworkBackend):
    def __init__(self, allow_hosts: Sequence[str], resolve: Resolver) -> None:
        self._allowed = {_allowance(entry.strip()) for entry in allow_hosts if entry.strip()}
        self._resolve = resolve
        self._network = httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        *spares, last = await self._permitted(host, port, timeout)
        for address in spares:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(address, port, _SECONDS_PER_SPARE_ADDRESS)
        return await self._network.connect_tcp(last, port, timeout)

    async def _permitted(self, host: str, port: int, timeout: float | None) -> list[str]:
        addresses = await self._addresses(host, port, timeout)
        if self._allows(host, port):
            return addresses
        if permitted := [a for a in addresses if is_public(a) or self._allows(a, port)]:
            return permitted
        raise Forbidden(
            f"{host} is not a public address; to allow it, add it to BRIEFWIRE_ALLOW_HOSTS"
        )

    async def _addresses(self, host: str, port: int, timeout: float | None) -> list[str]:
        with suppress(ValueError):
            return [str(ip_address(host))]
        try:
            addresses = await asyncio.wait_for(self._resolve(host, port), timeout)
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError(f"{host} could not be resolved") from error
        if not addresses:
            raise httpcore.ConnectError(f"{host} has no address")
        # IPv4 first: a network with a broken IPv6 route would stall on every connection.
        return sorted(addresses, key=lambda address: ":" in address)

    def _allows(self, host: str, port: int) -> bool:
        return not self._allowed.isdisjoint({(_spelled(host), None), (_spelled(host), port)})


class _Transport(httpx.AsyncHTTPTransport):
    def __init__(self, backend: _Backend) -> None:
        # httpx has no option for the network backend, so its pool is built here instead.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=httpx.create_ssl_context(),
            max_connections=200,
            max_keepalive_connections=20,
            keepalive_expiry=5,
            network_backend=backend,
        )

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        require_http(request.url)
        return await super().handle_async_request(request)


def require_http(url: httpx.URL) -> None:
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise Forbidden("only http and https addresses are read, even with BRIEFWIRE_ALLOW_HOSTS")
    if not 0 <= (url.port or 0) <= 65535:
        raise Failure("the address has an invalid port")


def _allowance(entry: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        return str(ip_address(entry)), None
    with suppress(ValueError):
        parts = urlsplit(entry if "//" in entry else f"//{entry}")
        if parts.hostname and parts.path in ("", "/") and "*" not in entry:
            return _spelled(parts.hostname.encode("idna").decode()), parts.port
    raise UsageError("BRIEFWIRE_ALLOW_HOSTS takes hosts such as wiki.corp or 10.0.0.5:8080")


def _spelled(host: str) -> str:
    try:
        return str(ip_address(host))
    except ValueError:
        return host.lower().rstrip(".")
