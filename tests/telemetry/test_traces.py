import pytest
from opentelemetry import trace

from benchmarks.support.corpus import TOPIC, write_documents
from benchmarks.support.servers import free_port
from briefwire.services.fetcher import handlers as fetching
from tests.support.collector import Collector


@pytest.fixture
async def collector(serve, setenv):
    receiver = Collector()
    setenv({"OTEL_EXPORTER_OTLP_ENDPOINT": await serve(receiver.app)})
    return receiver


@pytest.fixture
def research(watched, system, setenv):
    setenv(shutdown_timeout=10)

    async def run():
        async with watched():
            return await system.client.wait(await system.client.submit(TOPIC, depth="quick"))

    return run


async def test_model_calls_are_described_without_their_text(collector, research, model, setenv):
    setenv({"OTEL_EXPORTER_OTLP_HEADERS": "x-team=a%20b"})
    briefing = await research()
    spans = collector.assert_one_trace(briefing.run)
    calls = [span.attributes for span in collector.named("chat stand-in")]
    assert len(calls) == len(model.of("llm"))
    assert sum(call["gen_ai.usage.input_tokens"] for call in calls) == briefing.usage.prompt_tokens
    assert {call["gen_ai.provider.name"] for call in calls} == {"openai"}
    assert {spans[span.parent].name for span in collector.named("search searxng")} == {
        "search-searxng"
    }
    (root,), (admission,) = collector.named("research"), collector.named("admit")
    assert root.start <= admission.start < root.end
    assert [spans[link].name for link in collector.named("decompose")[0].links] == ["admit"]
    assert b"norvik" not in collector.bodies.lower()
    assert collector.headers["x-team"] == "a b"
    assert isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


async def test_text_is_sent_when_asked_for(collector, research, model, setenv):
    setenv({"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "true"})
    await research()
    calls = [span.attributes for span in collector.named("chat stand-in")]
    assert any("14 euros" in call["gen_ai.input.messages"] for call in calls)
    assert all(call["briefwire.reply"] for call in calls)


async def test_each_attempt_is_a_new_span_under_the_run(collector, research, monkeypatch):
    faults, read = [RuntimeError("the page says Norvik")], fetching.read_assigned

    async def flaky(*arguments, **options):
        if faults:
            raise faults.pop()
        await read(*arguments, **options)

    monkeypatch.setattr(fetching, "read_assigned", flaky)
    run = (await research()).run
    collector.assert_one_trace(run)
    (failed,) = (span for span in collector.spans if span.failed)
    subject = failed.attributes["messaging.destination.name"]
    attempts = [s for s in collector.named("read-web") if subject in s.attributes.values()]
    assert [(span.failed, span.parent) for span in attempts] == [(True, run), (False, run)]
    assert b"Norvik" not in collector.bodies


@pytest.mark.parametrize(
    "variables",
    [
        {"OTEL_TRACES_SAMPLER": "parentbased_traceidratio", "OTEL_TRACES_SAMPLER_ARG": "0"},
        {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"},
        {"OTEL_SDK_DISABLED": "true"},
    ],
)
async def test_nothing_is_sent_when_told_not_to(collector, research, setenv, variables):
    setenv(variables)
    assert (await research()).status == "complete"
    assert collector.spans == []


async def test_a_collector_that_is_down_stops_no_run(research, setenv):
    setenv({"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{free_port()}"})
    assert (await research()).status == "complete"


async def test_a_local_run_loads_telemetry_only_to_send_traces(collector, briefwire, tmp_path):
    command = ("research", TOPIC, "--documents", write_documents(tmp_path / "d"), "--json")
    unset = {"OTEL_EXPORTER_OTLP_ENDPOINT": "", "PYTHONPROFILEIMPORTTIME": "1"}
    imports = (await briefwire(*command, env=unset)).err
    assert "briefwire.bus.connection" in imports
    assert "opentelemetry" not in imports and "prometheus" not in imports
    assert len(collector.assert_one_trace((await briefwire(*command)).briefing["run"])) > 5
