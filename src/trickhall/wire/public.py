"""Which RPCs make up the public API."""

import importlib
import pkgutil

from google.protobuf.descriptor import MethodDescriptor

PRIVATE_SUFFIXES = ("InternalService", "AdminService")


def public_rpcs() -> list[MethodDescriptor]:
    api = importlib.import_module("trickhall.api")
    modules = pkgutil.walk_packages(api.__path__, f"{api.__name__}.")
    files = [importlib.import_module(m.name).DESCRIPTOR for m in modules if m.name.endswith("_pb2")]
    return [
        method
        for file in files
        for service in file.services_by_name.values()
        if not service.name.endswith(PRIVATE_SUFFIXES)
        for method in service.methods
    ]
