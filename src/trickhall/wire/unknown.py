"""Finds what a message holds that this release does not know, and so must not act on."""

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from .refusal import bad_request


def first_unknown(message: Message, path: str) -> str | None:
    """Names a field or an enum's value, at any depth, that only a newer release could mean."""
    if unknown := UnknownFieldSet(message):
        return f"{path}: field {unknown[0].field_number} is not known to this release"
    for field, value in message.ListFields():
        name = f"{path}.{field.name}"
        for item in value if field.is_repeated else (value,):
            if isinstance(item, Message) and (found := first_unknown(item, name)):
                return found
            if field.enum_type is not None and item not in field.enum_type.values_by_number:
                return f"{name}: {item} is not a known {field.enum_type.name}"
    return None


def refuse_unknown(message: Message, path: str) -> None:
    """For the terms of a match: to drop one in silence would be to play another game."""
    if found := first_unknown(message, path):
        raise bad_request(found)
