import json
import pkgutil
import random
from importlib import import_module
from math import inf, nan

import pytest
from google.protobuf import json_format, message_factory
from google.protobuf.timestamp_pb2 import Timestamp

import trickhall.api
from trickhall.api.table.v1.table_pb2 import Heartbeat, PlayResponse
from trickhall.wire.json_text import REMEMBERED_PARTS, json_text, json_writer, timestamp_text

KINDS = [
    kind
    for module in pkgutil.walk_packages(trickhall.api.__path__, "trickhall.api.")
    if module.name.endswith("_pb2")
    for kind in import_module(module.name).DESCRIPTOR.message_types_by_name.values()
]


def any_value(field, chance):
    if field.enum_type:
        return chance.randrange(
            len(field.enum_type.values) + 1
        )  # The last is from a later release.
    samples = {
        field.TYPE_BOOL: [False, True],
        field.TYPE_BYTES: [b"", b"\xff"],
        field.TYPE_DOUBLE: [0.0, -0.0, -1.5, 0.1, 1e22, inf, -inf, nan],
        field.TYPE_FLOAT: [0.0, -0.0, -1.5, 0.1, 1e22, inf, -inf, nan],
        field.TYPE_STRING: ["", 'Ї "\n'],
    }
    return chance.choice(samples.get(field.type, [0, 7, 120_000_000]))


def fill(message, chance):
    for field in message.DESCRIPTOR.fields:
        for _ in range(chance.randrange(3)):
            held = getattr(message, field.name)
            if field.message_type and field.is_repeated:
                fill(held.add(), chance)
            elif field.message_type:
                held.SetInParent()
                fill(held, chance)
            elif field.is_repeated:
                held.append(any_value(field, chance))
            else:
                setattr(message, field.name, any_value(field, chance))
    return message


def test_every_message_is_written_as_protobuf_itself_writes_it():
    chance = random.Random(0)
    assert len(KINDS) > 200
    for kind in KINDS * 5:
        message = fill(message_factory.GetMessageClass(kind)(), chance)
        due = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
        assert json_text(message) == json.dumps(due, separators=(",", ":"))


def test_a_part_that_comes_in_pieces_is_merged():
    pieces = [PlayResponse(update={"version": 3}), PlayResponse(update={"snapshot": True})]
    data = b"".join(piece.SerializeToString() for piece in pieces)
    assert json_writer(PlayResponse.DESCRIPTOR)(data) == json_text(PlayResponse.FromString(data))


def test_only_so_many_parts_are_remembered():
    write = json_writer(Heartbeat.DESCRIPTOR)
    for version in range(3 * REMEMBERED_PARTS):
        assert write(Heartbeat(version=version).SerializeToString()) == f'{{"version":{version}}}'
    assert 0 < len(write.__self__) <= REMEMBERED_PARTS


@pytest.mark.parametrize("seconds", [-62_135_596_800, -1, 0, 59, 1_798_920_000, 253_402_300_799])
def test_times_are_written_as_protobuf_itself_writes_them(seconds):
    for nanos in (0, 1, 5_000, 1_000_000, 120_000_000, 999_000_000):
        at = Timestamp(seconds=seconds, nanos=nanos)
        assert timestamp_text(at) == at.ToJsonString()
