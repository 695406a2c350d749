import pytest

from tests.support.browser import visit  # noqa: F401
from tests.support.watches import SECRET, Desk, Receiver


@pytest.fixture
def desk(closed_web, link):
    return Desk(link)


@pytest.fixture
async def receiver(serve, setenv):
    setenv(webhook_secret=SECRET, allow_hosts="127.0.0.1")
    return await Receiver().start(serve)
