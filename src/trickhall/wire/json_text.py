"""Protobuf's bytes as its JSON, with zeros and empty lists spelled out.

`json_format` walks every field of every part each time. But the parts of a game recur all the time:
there are only so many cards, moves and tricks. So a message is parsed one level at a time, by a
twin of its type whose parts stay bytes, and the text of small parts is remembered by those bytes.

It knows the kinds of field that the API has. A new kind, such as a map, fails a test until it is
added here: leaving its message to `json_format` would make all within it several times slower.
"""

import json
from base64 import b64encode
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from json.encoder import encode_basestring_ascii
from math import isfinite
from typing import Any, TypeAlias

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from google.protobuf.wrappers_pb2 import FloatValue

_Write: TypeAlias = Callable[[Any], str]

SMALL_PART = 200
REMEMBERED_PARTS = 2048
"""Of each type."""

_form_by_library = partial(json_format.MessageToDict, always_print_fields_with_no_presence=True)
_compact = partial(json.dumps, separators=(",", ":"))


def _double_text(value: float) -> str:
    return repr(value) if isfinite(value) else f'"{json.dumps(value)}"'


_SCALARS: dict[int, _Write] = {
    FieldDescriptor.TYPE_BOOL: ("false", "true").__getitem__,
    FieldDescriptor.TYPE_STRING: encode_basestring_ascii,
    FieldDescriptor.TYPE_BYTES: lambda value: f'"{b64encode(value).decode()}"',
    FieldDescriptor.TYPE_DOUBLE: _double_text,
    FieldDescriptor.TYPE_FLOAT: lambda value: _compact(_form_by_library(FloatValue(value=value))),
    FieldDescriptor.TYPE_FIXED32: str,
    FieldDescriptor.TYPE_INT32: str,
    FieldDescriptor.TYPE_SINT32: str,
    FieldDescriptor.TYPE_UINT32: str,
    FieldDescriptor.TYPE_FIXED64: '"{}"'.format,
    FieldDescriptor.TYPE_INT64: '"{}"'.format,
    FieldDescriptor.TYPE_SINT64: '"{}"'.format,
    FieldDescriptor.TYPE_UINT64: '"{}"'.format,
}


def json_text(message: Message) -> str:
    return json_writer(message.DESCRIPTOR)(message.SerializeToString())


def timestamp_text(at: Timestamp) -> str:
    """What `ToJsonString` gives, but quicker for the usual time, which is to the millisecond."""
    minute, second = divmod(at.seconds, 60)
    milliseconds, finer = divmod(at.nanos, 1_000_000)
    if finer or not 0 < milliseconds < 1000:
        return at.ToJsonString()
    return f"{_minute_text(minute)}{second:02}.{milliseconds:03}Z"


@lru_cache(maxsize=64)
def _minute_text(minute: int) -> str:
    return Timestamp(seconds=minute * 60).ToJsonString().removesuffix("00Z")


@cache
def json_writer(kind: Descriptor) -> Callable[[bytes], str]:
    """The text is compact, and ASCII."""
    return _Texts(kind).__getitem__


class _Texts(dict[bytes, str]):
    """Of one type's small messages, by their bytes."""

    def __init__(self, kind: Descriptor) -> None:
        self._kind = kind

    @cached_property
    def _write(self) -> Callable[[bytes], str]:
        """Made when first needed, as a type may hold itself."""
        return _writer_of(self._kind)

    def __missing__(self, data: bytes) -> str:
        text = self._write(data)
        if len(data) <= SMALL_PART:
            if len(self) >= REMEMBERED_PARTS:
                self.clear()
            self[data] = text
        return text


def _writer_of(kind: Descriptor) -> Callable[[bytes], str]:
    if kind.full_name == Timestamp.DESCRIPTOR.full_name:
        return lambda data: f'"{timestamp_text(Timestamp.FromString(data))}"'
    real = message_factory.GetMessageClass(kind)
    if kind.full_name.startswith("google."):
        return lambda data: _compact(_form_by_library(real.FromString(data)))

    twin = _twin_of(kind)
    parse, twins = twin.FromString, twin.DESCRIPTOR.fields_by_number
    writers = {twins[field.number]: _field_writer(field) for field in kind.fields}
    numbers = {field.json_name: field.number for field in kind.fields}
    zeros = {
        twins[numbers[name]]: f'"{name}":{_compact(zero)}'
        for name, zero in _form_by_library(real()).items()
    }

    def write(data: bytes) -> str:
        texts, unset = [], zeros.copy()
        for field, value in parse(data).ListFields():
            texts.append(writers[field](value))
            unset.pop(field, None)
        texts += unset.values()  # They come last, as in `json_format`.
        return f"{{{','.join(texts)}}}"

    return write


def _twin_of(kind: Descriptor) -> type[Message]:
    """A part is repeated bytes even if it is single: on the wire it may come in pieces."""
    file = FileDescriptorProto(name="twin.proto", syntax="proto2")
    twin = file.message_type.add(name="Twin")
    for field in kind.fields:
        copy = twin.field.add(name=f"f{field.number}", number=field.number, type=field.type)
        if field.enum_type:
            copy.type = FieldDescriptorProto.TYPE_INT32
        if field.message_type:
            copy.type = FieldDescriptorProto.TYPE_BYTES
        if field.is_repeated or field.message_type:
            copy.label = FieldDescriptorProto.LABEL_REPEATED
    pool = DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Twin"))


def _field_writer(field: FieldDescriptor) -> _Write:
    """Repeated fields are sliced, as iterating over one ends in an exception, which is slow."""
    key, part = f'"{field.json_name}":', field.message_type
    each: _Write
    if part is not None:
        each = json_writer(part)
        if not field.is_repeated:
            return lambda pieces: key + each(b"".join(pieces[:]))
    elif field.enum_type:
        each = _Names({v.number: f'"{v.name}"' for v in field.enum_type.values}).__getitem__
    else:
        each = _SCALARS[field.type]
    if field.is_repeated:
        return lambda values: f"{key}[{','.join(map(each, values[:]))}]"
    return lambda value: key + each(value)


class _Names(dict[int, str]):
    def __missing__(self, number: int) -> str:
        """A value from a later release."""
        return str(number)
