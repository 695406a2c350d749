import json
import re
import signal
import socket

from benchmarks.support.gateway import TOKEN
from benchmarks.support.servers import until
from tests.support.gateway import SECRET, Caller


async def test_one_command_serves_researches_and_stops_cleanly(closed_web, briefwire, setenv):
    setenv(api_token=TOKEN, webhook_secret=SECRET, log_level="debug")
    command = await briefwire.start("serve", "--port", 0)
    url = (await until(lambda: re.search(r'is at (\S+)"', command.err)))[1]

    async with Caller(base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}) as http:
        run = await http.start(callback_url=f"{closed_web.url}/hook-secret")
        events = await http.events(run)
        await until(lambda: "callback failed" in command.err)
        assert (await http.get("/readyz")).status_code == 200
        assert "Briefings of exact quotes" in (await http.get("/")).text
        shown = [(await http.get(p)).text for p in ("/metrics", f"/api/runs/{run}/report.json")]
    command.process.send_signal(signal.SIGTERM)
    result = await command.result()

    assert events[-1].data["status"] == "complete"
    assert (result.code, result.out) == (0, "")
    assert not any("exception" in json.loads(line) for line in result.err.splitlines())
    assert not re.search(f"{TOKEN}|{SECRET}|hook-secret", f"{events} {shown} {result.err}")


async def test_it_refuses_to_serve_beyond_loopback_without_a_token(briefwire):
    result = await briefwire("serve", "--host", "0.0.0.0", "--port", 0)
    assert (result.code, "BRIEFWIRE_API_TOKEN" in result.err) == (2, True)


async def test_a_port_in_use_is_one_clear_line(briefwire):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = await briefwire("serve", "--port", taken.getsockname()[1])
    assert result.code == 2
    assert re.fullmatch(r"Error: cannot serve on \S+ \(address already in use\)\n", result.err)
