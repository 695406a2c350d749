"""A run's trace: its root, a span for each attempt at an event, and one for each paid call.

It is named after the run, so that each process finds it without being told. Attributes follow
OpenTelemetry's messaging and GenAI conventions.
"""

import contextlib
import json
import re
import time
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import Decision
from opentelemetry.trace import Span, SpanContext, SpanKind, StatusCode, TraceFlags, TraceState
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from opentelemetry.util.re import parse_env_headers

from briefwire.bus.observer import Observer
from briefwire.bus.subjects import Address
from briefwire.digests import short_hash
from briefwire.schemas.base import Event
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal_events import AttemptFailed, CallFinished, CallStarted

Attributes = dict[str, str | int | float]

EXPORT_SECONDS = 3
"""Also the longest that a collector which is down delays the end of the process."""
BEGAN = "briefwire"
"""The key in `tracestate` that tells the process that ends a run when the run began."""

_W3C = TraceContextTextMapPropagator()


def ids_of(run: str) -> tuple[int, int]:
    """The trace's id, which is the run's id twice, and the id of its root span."""
    digits = run if re.fullmatch(r"[0-9a-f]{16}", run) else short_hash(run)
    return int(digits * 2, 16), int(digits, 16)


class RunIds(RandomIdGenerator):
    _run: str | None = None

    @contextlib.contextmanager
    def for_root(self, run: str) -> Iterator[None]:
        """The span started in this block is the run's root. Nothing in it may await."""
        self._run = run
        try:
            yield
        finally:
            self._run = None

    def generate_trace_id(self) -> int:
        return ids_of(self._run)[0] if self._run else super().generate_trace_id()

    def generate_span_id(self) -> int:
        return ids_of(self._run)[1] if self._run else super().generate_span_id()


def of_attempt(subscription: str, address: Address) -> Attributes:
    return {
        "messaging.system": "nats",
        "messaging.operation.type": "process",
        "messaging.destination.name": str(address),
        "messaging.consumer.group.name": subscription,
        "briefwire.run": address.run,
        "briefwire.round": address.round,
    }


def of_call(call: CallStarted, request: str | None) -> tuple[str, Attributes]:
    """The span's name and attributes. `request` is None unless its text was asked for."""
    described: Attributes = {
        "briefwire.run": call.run,
        "briefwire.step": call.step,
        "briefwire.attempt": call.attempt,
    }
    if not call.model:
        text: Attributes = {} if request is None else {"briefwire.query": request}
        return f"search {call.service}", {**described, "briefwire.source": call.service, **text}
    provider, slash, model = call.model.partition("/")
    described |= {
        "briefwire.tier": call.service,
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider if slash else "litellm",
        "gen_ai.request.model": model or call.model,
        "gen_ai.request.max_tokens": call.ceiling.completion_tokens,
        "gen_ai.output.type": "json",
    }
    if request is not None:
        message = {"role": "user", "parts": [{"type": "text", "content": request}]}
        described["gen_ai.input.messages"] = json.dumps([message], ensure_ascii=False)
    return f"chat {model or call.model}", described


def of_result(call: CallFinished, with_text: bool) -> Attributes:
    described: Attributes = {}
    if call.usage.model_calls:
        described["gen_ai.usage.input_tokens"] = call.usage.prompt_tokens
        described["gen_ai.usage.output_tokens"] = call.usage.completion_tokens
        if call.usage.cost_usd is not None:
            described["briefwire.cost_usd"] = call.usage.cost_usd
    if with_text and call.reply:
        described["briefwire.reply"] = call.reply
    return described


@dataclass
class _Step:
    span: Span
    worth_keeping: bool = False


# Not OpenTelemetry's own current span, which belongs to the program that we may be a library in.
_attempt: ContextVar[_Step | None] = ContextVar("attempt", default=None)
_call: ContextVar[Span | None] = ContextVar("call", default=None)


