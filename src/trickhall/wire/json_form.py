"""Messages in protobuf's JSON form, with zeros and empty lists spelled out.

`json_format` asks what type each field has every time it meets one, which made it most of the cost
of an export or of a replay for the browser. This asks once, and leaves rare types to it.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

_Convert: TypeAlias = Callable[[Any], Any]

_AS_THEY_ARE = (
    FieldDescriptor.TYPE_BOOL,
    FieldDescriptor.TYPE_FIXED32,
    FieldDescriptor.TYPE_INT32,
    FieldDescriptor.TYPE_SINT32,
    FieldDescriptor.TYPE_STRING,
    FieldDescriptor.TYPE_UINT32,
)
_AS_TEXT = (FieldDescriptor.TYPE_SINT64, FieldDescriptor.TYPE_UINT64)
_COMMON = (*_AS_THEY_ARE, *_AS_TEXT, FieldDescriptor.TYPE_ENUM, FieldDescriptor.TYPE_MESSAGE)

_by_library = partial(json_format.MessageToDict, always_print_fields_with_no_presence=True)


def json_form(message: Message) -> dict[str, Any]:
    """Ready for `json.dumps`. Its empty lists are shared, so do not add to them."""
    form: dict[str, Any] = _converter(message.DESCRIPTOR)(message)
    return form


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
def _converter(kind: Descriptor) -> _Convert:
    if kind.full_name == Timestamp.DESCRIPTOR.full_name:
        return timestamp_text
    if kind.full_name.startswith("google.") or not all(map(_is_common, kind.fields)):
        return _by_library
    zeros = _by_library(message_factory.GetMessageClass(kind)())
    fields: dict[FieldDescriptor, tuple[str, _Convert | None]] = {}

    def convert(message: Message) -> dict[str, Any]:
        form = {}
        for field, value in message.ListFields():
            if field not in fields:  # Not beforehand, as a message may hold its own kind.
                fields[field] = field.json_name, _field_converter(field)
            name, converted = fields[field]
            form[name] = converted(value) if converted else value
        return {**form, **zeros, **form}  # The zeros come last, as in `json_format`.

    return convert


def _is_common(field: FieldDescriptor) -> bool:
    is_map = field.message_type and field.message_type.GetOptions().map_entry
    return field.type in _COMMON and not is_map


def _field_converter(field: FieldDescriptor) -> _Convert | None:
    if field.enum_type:
        names = {value.number: value.name for value in field.enum_type.values}
        if field.is_repeated:
            return lambda numbers: [names.get(number, number) for number in numbers]
        return lambda number: names.get(number, number)
    if field.type in _AS_THEY_ARE:
        return list if field.is_repeated else None
    each = _converter(field.message_type) if field.message_type else str
    return (lambda values: list(map(each, values))) if field.is_repeated else each
