import hashlib


def short_hash(*parts: str, length: int = 16) -> str:
    """A name for any text that is safe in a subject, a KV key and a file name."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:length]
