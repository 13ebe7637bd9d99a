"""Writes docs/api.md: the public services, and every type that they reach."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb
from grpc import StatusCode

from trickhall.wire.public import PRIVATE_SUFFIXES

INTRODUCTION = """\
<!-- Generated from proto/ by `make proto`. Do not edit. -->

# API reference

Every public call, and the types that it uses. [Writing a client](clients.md) shows how they fit
together. A type such as `table.View` is in the package `trickhall.table.v1`. A field that is
`optional`, or that holds a message, can be absent; any other reads as zero or empty when left out.
"""

Field = pb.FieldDescriptorProto
# A place in a file, as the field numbers and indexes that lead to it in its descriptor.
Place = tuple[int, ...]
_MEMBERS = 2  # The field number of a message's fields, an enum's values and a service's methods.
_BEGINS_WITH_STATUS = re.compile(rf"({'|'.join(code.name for code in StatusCode)})[,:]")


class Declared(NamedTuple):
    """Where a service, message or enum stands in its file."""

    file: pb.FileDescriptorProto
    comments: dict[Place, str]
    place: Place

    def comment(self, member: int | None = None) -> str:
        place = self.place if member is None else (*self.place, _MEMBERS, member)
        return self.comments.get(place, "")


Type = pb.DescriptorProto | pb.EnumDescriptorProto


class Reference:
    def __init__(self, files: Sequence[pb.FileDescriptorProto]) -> None:
        self._services: list[tuple[pb.ServiceDescriptorProto, Declared]] = []
        self._types: dict[str, tuple[Type, Declared]] = {}
        self._linked: set[str] = set()
        for file in sorted(files, key=lambda file: file.name):
            comments = {
                tuple(at.path): at.leading_comments + at.trailing_comments
                for at in file.source_code_info.location
            }
            for index, service in enumerate(file.service):
                if not service.name.endswith(PRIVATE_SUFFIXES):
                    place = (file.SERVICE_FIELD_NUMBER, index)
                    self._services.append((service, Declared(file, comments, place)))
            for number, types in (
                (file.MESSAGE_TYPE_FIELD_NUMBER, file.message_type),
                (file.ENUM_TYPE_FIELD_NUMBER, file.enum_type),
            ):
                self._declare(f".{file.package}", types, Declared(file, comments, (number,)))

    def markdown(self) -> str:
        blocks = [INTRODUCTION.strip(), self._contents()]
        for service, declared in self._services:
            blocks += self._service(service, declared)
        # Describing a type links to others, which need describing in turn.
        described: dict[str, list[str]] = {}
        while waiting := self._linked - described.keys():
            described |= {name: self._type(name) for name in waiting}
        for package, names in groupby(sorted(described), key=lambda name: name.split(".")[2]):
            blocks.append(f"## Types of {package}")
            for name in names:
                blocks += [f"### {_short(name)}", *described[name]]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _declare(self, scope: str, types: Sequence[Type], within: Declared) -> None:
        for index, kind in enumerate(types):
            name, declared = f"{scope}.{kind.name}", within._replace(place=(*within.place, index))
            self._types[name] = kind, declared
            if isinstance(kind, pb.DescriptorProto):
                for number, nested in (
                    (kind.NESTED_TYPE_FIELD_NUMBER, kind.nested_type),
                    (kind.ENUM_TYPE_FIELD_NUMBER, kind.enum_type),
                ):
                    self._declare(name, nested, declared._replace(place=(*declared.place, number)))

    def _contents(self) -> str:
        rows = [
            (
                _link(service.name, service.name),
                ", ".join(_link(m.name, f"{service.name}.{m.name}") for m in service.method),
            )
            for service, _ in self._services
        ]
        return _table(("Service", "Calls"), rows)

    def _service(self, service: pb.ServiceDescriptorProto, declared: Declared) -> Iterator[str]:
        file = declared.file
        yield f"## {service.name}"
        yield f"`{file.package}.{service.name}`, in [{file.name}](../proto/{file.name})"
        yield _prose(declared.comment())
        for index, method in enumerate(service.method):
            yield f"### {service.name}.{method.name}"
            yield _prose(declared.comment(index))
            for verb, streams, name in (
                ("Takes", method.client_streaming, method.input_type),
                ("Returns", method.server_streaming, method.output_type),
            ):
                comment, fields = self._type(name)
                what = f"{'a stream of ' if streams else ''}`{name.rpartition('.')[2]}`"
                yield f"**{verb}** {what}{'' if fields else ', which is empty'}. {comment}".strip()
                yield fields

    def _type(self, name: str) -> list[str]:
        """Its comment, and the table of its fields or values."""
        kind, declared = self._types[name]
        rows: list[tuple[str, ...]]
        if isinstance(kind, pb.EnumDescriptorProto):
            heads = ("Value", "Number", "Meaning")
            rows = [(f"`{value.name}`", str(value.number)) for value in kind.value]
        else:
            heads = ("Field", "Type", "Meaning")
            rows = [(f"`{field.name}`", self._field_type(kind, field)) for field in kind.field]
        rows = [(*row, declared.comment(index)) for index, row in enumerate(rows)]
        return [_prose(declared.comment()), _table(heads, rows)]

    def _field_type(self, message: pb.DescriptorProto, field: Field) -> str:
        if field.type_name in self._types:
            self._linked.add(field.type_name)
            name = _link(_short(field.type_name), _short(field.type_name))
        else:
            name = field.type_name[1:] or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
        if field.label == Field.LABEL_REPEATED:
            return f"repeated {name}"
        if field.proto3_optional:
            return f"optional {name}"
        if field.HasField("oneof_index"):
            return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
        return name


def _short(full_name: str) -> str:
    """`.trickhall.table.v1.View` is `table.View`."""
    _, _, package, _, name = full_name.split(".", 4)
    return f"{package}.{name}"


def _link(text: str, heading: str) -> str:
    return f"[{text}](#{heading.lower().replace('.', '')})"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        flat = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(flat)} |"

    return "\n".join([line(heads), "|---" * len(heads) + "|", *map(line, rows)]) if rows else ""


def _prose(comment: str) -> str:
    """Indented paragraphs keep their layout, and each refusal becomes an item of a list."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", textwrap.dedent(comment).strip("\n")):
        if paragraph.startswith(" "):
            paragraphs.append(f"```text\n{textwrap.dedent(paragraph)}\n```")
        else:
            lines = paragraph.splitlines()
            marked = (f"- {line}" if _BEGINS_WITH_STATUS.match(line) else line for line in lines)
            paragraphs.append("\n".join(marked))
    return "\n\n".join(paragraphs)
