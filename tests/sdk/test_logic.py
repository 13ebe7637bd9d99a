"""The SDK without sockets: its simulations in Node, and its codec against protobuf's own."""

import base64
import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field

from harness.system import ROOT
from trickhall.wire.public import public_rpcs

HERE = Path(__file__).parent
# Debian 12's Node, version 18, has `crypto` only with this.
NODE = ["node", "--experimental-global-webcrypto"]
BOTH_WAYS = """
    import { readFileSync } from "node:fs";
    import { readMessage, writeMessage } from "./codec.js";
    const results = JSON.parse(readFileSync(0)).map(([type, bytes, form]) => [
        readMessage(type, Buffer.from(bytes, "base64")),
        Buffer.from(writeMessage(type, form)).toString("base64"),
    ]);
    console.log(JSON.stringify(results));
"""
VALUES = {
    Field.CPPTYPE_BOOL: [False, True],
    Field.CPPTYPE_DOUBLE: [0.0, -1.5, 1e-300, 25 / 3],
    Field.CPPTYPE_INT32: [0, -1, 64, 2**31 - 1, -(2**31)],
    Field.CPPTYPE_INT64: [0, -1, 2**53 + 1, 2**63 - 1, -(2**63)],
    Field.CPPTYPE_UINT32: [0, 127, 128, 2**32 - 1],
    Field.CPPTYPE_UINT64: [0, 2**53 + 1, 2**64 - 1],
    Field.CPPTYPE_STRING: ["", "100% a+b %u0041", "\ufeffҐанна 🂡\0", "я" * 5000],
}
UNKNOWN_FIELDS = bytes.fromhex("c03e96 01 ca3e02ffff d53e01020304 d93e0102030405060708")


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("*.test.js")))
def test_simulation(name):
    ran = subprocess.run([*NODE, HERE / name], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def json_form(message):
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def fill(message, chance):
    if (name := message.DESCRIPTOR.full_name).startswith("google."):
        span = chance.randrange(10**19) // (step := 10 ** chance.choice([0, 3, 6, 9])) * step
        signed = chance.choice([span, -span, -(span % 10**9)])
        message.FromNanoseconds(signed if name.endswith("Duration") else span)
        return message
    for field in message.DESCRIPTOR.fields:
        held = getattr(message, field.name)
        for _ in range(chance.choice([0, 1, 1, 1 + field.is_repeated])):
            if field.message_type:
                fill(held.add() if field.is_repeated else held, chance).SetInParent()
                continue
            values = VALUES.get(field.cpp_type) or [*field.enum_type.values_by_number, 999]
            value = chance.choice(values)
            value = chance.randbytes(len(value)) if field.type == Field.TYPE_BYTES else value
            held.append(value) if field.is_repeated else setattr(message, field.name, value)
    return message


def test_the_codec_agrees_with_protobuf_on_every_streams_messages():
    chance, cases, messages = random.Random(0), [], []
    for method in (method for method in public_rpcs() if method.server_streaming):
        for kind in [method.input_type, method.output_type] * 15:
            messages.append(message := fill(message_factory.GetMessageClass(kind)(), chance))
            sent = base64.b64encode(UNKNOWN_FIELDS + message.SerializeToString()).decode()
            name = kind.full_name.removeprefix("trickhall.").replace(".v1", "")
            cases.append([name, sent, json_form(message)])

    output = subprocess.check_output(
        [*NODE, "--input-type=module", "--eval", BOTH_WAYS],
        input=json.dumps(cases).encode(),
        cwd=ROOT / "services/web/static/sdk",
        env=os.environ | {"TZ": "Asia/Kolkata"},
    )
    for message, (read, written) in zip(messages, json.loads(output), strict=True):
        assert read == json_form(message)
        assert type(message).FromString(base64.b64decode(written)) == message
