"""Parsed JSON as a message. `json_format` judges it, but is spared the plainest, such as a move."""

from functools import cache
from typing import Any, TypeVar, cast

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_PLAIN_TYPES = {
    FieldDescriptor.TYPE_BOOL: bool,
    FieldDescriptor.TYPE_ENUM: str,
    FieldDescriptor.TYPE_MESSAGE: dict,
    FieldDescriptor.TYPE_STRING: str,
    FieldDescriptor.TYPE_UINT32: int,
}


def message_from(form: dict[str, Any], kind: type[M]) -> M:
    """Raises whatever `json_format.ParseDict` does."""
    try:
        return kind(**_arguments(form, cast(Descriptor, kind.DESCRIPTOR)))
    except (LookupError, ValueError):
        return json_format.ParseDict(form, kind())


def _arguments(form: dict[str, Any], kind: Descriptor) -> dict[str, Any]:
    """Raises `LookupError` for anything that a constructor might take differently."""
    fields, arguments = _plain_fields(kind, len(form) == 1), {}
    for key, value in form.items():
        name, part = fields[key, type(value)]
        arguments[name] = value if part is None else _arguments(value, part)
    return arguments


@cache
def _plain_fields(
    kind: Descriptor, is_alone: bool
) -> dict[tuple[str, type], tuple[str, Descriptor | None]]:
    """A field that excludes others is plain only where it is alone."""
    return {
        (field.json_name, _PLAIN_TYPES[field.type]): (field.name, field.message_type)
        for field in kind.fields
        if field.type in _PLAIN_TYPES
        and not field.is_repeated
        and not (field.message_type and field.message_type.full_name.startswith("google."))
        and (is_alone or not field.containing_oneof or len(field.containing_oneof.fields) == 1)
    }
