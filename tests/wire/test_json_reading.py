import random

import pytest
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass

from trickhall.wire.json_reading import message_from
from trickhall.wire.public import public_rpcs

ODD = [None, True, -1, 0, 1, 2**32, 0.5, 1.0, "", "1", "x", "\ud800", [], {}]


def any_form(kind, chance):
    def value_for(field):
        if chance.random() < 0.15:
            return chance.choice(ODD)
        if field.message_type:
            return any_form(field.message_type, chance)
        if field.enum_type:
            return chance.choice(list(field.enum_type.values_by_name))
        return {field.TYPE_STRING: "ї", field.TYPE_BOOL: True}.get(field.type, 7)

    return {field.json_name: value_for(field) for field in kind.fields if chance.random() < 0.5}


def outcome(read, *arguments):
    try:
        return read(*arguments)
    except Exception as error:
        return str(error)


@pytest.mark.filterwarnings("ignore:Bool value")
def test_every_request_is_read_or_refused_as_protobuf_itself_does():
    chance, refused = random.Random(0), []
    for method in public_rpcs() * 40:
        kind, form = GetMessageClass(method.input_type), any_form(method.input_type, chance)
        due = outcome(json_format.ParseDict, form, kind())
        assert outcome(message_from, form, kind) == due, form
        refused.append(isinstance(due, str))
    assert 0.05 < sum(refused) / len(refused) < 0.5
