import asyncio

from benchmarks.support.gateway import server_sent
from briefwire.schemas.events import PUBLIC_EVENTS


async def test_viewers_get_each_public_event_once_across_a_restart(system, gateway):
    await system.start()
    first = await gateway()
    run = await first.start(review=True, callback_url="http://127.0.0.1:1/hook-secret")
    planned = asyncio.Barrier(6)

    async def until_cut_off():
        seen = []
        async with first.stream("GET", f"/api/runs/{run}/events") as response:
            async for sent in server_sent(response.aiter_lines()):
                seen.append(sent)
                if sent.event == "topic.decomposed":
                    await planned.wait()
        return seen

    viewers = asyncio.gather(*(until_cut_off() for _ in range(5)))
    await planned.wait()
    await first.stop()
    beginnings, second = await viewers, await gateway()
    rests = asyncio.gather(*(second.events(run, after=seen[-1].id) for seen in beginnings))
    await second.post(f"/api/runs/{run}/approve")
    rests, whole = await rests, await second.events(run)

    stored = [e.name for e in (await system.history(run)).events if type(e) in PUBLIC_EVENTS]
    assert [sent.event for sent in whole] == stored
    assert (whole[-1].event, whole[-1].data["status"]) == ("research.ended", "complete")
    assert all(seen + rest == whole for seen, rest in zip(beginnings, rests, strict=True))
    assert "hook-secret" not in f"{whole} {await second.status(run)}"

    at_end = {"Last-Event-ID": str(whole[-1].id)}
    assert (await second.get(f"/api/runs/{run}/events", headers=at_end)).status_code == 204


async def test_a_viewer_who_leaves_stops_nothing_and_a_deletion_ends_the_rest(system, gateway):
    await system.start()
    http = await gateway()
    run = await http.start(review=True)

    async with http.stream("GET", f"/api/runs/{run}/events") as staying:
        async with http.stream("GET", f"/api/runs/{run}/events") as leaving:
            await anext(leaving.aiter_lines())
        await http.until(run, "awaits_review")
        await http.delete(f"/api/runs/{run}")
        *_, last = [sent async for sent in server_sent(staying.aiter_lines())]

    assert (last.event, last.data["status"]) == ("research.ended", "cancelled")
