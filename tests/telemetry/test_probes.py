import asyncio
import contextlib
import socket

import httpx
import pytest

from benchmarks.support.servers import NatsServer, free_port, until
from briefwire.errors import UsageError
from briefwire.settings import load_settings
from briefwire.telemetry.probes import ListenerSettings, Probes, listening


async def test_a_worker_is_alive_without_nats_and_ready_only_with_it(briefwire, setenv, tmp_path):
    server, port = NatsServer(tmp_path / "nats"), free_port()
    setenv(nats_url=server.url, worker_port=port)
    worker = await briefwire.start("worker", "planner")
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=30) as http:

        async def answers(path, status):
            with contextlib.suppress(httpx.ConnectError):
                return (await http.get(path)).status_code == status

        await until(lambda: answers("/healthz", 200))
        assert await answers("/readyz", 503)
        with server:
            await until(lambda: answers("/readyz", 200))
            assert "briefwire_runs_queued 0" in (await http.get("/metrics")).text
        await until(lambda: answers("/readyz", 503))
        assert await answers("/healthz", 200)
        metrics = (await http.get("/metrics")).text
    assert "briefwire_connected 0" in metrics and "briefwire_runs_queued" not in metrics
    worker.process.terminate()
    assert (await worker.result()).code == 0


@pytest.mark.parametrize(
    ("sent", "begins", "ends"),
    [
        (b"GET /healthz?verbose HTTP/1.1\r\n\r\n", b"HTTP/1.1 200", b"ok\n"),
        (b"HEAD /healthz HTTP/1.1\r\n\r\n", b"HTTP/1.1 200", b"\r\n\r\n"),
        (b"GET /\xff HTTP/1.1\r\n\r\n", b"HTTP/1.1 404", b"/metrics\n"),
        (b"POST /metrics HTTP/1.1\r\n\r\n", b"HTTP/1.1 405", b"answered\n"),
    ],
)
async def test_the_port_answers_odd_requests(sent, begins, ends):
    settings = ListenerSettings(worker_port=free_port())
    async with listening(settings, Probes(load_settings(), "fetcher")):
        reader, writer = await asyncio.open_connection("127.0.0.1", settings.worker_port)
        with contextlib.closing(writer):
            writer.write(sent)
            reply = await reader.read()
    assert reply.startswith(begins) and reply.endswith(ends)


async def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = ListenerSettings(worker_port=taken.getsockname()[1])
        with pytest.raises(UsageError, match=r"in use.*BRIEFWIRE_WORKER_PORT"):
            async with listening(settings, Probes(load_settings(), "fetcher")):
                pass
