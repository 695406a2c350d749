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

PUBLIC_HOSTS = "BRIEFWIRE_PUBLIC_HOSTS"

_PRIVATE = "briefwire.private"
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


class HostList:
    """The names and addresses that a setting lists, each with or without a port."""

    def __init__(self, setting: str, entries: Sequence[str]) -> None:
        self._entries = {_entry(setting, entry.strip()) for entry in entries if entry.strip()}

    def has(self, host: str, port: int | None) -> bool:
        return not self._entries.isdisjoint({(_spelled(host), None), (_spelled(host), port)})


def guarded_client(
    allow_hosts: Sequence[str],
    public_hosts: Sequence[str] = (),
    *,
    resolve: Resolver = system_resolver,
) -> httpx.AsyncClient:
    """Raises `Forbidden` from its requests. It uses no proxy, no `.netrc` and no cookies."""
    allowed = HostList("BRIEFWIRE_ALLOW_HOSTS", allow_hosts)
    public = HostList(PUBLIC_HOSTS, public_hosts)
    return httpx.AsyncClient(
        transport=_Transport(_Backend(allowed, resolve), allowed, public),
        headers={"User-Agent": USER_AGENT},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        timeout=20,
        trust_env=False,
    )


def is_private(response: httpx.Response) -> bool:
    """Whether a guarded client's response is from an allowed host that is not listed as public."""
    return bool(response.extensions[_PRIVATE])


class _Backend(httpcore.AsyncNetworkBackend):
    def __init__(self, allowed: HostList, resolve: Resolver) -> None:
        self._allowed = allowed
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
        if self._allowed.has(host, port):
            return addresses
        if permitted := [a for a in addresses if is_public(a) or self._allowed.has(a, port)]:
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


class _Transport(httpx.AsyncHTTPTransport):
    def __init__(self, backend: _Backend, allowed: HostList, public: HostList) -> None:
        self._allowed, self._public = allowed, public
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
        response = await super().handle_async_request(request)
        address, port, *_ = response.extensions["network_stream"].get_extra_info("server_addr")
        allowed, public = (
            listed.has(request.url.raw_host.decode(), port) or listed.has(address, port)
            for listed in (self._allowed, self._public)
        )
        response.extensions[_PRIVATE] = allowed and not public
        return response


def require_http(url: httpx.URL) -> None:
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise Forbidden("only http and https addresses are read, even with BRIEFWIRE_ALLOW_HOSTS")
    if not 0 <= (url.port or 0) <= 65535:
        raise Failure("the address has an invalid port")


def _entry(setting: str, entry: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        return str(ip_address(entry)), None
    with suppress(ValueError):
        parts = urlsplit(entry if "//" in entry else f"//{entry}")
        if parts.hostname and parts.path in ("", "/") and "*" not in entry:
            return _spelled(parts.hostname.encode("idna").decode()), parts.port
    raise UsageError(f"{setting} takes hosts such as wiki.corp or 10.0.0.5:8080")


def _spelled(host: str) -> str:
    try:
        return str(ip_address(host))
    except ValueError:
        return host.lower().rstrip(".")
