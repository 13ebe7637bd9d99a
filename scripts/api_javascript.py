"""Writes the JavaScript SDK's types, and the schema by which its codec reads streams."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from api_declarations import Declarations, Declared, short_name
from google.protobuf import descriptor_pb2 as pb
from grpc import StatusCode

Field = pb.FieldDescriptorProto
HEADER = "// Generated from proto/ by `make proto`. Do not edit.\n"
DRAFT = """\
/** A message as a client writes it: any field may be left out. */
export type Draft<T> = T extends object ? { [Key in keyof T]?: Draft<T[Key]> } : T;"""

# Those that codec.js knows, each with its type in protobuf's JSON form.
SCALARS = {
    "bool": "boolean",
    **dict.fromkeys(("int32", "sint32", "uint32", "fixed32", "double"), "number"),
    **dict.fromkeys(("int64", "sint64", "uint64", "string", "bytes"), "string"),
    **dict.fromkeys(("google.Duration", "google.Timestamp"), "string"),
}
GOOGLE_MESSAGES: dict[str, dict[int, list[str]]] = {
    "google.Duration": {1: ["seconds", "int64"], 2: ["nanos", "int32"]},
    "google.Timestamp": {1: ["seconds", "int64"], 2: ["nanos", "int32"]},
    "google.ErrorInfo": {1: ["reason", "string"]},
    "google.RetryInfo": {1: ["retryDelay", "google.Duration"]},
}


def types(api: Declarations) -> str:
    lines = [HEADER, DRAFT]
    reached = _reached(api, [method for _, method, _ in _methods(api)])
    for package, names in groupby(reached, key=lambda name: name.split(".")[2]):
        declared = [line for name in names for line in _declaration(api, name)]
        lines += ["", f"export namespace {package} {{", *_indented(declared), "}"]
    for group, streams in (("Calls", False), ("Streams", True)):
        members = []
        for name, method, comment in _methods(api):
            if method.server_streaming == streams:
                request, response = _type_name(method.input_type), _type_name(method.output_type)
                shape = f"{{ request: Draft<{request}>; response: {response} }}"
                members += [*_comment(comment), f'"{name}": {shape};']
        lines += ["", f"export interface {group} {{", *_indented(members), "}"]
    return "\n".join(lines) + "\n"


def schema(api: Declarations) -> str:
    streams = {name: method for name, method, _ in _methods(api) if method.server_streaming}
    enums, messages = {}, dict(GOOGLE_MESSAGES)
    for name in _reached(api, streams.values()):
        kind, _ = api.types[name]
        if isinstance(kind, pb.EnumDescriptorProto):
            enums[_type_name(name)] = {value.number: value.name for value in kind.value}
        else:
            messages[_type_name(name)] = {field.number: _described(field) for field in kind.field}
    ends = {n: [_type_name(m.input_type), _type_name(m.output_type)] for n, m in streams.items()}
    with_id = [name for name, method, _ in _methods(api) if _has_request_id(api, method)]
    codes = [code.name for code in sorted(StatusCode, key=lambda code: code.value[0])]
    tables: dict[str, tuple[str, Mapping[str, object]]] = {
        "ENUMS": ("Record<string, string>", enums),
        "MESSAGES": ("Record<string, [name: string, type: string, label?: string]>", messages),
        "STREAMS": ("[request: string, response: string]", ends),
    }
    blocks = [HEADER]
    for constant, (shape, table) in tables.items():
        rows = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in table.items())
        typed = f"/** @type {{Record<string, {shape}>}} */"
        blocks.append(f"{typed}\nexport const {constant} = {{\n{rows}}};\n")
    blocks.append(f"export const WITH_REQUEST_ID = new Set({json.dumps(with_id, indent=2)});\n")
    blocks.append(f"export const CODES = {json.dumps(codes)};\n")
    return "\n".join(blocks)


def _methods(api: Declarations) -> Iterator[tuple[str, pb.MethodDescriptorProto, str]]:
    """Each with its name in the SDK, and its comment."""
    for service, declared in api.services:
        scope = short_name(f".{declared.file.package}.{service.name}")
        for index, method in enumerate(service.method):
            yield f"{scope}/{method.name}", method, declared.comment(index)


def _reached(api: Declarations, methods: Iterable[pb.MethodDescriptorProto]) -> list[str]:
    waiting = [name for method in methods for name in (method.input_type, method.output_type)]
    found = set()
    while waiting:
        if (name := waiting.pop()) in api.types and name not in found:
            found.add(name)
            if isinstance(kind := api.types[name][0], pb.DescriptorProto):
                if kind.options.map_entry:
                    raise SystemExit(f"{name} is a map, which the SDK's codec.js does not know")
                waiting += [field.type_name for field in kind.field]
    return sorted(found)


def _has_request_id(api: Declarations, method: pb.MethodDescriptorProto) -> bool:
    request, _ = api.types[method.input_type]
    assert isinstance(request, pb.DescriptorProto)
    return any(field.name == "request_id" for field in request.field)


def _declaration(api: Declarations, full_name: str) -> Iterator[str]:
    kind, declared = api.types[full_name]
    name = _type_name(full_name).partition(".")[2]
    yield from _comment(declared.comment())
    if isinstance(kind, pb.EnumDescriptorProto):
        yield f"export type {name} = {' | '.join(json.dumps(v.name) for v in kind.value)};"
    elif kind.field:
        yield from (f"export type {name} = {{", *_indented(_members(kind, declared)), "};")
    else:
        yield f"export type {name} = Record<string, never>;"


def _members(message: pb.DescriptorProto, declared: Declared) -> Iterator[str]:
    for index, field in enumerate(message.field):
        name, kind, *label = _described(field)
        written = SCALARS.get(kind, kind)
        yield from _comment(declared.comment(index))
        if label:
            yield f"{name}: {written}[];" if label == ["repeated"] else f"{name}?: {written};"
        else:
            yield f"{name}: {written}{' | undefined' * (field.type == Field.TYPE_MESSAGE)};"


def _described(field: Field) -> list[str]:
    """Its name in JSON, its type, and its label if it has one."""
    scalar = Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    kind = _type_name(field.type_name) if field.type_name else scalar
    if kind not in SCALARS and not field.type_name.startswith(".trickhall."):
        raise SystemExit(f"{field.name} is a {kind}, which the SDK's codec.js does not know")
    if field.label == Field.LABEL_REPEATED:
        return [field.json_name, kind, "repeated"]
    return [field.json_name, kind, *["optional"] * field.HasField("oneof_index")]


def _type_name(full_name: str) -> str:
    """A nested type's name is joined to its parent's."""
    if full_name.startswith(".google."):
        return f"google.{full_name.rpartition('.')[2]}"
    package, *names = short_name(full_name).split(".")
    return f"{package}.{''.join(names)}"


def _comment(text: str) -> list[str]:
    lines = textwrap.dedent(text).replace("*/", "* /").strip("\n").splitlines()
    if len(lines) < 2:
        return [f"/** {line} */" for line in lines]
    return ["/**", *(f" * {line}".rstrip() for line in lines), " */"]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
