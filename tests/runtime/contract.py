"""Every RPC that a server of ours answers, found from the descriptors."""

from importlib import import_module
from pathlib import Path

from trickhall.runtime import health, reflecting
from trickhall.wire.public import is_public

PROTOS = Path(__file__).parents[2] / "proto" / "trickhall"


def _services():
    yield from (health.SERVICE, reflecting.SERVICE)
    for proto in sorted(PROTOS.rglob("*.proto")):
        module = ".".join(proto.relative_to(PROTOS).with_suffix("").parts)
        yield from import_module(f"trickhall.api.{module}_pb2").DESCRIPTOR.services_by_name.values()


METHODS = [method for service in _services() for method in service.methods]
STREAMS = [method for method in METHODS if method.server_streaming]


def path_of(method):
    return f"/{method.containing_service.full_name}/{method.name}"


def private_paths():
    return [path_of(method) for method in METHODS if not is_public(method.containing_service)]
