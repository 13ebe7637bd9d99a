"""The public RPCs, and their messages as JSON."""

import asyncio
from dataclasses import dataclass
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from trickhall.wire.json_form import json_form
from trickhall.wire.public import public_rpcs
from trickhall.wire.refusal import bad_request

# Live tables may share this process, and must not wait while a replay or an export is converted.
LARGE_RESPONSE = 16_384


@dataclass(frozen=True)
class Method:
    descriptor: MethodDescriptor

    @property
    def path(self) -> str:
        return f"/{self.descriptor.containing_service.full_name}/{self.descriptor.name}"

    @property
    def service(self) -> str:
        """Who serves it, as in "lobby"."""
        return self.path.split(".")[1]

    def request_from_json(self, text: bytes) -> bytes:
        request = message_factory.GetMessageClass(self.descriptor.input_type)()
        try:
            json_format.Parse(text.strip() or "{}", request)
        except (json_format.ParseError, UnicodeError) as error:
            name = request.DESCRIPTOR.name
            raise bad_request(f"the request is not a {name} in JSON: {_printable(error)}") from None
        return request.SerializeToString()

    async def response_as_json(self, data: bytes) -> dict[str, Any]:
        kind: type[Message] = message_factory.GetMessageClass(self.descriptor.output_type)
        # With zeros and empty lists spelled out, a script needs no knowledge of the defaults.
        message = kind.FromString(data)
        if len(data) > LARGE_RESPONSE:
            return await asyncio.to_thread(json_form, message)
        return json_form(message)


def public_methods() -> dict[str, Method]:
    return {method.path: method for method in map(Method, public_rpcs())}


def _printable(error: Exception) -> str:
    return str(error).encode(errors="replace").decode()
