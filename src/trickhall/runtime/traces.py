"""OpenTelemetry traces. A span exists only if it is sampled; everywhere else there is None."""

import os
import random
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import Decision
from opentelemetry.trace import Span, SpanKind
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from trickhall.errors import TrickhallError
from trickhall.wire.tracing import TRACEPARENT, traceparent_of

enabled = False
"""Whether spans go anywhere. Code that runs for every move looks here first."""


class _Ids(RandomIdGenerator):
    """Lets us put an id to the sampler first, since even an unsampled span is costly to make."""

    next_trace_id = 0

    def generate_trace_id(self) -> int:
        chosen, self.next_trace_id = self.next_trace_id, 0
        return chosen or super().generate_trace_id()


_ids = _Ids()
_provider: TracerProvider
_tracer = trace.get_tracer("trickhall")
_w3c = TraceContextTextMapPropagator()
_NO_SPAN = nullcontext()


@contextmanager
def exported(process_name: str) -> Iterator[None]:
    """Sends spans to a collector if the standard variables name one."""
    global enabled, _provider
    if not _otlp_setting("ENDPOINT") or os.environ.get("OTEL_TRACES_EXPORTER") == "none":
        yield
        return
    if _otlp_setting("PROTOCOL") not in (None, "grpc"):
        raise TrickhallError("OTEL_EXPORTER_OTLP_PROTOCOL: it must be grpc")

    from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter

    name = os.environ.get("OTEL_SERVICE_NAME") or process_name
    _provider = TracerProvider(resource=Resource.create({SERVICE_NAME: name}), id_generator=_ids)
    _provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(_provider)
    enabled = True
    try:
        yield
    finally:
        _provider.shutdown()


def begin(name: str, traceparent: str = "", kind: SpanKind = SpanKind.SERVER) -> Span | None:
    """Continues a caller's trace, or else begins one, as the sampler decides."""
    if not enabled:
        return None
    if traceparent:
        span = _tracer.start_span(name, _w3c.extract({TRACEPARENT: traceparent}), kind)
    else:
        trace_id, nobody = random.getrandbits(128), Context()
        if _provider.sampler.should_sample(nobody, trace_id, name).decision is Decision.DROP:
            return None
        _ids.next_trace_id = trace_id
        span = _tracer.start_span(name, nobody, kind)
    return span if span.is_recording() else None


def resume(name: str, traceparent: str) -> Span | None:
    """Continues a trace that came in a message, if one did."""
    return begin(name, traceparent, SpanKind.CONSUMER) if traceparent else None


def child(name: str, parent: Span | None) -> Span | None:
    return _tracer.start_span(name, trace.set_span_in_context(parent)) if parent else None


def within(span: Span | None) -> AbstractContextManager[object]:
    """Makes a span the current one and ends it. An exception's text, maybe secret, is left out."""
    if span is None:
        return _NO_SPAN
    return trace.use_span(span, True, record_exception=False, set_status_on_exception=False)


def headers_for(span: Span | None) -> dict[str, str] | None:
    return {TRACEPARENT: traceparent_of(span)} if span else None


def _otlp_setting(name: str) -> str | None:
    own, general = (os.environ.get(f"OTEL_EXPORTER_OTLP_{part}{name}") for part in ("TRACES_", ""))
    return own or general or None
