import ssl
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from briefwire.errors import Failure, Gone, Refused, Throttled, Transient
from briefwire.web.failures import as_failure, raise_for_status, retry_after

REQUEST = httpx.Request("GET", "https://example.com/?key=secret")


@pytest.mark.parametrize(
    ("statuses", "kind"),
    [
        ([429], Throttled),
        ([408, 500, 522], Transient),
        ([401, 402, 403], Refused),
        ([404, 410], Gone),
        ([301, 400], Failure),
    ],
)
def test_each_status_has_its_kind_of_failure(statuses, kind):
    for status in statuses:
        response = httpx.Response(status, request=REQUEST, text="secret")
        with pytest.raises(Failure, match=f"HTTP {status}") as raised:
            raise_for_status(response)
        same = as_failure(httpx.HTTPStatusError("secret", request=REQUEST, response=response))
        assert type(raised.value) is type(same) is kind
        assert "secret" not in f"{raised.value} {same}"


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (httpx.ConnectTimeout, Transient),
        (httpx.ConnectError, Transient),
        (httpx.ProxyError, Transient),
        (httpx.RemoteProtocolError, Transient),
        (httpx.TooManyRedirects, Failure),
        (httpx.DecodingError, Failure),
        (httpx.UnsupportedProtocol, Failure),
        (httpx.LocalProtocolError, Failure),
    ],
)
def test_errors_of_httpx_lose_their_own_words(error, kind):
    failure = as_failure(error("Illegal header value b'Bearer secret'"))
    assert type(failure) is kind
    assert "secret" not in str(failure)


def test_a_bad_certificate_is_not_worth_a_retry():
    error = httpx.ConnectError("")
    error.__cause__ = ssl.SSLCertVerificationError()
    assert not isinstance(as_failure(error), Transient)


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        (" 1.5", 1.5),
        ("-3", 0),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 0),
        ("Sun Nov  6 08:49:37 1994", 0),
        *((odd, None) for odd in (None, "", "soon", "nan", "inf")),
    ],
)
def test_retry_after_is_read_in_either_form(value, seconds):
    assert retry_after(value) == seconds


def test_a_date_to_come_is_the_time_until_then():
    tomorrow = format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)
    assert round(retry_after(tomorrow) / 3600) == 24
