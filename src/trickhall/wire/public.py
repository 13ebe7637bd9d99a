"""Which RPCs make up the public API."""

import importlib
import pkgutil

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

PRIVATE_SUFFIXES = ("InternalService", "AdminService")


def is_public(service: ServiceDescriptor) -> bool:
    return not service.name.endswith(PRIVATE_SUFFIXES)


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def public_rpcs() -> list[MethodDescriptor]:
    api = importlib.import_module("trickhall.api")
    modules = pkgutil.walk_packages(api.__path__, f"{api.__name__}.")
    files = [importlib.import_module(m.name).DESCRIPTOR for m in modules if m.name.endswith("_pb2")]
    return [
        method
        for file in files
        for service in file.services_by_name.values()
        if is_public(service)
        for method in service.methods
    ]
