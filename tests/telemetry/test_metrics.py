from collections import Counter

import pytest
from aiohttp import web
from nats.js import api
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.closed_web.meter import http_error
from benchmarks.support.corpus import TOPIC
from benchmarks.support.servers import until
from briefwire.bus.log import RunLog
from briefwire.schemas.events import ResearchEnded, UrlsSelected


class Scrape:
    @classmethod
    async def of(cls, probes):
        scrape = cls()
        scrape.text = (await probes.respond("/metrics")).body.decode()
        families = text_string_to_metric_families(scrape.text)
        scrape.samples = [sample for family in families for sample in family.samples]
        return scrape

    def __call__(self, name, **labels):
        values = [
            sample.value
            for sample in self.samples
            if sample.name == f"briefwire_{name}" and labels.items() <= sample.labels.items()
        ]
        assert values, f"no {name} with {labels}"
        return sum(values)


async def test_the_counts_agree_with_the_briefing_and_the_provider(watched, system, model, setenv):
    async def trouble(request):
        if request.kind == "page" and request.input == "winter":
            raise web.HTTPNotFound
        if request.kind == "llm" and len(model.of("llm")) == 1:
            raise http_error(web.HTTPTooManyRequests, "Slow down", **{"retry-after": "0"})

    model.intercept = trouble
    setenv(model_price="1,4")
    async with watched() as probes:
        briefing = await system.client.wait(await system.client.submit(TOPIC, depth="quick"))
        await until(lambda: is_counted(probes, "runs_total", status="complete"))
        count = await Scrape.of(probes)

    assert count("runs_total") == count("run_seconds_count") == 1
    assert count("tokens_total", kind="prompt") == briefing.usage.prompt_tokens > 0
    assert count("tokens_total", kind="completion") == briefing.usage.completion_tokens
    assert count("cost_dollars_total") == pytest.approx(briefing.usage.cost_usd)
    assert count("model_calls_total") == len(model.of("llm"))
    assert count("model_calls_total", outcome="failed") == count("retries_total") == 1
    assert count("searches_total", source="searxng") == len(model.of("search"))
    assert count("search_hits_total") == sum(search.hits for search in briefing.process.searches)
    assert count("fetches_total", outcome="read") == briefing.process.pages_read
    assert count("fetches_total", reader="web", outcome="failed") == 1
    assert count("failed_parts_total", part="page") == count("failed_parts_total") == 1
    for check, statements in Counter(one.check for one in briefing.statements).items():
        assert count("statements_total", check=check) == statements
    assert count("stage_seconds_count", handler="admit") == 1
    assert not any(word in count.text for word in (briefing.run, "Norvik", "127.0.0.1"))


async def is_counted(probes, name, **labels):
    return (await Scrape.of(probes))(name, **labels)


async def test_a_failing_source_is_not_an_empty_one(watched, system, closed_web):
    async def refuse(_):
        raise web.HTTPForbidden

    closed_web.meter.intercept = refuse
    async with watched() as probes:
        await system.client.wait(await system.client.submit(TOPIC, depth="quick"))
        count = await Scrape.of(probes)
    assert count("searches_total", outcome="nothing") == 0
    assert count("searches_total", source="searxng") > 0
    assert count("failed_parts_total", part="search") == 1


async def test_only_the_write_that_counted_is_counted(watched, bus):
    async with watched(()) as probes:
        for status in ("cancelled", "failed"):
            await RunLog(bus, "0" * 16, "shared").publish(ResearchEnded(status=status))
        count = await Scrape.of(probes)
    assert count("runs_total") == count("runs_total", status="cancelled") == 1


async def test_backlog_is_neither_timers_nor_the_queue_nor_local_runs(watched, system, setenv):
    setenv(max_active_runs=1, max_store_gb=2)
    await (await system.start(["fetcher"])).aclose()
    local = api.ConsumerConfig(durable_name="0123456789abcdef-extract")
    await system.bus.jetstream.add_consumer("BRIEFWIRE", local)
    async with watched(["planner", "searchers", "synthesizer"]) as probes:
        runs = [await system.client.submit(TOPIC, fresh=True, id=name) for name in "abc"]
        log = await system.log(runs[0])
        pages = len((await until(lambda: log.get(UrlsSelected, 1))).pages)

        async def settled():
            count = await Scrape.of(probes)
            waits = count("backlog") == count("backlog", service="fetcher") == pages
            return count if waits and count("in_hand", handler="await-pages") == 1 else None

        count = await until(settled)
    assert (count("runs_active"), count("runs_queued")) == (1, 2)
    assert count("oldest_run_idle_seconds") > 0
    assert count("backlog", service="searchers", handler="search-searxng") == 0
    assert 0 < count("store_bytes") < count("store_limit_bytes") == 2 * 2**30
    assert "0123456789abcdef" not in count.text
    assert 'service="other"' not in count.text
