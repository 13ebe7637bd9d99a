"""What the pods of deploy/k8s need: a process for each service, with metrics on and 1% traced."""

import asyncio

import psutil

from harness.system import free_port
from trickhall.runtime.host import installed_services

from .under_load import under_load

TABLES, SEATS, THINK_SECONDS = 500, 4, 3


async def measure(bench):
    async with bench.system() as system:
        for service in installed_services():
            system.add(service).variables = {
                "OTEL_METRICS_EXPORTER": "prometheus",
                "OTEL_EXPORTER_PROMETHEUS_PORT": str(free_port()),
                # Nothing listens there, so spans are made and encoded, and then dropped.
                "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{free_port()}",
                "OTEL_TRACES_SAMPLER": "parentbased_traceidratio",
                "OTEL_TRACES_SAMPLER_ARG": "0.01",
            }
        await asyncio.gather(*(process.start() for process in system.processes))
        pods = {process.services[0]: psutil.Process(process.pid) for process in system.processes}
        idle = {name: pod.memory_info().rss for name, pod in pods.items()}
        options = ("--game", "trick_call", "--tables", TABLES, "--think-ms", THINK_SECONDS * 1000)
        window = await under_load(system, *options, seconds=20)
        growth = pods["table"].memory_info().rss - idle["table"]

    for name, memory in idle.items():
        bench.report(f"{name}: memory at rest", memory / 2**20, "MiB")
    bench.report("table: memory for each match", growth / TABLES / 1000, "KB")
    for name in ("services", "PostgreSQL"):
        cores = window.cpu[name] / window.seconds
        bench.report(f"{name}: players for each core", TABLES * SEATS / cores)
