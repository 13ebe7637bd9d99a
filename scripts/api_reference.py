"""Writes docs/api.md: the public services, and every type that they reach."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from api_declarations import Declarations, Declared, short_name
from google.protobuf import descriptor_pb2 as pb
from grpc import StatusCode

INTRODUCTION = """\
<!-- Generated from proto/ by `make proto`. Do not edit. -->

# API reference

Every public call, and the types that it uses. [Writing a client](clients.md) shows how they fit
together. A type such as `table.View` is in the package `trickhall.table.v1`. A field that is
`optional`, or that holds a message, can be absent; any other reads as zero or empty when left out.
"""

Field = pb.FieldDescriptorProto
_BEGINS_WITH_STATUS = re.compile(rf"({'|'.join(code.name for code in StatusCode)})[,:]")


class Reference:
    def __init__(self, declarations: Declarations) -> None:
        self._services = declarations.services
        self._types = declarations.types
        self._linked: set[str] = set()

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
                blocks += [f"### {short_name(name)}", *described[name]]
        return "\n\n".join(filter(None, blocks)) + "\n"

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
            name = _link(short_name(field.type_name), short_name(field.type_name))
        else:
            name = field.type_name[1:] or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
        if field.label == Field.LABEL_REPEATED:
            return f"repeated {name}"
        if field.proto3_optional:
            return f"optional {name}"
        if field.HasField("oneof_index"):
            return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
        return name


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
