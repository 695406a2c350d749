"""Comparing URLs. They come from search results, so nothing here raises on a malformed one."""

import re
from collections.abc import Sequence
from string import ascii_letters, digits
from urllib.parse import quote, urlsplit

from briefwire.digests import short_hash
from briefwire.text.characters import storable

_DEFAULT_PORTS = {"http": 80, "https": 443}
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
_TRACKING = re.compile(
    r"(utm|mtm|pk|hsa)_\w+|(g|d|fb|ms|tw|tt|y)cl(k?id|src)|[gw]braid|gad_\w+|srsltid|igsh(id)?"
    r"|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_src|ref_url|li_fat_id|vero_id|oly_\w+_id",
    re.IGNORECASE,
)


def canonical(url: str) -> str:
    """One spelling for all the ways to write a page's address. A key to compare, not to fetch."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port
    except ValueError:
        return url
    name = host(url)
    if parts.scheme not in _DEFAULT_PORTS or not name:
        return url
    site = f"[{name}]" if ":" in name else name
    if port not in (None, *_DEFAULT_PORTS.values()):
        site += f":{port}"
    query = _query(parts.query)
    # "#!/x" and "#/x" choose the page in a single-page site; other fragments are places on it.
    route = _escaped(parts.fragment) if re.match(r"[!/].", parts.fragment) else ""
    return f"https://{site}{_path(parts.path)}{query and '?'}{query}{route and '#'}{route}"


def host(url: str) -> str:
    """The host in lower-case ASCII, without "www."; empty if there is none."""
    try:
        return _domain(urlsplit(url.strip()).hostname or "")
    except ValueError:
        return ""


def in_domains(url: str, include: Sequence[str], exclude: Sequence[str]) -> bool:
    """Whether the domain filters let a URL through. A domain stands for its subdomains too."""
    dotted = f".{host(url)}"

    def among(domains: Sequence[str]) -> bool:
        return any(dotted.endswith(f".{_domain(domain)}") for domain in domains)

    return not among(exclude) and (not include or among(include))


def _domain(name: str) -> str:
    try:
        name = name.encode("idna").decode()
    except UnicodeError:
        name = storable(name)
    return name.lower().rstrip(".").removeprefix("www.")


def _path(path: str) -> str:
    segments: list[str] = []
    for segment in _escaped(path).split("/")[1:]:
        if segment == "..":
            del segments[-1:]
        elif segment != ".":
            segments.append(segment)
    return "/" + "/".join(segments).rstrip("/")


def _query(query: str) -> str:
    def name(pair: str) -> str:
        return pair.partition("=")[0]

    pairs = (pair for pair in _escaped(query).split("&") if pair)
    return "&".join(sorted((p for p in pairs if not _TRACKING.fullmatch(name(p))), key=name))


def _escaped(text: str) -> str:
    def plainest(escape: re.Match[str]) -> str:
        if not escape[1]:
            return "%25"
        character = chr(int(escape[1], 16))
        return character if character in _UNRESERVED else escape[0].upper()

    text = quote(text, safe="%/?:@!$&'()*+,;=", errors="surrogatepass")
    return re.sub("%([0-9A-Fa-f]{2})?", plainest, text)


def page_id(url: str) -> str:
    """The same for every spelling of one address, in every round and run."""
    return f"s{short_hash(canonical(url), length=10)}"
