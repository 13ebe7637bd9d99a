"""A trace's context as it travels: W3C's `traceparent`, and only when the trace is sampled."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opentelemetry.trace import Span

TRACEPARENT = "traceparent"
TRACEPARENT_LENGTH = 55


def traceparent_of(span: "Span") -> str:
    context = span.get_span_context()
    if not context.trace_flags.sampled:
        return ""
    return f"00-{context.trace_id:032x}-{context.span_id:016x}-01"


def current_traceparent() -> str:
    # A program that has not imported OpenTelemetry has no span, and need not wait for the import.
    trace = sys.modules.get("opentelemetry.trace")
    return traceparent_of(trace.get_current_span()) if trace else ""
