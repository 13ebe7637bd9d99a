"""Sets up logs, metrics and traces. None of them ever holds a hand, a seed or a token."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import structlog
from opentelemetry import trace
from structlog.typing import EventDict, Processor, WrappedLogger

from . import metrics, traces
from .settings import HostSettings

# We never log secrets, but a library's exception may quote what it was given.
_SECRETS = re.compile(
    r"""eyJ[\w.-]+ | \b[0-9a-f]{64}\b | \bb'(?:\\.|[^'\\])*' | \bb"(?:\\.|[^"\\])*"
        | (?<=://)[^/@\s]+(?=@) | Failing\ row\ contains.*""",
    re.VERBOSE,
)


@contextmanager
def telemetry(process_name: str, settings: HostSettings) -> Iterator[None]:
    """Metrics and traces stay off unless the standard `OTEL_*` variables ask for them."""
    _configure_logs(settings)
    if os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        yield
        return
    with metrics.exported(), traces.exported(process_name):
        yield


def _configure_logs(settings: HostSettings) -> None:
    renderer: Processor = structlog.processors.JSONRenderer()
    if settings.log_format == "console":
        # The default formatter would print local variables, hands among them.
        renderer = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        )
    steps: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        _add_trace_id,
        _scrub,
    ]
    structlog.configure(
        processors=[*steps, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=steps))
    # Its pool warns at every try during an outage, which we report once ourselves.
    logging.getLogger("asyncpg").setLevel(logging.ERROR)
    # It mends a caller's header that is not UTF-8, and would log that as a failure of ours.
    logging.getLogger("grpc._cython.cygrpc").addFilter(
        lambda record: not str(record.msg).startswith("Invalid encoding")
    )
    logging.basicConfig(level=logging.WARNING, handlers=[libraries], force=True)


def _add_trace_id(_logger: WrappedLogger, _level: str, entry: EventDict) -> EventDict:
    context = trace.get_current_span().get_span_context()
    if context.is_valid:
        entry["trace_id"] = trace.format_trace_id(context.trace_id)
    return entry


def _scrub(_logger: WrappedLogger, _level: str, entry: EventDict) -> EventDict:
    for key, value in entry.items():
        if not key.startswith("_") and not isinstance(value, int | float | None):
            entry[key] = _SECRETS.sub("[hidden]", str(value))
    return entry