class Spans(Observer):
    def __init__(self, endpoint: str, headers: str, *, service: str, with_text: bool) -> None:
        release = version("briefwire")
        self._with_text = with_text
        self._ids = RunIds()
        self._provider = TracerProvider(
            resource=Resource.create({"service.name": service, "service.version": release}),
            id_generator=self._ids,
            shutdown_on_exit=False,
        )
        exporter = OTLPSpanExporter(
            endpoint, headers=dict(parse_env_headers(headers, liberal=True)), timeout=EXPORT_SECONDS
        )
        self._provider.add_span_processor(BatchSpanProcessor(exporter))
        self._tracer = self._provider.get_tracer("briefwire", release)

    def close(self) -> None:
        self._provider.shutdown()

    @contextlib.contextmanager
    def handling(
        self, subscription: str, address: Address, headers: dict[str, str]
    ) -> Iterator[None]:
        cause = trace.get_current_span(_W3C.extract(headers, Context())).get_span_context()
        span = self._tracer.start_span(
            subscription,
            self._root(address.run, cause.trace_state),
            SpanKind.CONSUMER,
            of_attempt(subscription, address),
            links=[trace.Link(cause)] if cause.is_valid else None,
        )
        token = _attempt.set(step := _Step(span))
        try:
            yield
        except Exception as error:
            step.worth_keeping = True
            _mark_failed(span, type(error).__name__)
            raise
        finally:
            _attempt.reset(token)
            # A timer ticks every second and mostly does nothing. A span not ended is not sent.
            if step.worth_keeping:
                span.end()

    @contextlib.contextmanager
    def calling(self, call: CallStarted, request: str) -> Iterator[None]:
        step = _attempt.get()
        parent = _under(step.span) if step else self._root(call.run, TraceState())
        name, described = of_call(call, request if self._with_text else None)
        span = self._tracer.start_span(name, parent, SpanKind.CLIENT, described)
        token = _call.set(span)
        try:
            yield
        except BaseException as error:
            _mark_failed(span, type(error).__name__)
            raise
        finally:
            _call.reset(token)
            span.end()

    def headers(self) -> dict[str, str]:
        headers: dict[str, str] = {}
        if step := _attempt.get():
            _W3C.inject(headers, _under(step.span))
        return headers

    def published(self, event: Event) -> None:
        if step := _attempt.get():
            step.worth_keeping = True
            if isinstance(event, AttemptFailed) and event.cause == "error":
                _mark_failed(step.span, "HandlerFailed", event.reason if self._with_text else None)
            if not isinstance(event, CallStarted | CallFinished):
                step.span.add_event(event.name, {"briefwire.part": event.part})
        if isinstance(event, CallFinished) and (span := _call.get()):
            span.set_attributes(of_result(event, self._with_text))
            if event.failure:
                _mark_failed(span, event.failure, event.reason if self._with_text else None)
        if isinstance(event, ResearchEnded):
            began = _began(step.span.get_span_context().trace_state) if step else None
            self._send_root(event, began)

    def _root(self, run: str, state: TraceState) -> Context:
        """The root as a parent. Every process works out the same one, sampled or not."""
        trace_id, span_id = ids_of(run)
        decision = self._provider.sampler.should_sample(Context(), trace_id, "").decision
        flags = TraceFlags(decision is Decision.RECORD_AND_SAMPLE)
        if _began(state) is None:
            state = TraceState([(BEGAN, str(time.time_ns()))])
        return _under(trace.NonRecordingSpan(SpanContext(trace_id, span_id, True, flags, state)))

    def _send_root(self, ended: ResearchEnded, began: int | None) -> None:
        described = {"briefwire.run": ended.run, "briefwire.status": ended.status}
        with self._ids.for_root(ended.run):
            span = self._tracer.start_span(
                "research", Context(), attributes=described, start_time=began
            )
        if ended.status == "failed":
            _mark_failed(span, "RunFailed", ended.reason if self._with_text else None)
        span.end()


def _under(span: Span) -> Context:
    return trace.set_span_in_context(span, Context())


def _began(state: TraceState) -> int | None:
    text = state.get(BEGAN) or ""
    return min(int(text), time.time_ns()) if text.isdecimal() else None


def _mark_failed(span: Span, kind: str, reason: str | None = None) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(StatusCode.ERROR, reason)
