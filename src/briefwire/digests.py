import hashlib

from briefwire.web.urls import canonical


def short_hash(*parts: str, length: int = 16) -> str:
    """A name for any text that is safe in a subject, a KV key and a file name."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]


def page_id(url: str) -> str:
    """The same for every spelling of one address, in every round and run."""
    return f"s{short_hash(canonical(url), length=10)}"
