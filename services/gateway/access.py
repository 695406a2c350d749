"""Who is asking: a token, a signed-in browser, a signed webhook, or a page on another site."""

import hashlib
import hmac
import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response
from itsdangerous import TimestampSigner
from pydantic import SecretStr, field_validator
from standardwebhooks import Webhook, WebhookVerificationError

from briefwire.web.webhooks import WebhookSettings

COOKIE = "briefwire-session"
SESSION_SECONDS = 30 * 86_400


class Access(WebhookSettings):
    api_token: SecretStr | None = None

    @field_validator("api_token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not re.fullmatch(r"[ -~]+", token.get_secret_value().strip()):
            raise ValueError("must be printable ASCII; make one with `openssl rand -hex 32`")
        return token

    def is_token(self, offered: str) -> bool:
        return bool(self._token) and hmac.compare_digest(
            offered.strip().encode(errors="replace"), self._token
        )

    def has_bearer(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.is_token(offered)

    def has_session(self, request: Request) -> bool:
        return self._signer.validate(request.cookies.get(COOKIE, ""), SESSION_SECONDS)

    def open_session(self, request: Request, response: Response) -> None:
        # Behind a proxy that ends TLS, only the browser's own word shows the scheme.
        secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
        value = self._signer.sign("browser").decode()
        response.set_cookie(
            COOKIE, value, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure
        )

    def has_signature(self, request: Request, body: bytes) -> bool:
        try:
            Webhook(self.secret or "").verify(body, dict(request.headers), json_parse=False)
        except WebhookVerificationError:
            return False
        return True

    @property
    def _token(self) -> bytes:
        token = self.api_token.get_secret_value() if self.api_token else ""
        return token.strip().encode(errors="replace")

    @property
    def _signer(self) -> TimestampSigner:
        """Keyed by the token, so replicas agree on a cookie and a new token signs everyone out."""
        return TimestampSigner(self._token, COOKIE, digest_method=hashlib.sha256)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().rstrip(".") == "localhost"


def names_loopback(request: Request) -> bool:
    """A page that points its own name at 127.0.0.1 still sends that name as the Host."""
    try:
        return is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or "")
    except ValueError:
        return False


def is_same_origin(request: Request) -> bool | None:
    """By the headers that a browser sets and no page can. None where there are neither."""
    if site := request.headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if (origin := request.headers.get("origin")) is not None:
        return origin.partition("://")[2].lower() == request.headers.get("host", "?").lower()
    return None
