import asyncio

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from harness.hardened import hardened_system
from harness.system import free_port
from trickhall.runtime.host import installed_services


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    """An OTLP receiver, which keeps each span with the name of the service that sent it."""

    def __init__(self):
        self.spans = []

    async def Export(self, request, context):  # noqa: N802
        for source in request.resource_spans:
            named = {each.key: each.value.string_value for each in source.resource.attributes}
            for scope in source.scope_spans:
                self.spans += [(named["service.name"], span) for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


@pytest.fixture(scope="package")
async def collector():
    collector, server = Collector(), grpc.aio.server()
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, server)
    collector.url = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    yield collector
    await server.stop(None)


@pytest.fixture(scope="package")
async def hardened(postgres, collector, tmp_path_factory):
    """A process for each service and two for table, which trace only what a caller has sampled."""
    async with hardened_system(tmp_path_factory.mktemp("hardened"), postgres) as system:
        for service in ["table", *installed_services()]:
            if service != "web":
                system.add_pod(service, queue_bots_seconds=0).variables = {
                    "OTEL_METRICS_EXPORTER": "prometheus",
                    "OTEL_EXPORTER_PROMETHEUS_HOST": "127.0.0.1",
                    "OTEL_EXPORTER_PROMETHEUS_PORT": str(free_port()),
                    "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
                    "OTEL_TRACES_SAMPLER": "parentbased_always_off",
                    "OTEL_BSP_SCHEDULE_DELAY": "100",
                }
        await asyncio.gather(*(process.start() for process in system.processes))
        yield system
