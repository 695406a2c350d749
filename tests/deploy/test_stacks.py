"""The commands and environments of the deployment files, run as processes."""

import json

import nats
import pytest

from benchmarks.support.corpus import TOPIC, write_documents
from benchmarks.support.deployments import from_compose, from_manifests
from benchmarks.support.loopback_stack import running_stack
from benchmarks.support.servers import until
from briefwire.source_names import BUILT_IN_SOURCES
from tests.support.collector import Collector

pytestmark = pytest.mark.timeout(400)


def on_loopback(closed_web):
    urls = {f"BRIEFWIRE_{name.upper()}_URL": closed_web.url for name in BUILT_IN_SOURCES}
    return urls | closed_web.environment(model=False)


async def test_the_compose_file_finishes_a_run_that_leaves_one_trace(closed_web, serve, tmp_path):
    collector = Collector()
    values = on_loopback(closed_web) | closed_web.environment(model=True)
    stack = from_compose(values | {"OTEL_EXPORTER_OTLP_ENDPOINT": await serve(collector.app)})
    (searchers,) = (one for one in stack.services if one.name == "searchers")
    assert searchers.env["BRIEFWIRE_SEARXNG_URL"] == "http://searxng:8080"
    searchers.env["BRIEFWIRE_SEARXNG_URL"] = closed_web.url

    async with running_stack(stack, tmp_path) as running:
        briefing = await running.research(TOPIC, depth="quick")
        assert set((await running.stop_services()).values()) == {0}
        lines = [json.loads(line) for line in running.log("planner").splitlines()]

    assert briefing["status"] == "complete"
    assert "checked" in {statement["check"] for statement in briefing["statements"]}
    assert {line["service"] for line in lines} == {"planner"}
    assert briefing["run"] in {line.get("run") for line in lines}
    spans = collector.assert_one_trace(briefing["run"]).values()
    pipeline = ("planner", "searchers", "fetcher", "synthesizer", "reporter")
    assert {span.service for span in spans} >= {f"briefwire-{name}" for name in pipeline}


async def test_the_manifests_finish_a_run_and_refresh_a_watch(
    closed_web, briefwire, setenv, tmp_path
):
    settings = on_loopback(closed_web) | {"BRIEFWIRE_SOURCES": "documents,searxng,tavily"}
    stack = from_manifests(settings, {"TAVILY_API_KEY": "tvly-test"})
    async with running_stack(stack, tmp_path) as running:
        for node in running.nodes:
            assert await is_refused(running.address(node.name, 4222))
        (job,) = stack.jobs
        setenv(running.environment(job))
        folder = write_documents(tmp_path / "documents")
        briefing = (await briefwire("research", TOPIC, "--documents", folder, "--json")).briefing
        watch = (await running.api("POST", "/api/watches", json={"topic": TOPIC})).json()["id"]
        publishing = running.start(job)
        await until(lambda: publishing.poll() is not None)
        assert publishing.returncode == 0, running.log(job.name)

        async def outcomes():
            history = (await running.api("GET", f"/api/watches/{watch}")).json()["history"]
            return [one["outcome"] for one in history if one["outcome"] != "running"]

        assert await until(outcomes) == ["first"]
        assert set((await running.stop_services()).values()) == {0}

    assert briefing["status"] == "complete"
    searched = {s["source"] for s in briefing["process"]["searches"] if s["outcome"] == "found"}
    assert searched == {"documents", "searxng", "tavily"}
    # The others' file systems are read-only.
    wrote = {one.name for one in stack.services if (tmp_path / one.name / "home").exists()}
    assert wrote == {"searcher-documents"}


async def is_refused(address):
    errors = []

    async def note(error):
        errors.append(error)

    with pytest.raises(nats.errors.Error) as refusal:
        await nats.connect(f"nats://{address}", allow_reconnect=False, error_cb=note)
    return "Authorization" in str([*errors, refusal.value])
