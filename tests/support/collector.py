"""An OTLP/HTTP receiver that keeps the spans that it is sent."""

from dataclasses import dataclass

from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@dataclass
class Span:
    service: str
    name: str
    trace: str
    id: str
    parent: str
    links: list[str]
    attributes: dict
    failed: bool
    start: int
    end: int


class Collector:
    def __init__(self):
        self.spans = []
        self.bodies = b""
        self.headers = {}
        self.app = web.Application(client_max_size=2**26)
        self.app.router.add_post("/v1/traces", self._receive)

    def named(self, name):
        return [span for span in self.spans if span.name == name]

    def assert_one_trace(self, run):
        """Every span of the run leads to one root, and every link to a span that came."""
        spans = {span.id: span for span in self.spans if span.attributes["briefwire.run"] == run}
        assert {span.trace for span in spans.values()} == {run * 2}
        assert [span.name for span in spans.values() if not span.parent] == ["research"]
        assert all(span.parent in spans for span in spans.values() if span.parent)
        assert all(link in spans for span in spans.values() for link in span.links)
        return spans

    async def _receive(self, request):
        body = await request.read()
        self.bodies += body
        self.headers = request.headers
        for group in ExportTraceServiceRequest.FromString(body).resource_spans:
            service = _values(group.resource)["service.name"]
            self.spans += [_span(service, one) for s in group.scope_spans for one in s.spans]
        return web.Response(content_type="application/x-protobuf")


def _span(service, span):
    return Span(
        service=service,
        name=span.name,
        trace=span.trace_id.hex(),
        id=span.span_id.hex(),
        parent=span.parent_span_id.hex(),
        links=[link.span_id.hex() for link in span.links],
        attributes=_values(span),
        failed=span.status.code == span.status.STATUS_CODE_ERROR,
        start=span.start_time_unix_nano,
        end=span.end_time_unix_nano,
    )


def _values(holder):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in holder.attributes}
