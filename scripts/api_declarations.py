"""What the protos declare, with their comments."""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf import descriptor_pb2 as pb

from trickhall.wire.public import PRIVATE_SUFFIXES

# A place in a file, as the field numbers and indexes that lead to it in its descriptor.
Place = tuple[int, ...]
_MEMBERS = 2  # The field number of a message's fields, an enum's values and a service's methods.


class Declared(NamedTuple):
    """Where a service, message or enum stands in its file."""

    file: pb.FileDescriptorProto
    comments: dict[Place, str]
    place: Place

    def comment(self, member: int | None = None) -> str:
        place = self.place if member is None else (*self.place, _MEMBERS, member)
        return self.comments.get(place, "")


Type = pb.DescriptorProto | pb.EnumDescriptorProto


class Declarations:
    """The public services, or those not `left_out`, and every type by its full name."""

    def __init__(
        self, files: Sequence[pb.FileDescriptorProto], left_out: tuple[str, ...] = PRIVATE_SUFFIXES
    ) -> None:
        self.services: list[tuple[pb.ServiceDescriptorProto, Declared]] = []
        self.types: dict[str, tuple[Type, Declared]] = {}
        for file in sorted(files, key=lambda file: file.name):
            comments = {
                tuple(at.path): at.leading_comments + at.trailing_comments
                for at in file.source_code_info.location
            }
            for index, service in enumerate(file.service):
                if not service.name.endswith(left_out):
                    place = (file.SERVICE_FIELD_NUMBER, index)
                    self.services.append((service, Declared(file, comments, place)))
            for number, types in (
                (file.MESSAGE_TYPE_FIELD_NUMBER, file.message_type),
                (file.ENUM_TYPE_FIELD_NUMBER, file.enum_type),
            ):
                self._declare(f".{file.package}", types, Declared(file, comments, (number,)))

    def _declare(self, scope: str, types: Sequence[Type], within: Declared) -> None:
        for index, kind in enumerate(types):
            name, declared = f"{scope}.{kind.name}", within._replace(place=(*within.place, index))
            self.types[name] = kind, declared
            if isinstance(kind, pb.DescriptorProto):
                for number, nested in (
                    (kind.NESTED_TYPE_FIELD_NUMBER, kind.nested_type),
                    (kind.ENUM_TYPE_FIELD_NUMBER, kind.enum_type),
                ):
                    self._declare(name, nested, declared._replace(place=(*declared.place, number)))


def short_name(full_name: str) -> str:
    """`.trickhall.table.v1.View` is `table.View`."""
    _, _, package, _, name = full_name.split(".", 4)
    return f"{package}.{name}"
