"""A refused call, as services raise it and the SDK raises it again."""

import math
import typing
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Self

import grpc
from google.protobuf.any_pb2 import Any
from google.protobuf.duration_pb2 import Duration
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from trickhall.api.table.v1 import table_pb2
from trickhall.errors import TrickhallError

DOMAIN = "trickhall"
DETAILS_KEY = "grpc-status-details-bin"
# Metadata over 16 KiB would replace the real status.
MAX_MESSAGE = 500

_CONNECT_NAMES = {code: code.name.lower().replace("cancelled", "canceled") for code in StatusCode}
_CODES_BY_NUMBER = {code.value[0]: code for code in StatusCode}


class Refusal(TrickhallError):
    """`reason` is stable and meant for programs; it is empty if gRPC itself failed the call."""

    def __init__(
        self, code: StatusCode, reason: str, message: str, retry_after: float | None = None
    ) -> None:
        super().__init__(message[:MAX_MESSAGE])
        self.code = code
        self.reason = reason
        self.retry_after = retry_after

    def details(self) -> bytes:
        """The `google.rpc.Status` that goes into the trailers."""
        parts = self._parts()
        status = status_pb2.Status(code=self.code.value[0], message=str(self), details=parts)
        return bytes(status.SerializeToString())

    def to_message(self, command_id: str = "") -> table_pb2.Refusal:
        return table_pb2.Refusal(
            command_id=command_id,
            code=self.code.value[0],
            reason=self.reason,
            message=str(self),
            retry_after_ms=math.ceil((self.retry_after or 0) * 1000),
        )

    @classmethod
    def from_message(cls, message: table_pb2.Refusal) -> Self:
        code = _CODES_BY_NUMBER.get(message.code, StatusCode.UNKNOWN)
        return cls(code, message.reason, message.message, message.retry_after_ms / 1000 or None)

    def to_json(self) -> dict[str, typing.Any]:
        return {
            "code": self.code.name,
            "reason": self.reason,
            "message": str(self),
            "retryAfterMs": math.ceil((self.retry_after or 0) * 1000),
        }

    @classmethod
    def from_json(cls, form: dict[str, typing.Any]) -> Self:
        retry_after = form["retryAfterMs"] / 1000 or None
        return cls(StatusCode[form["code"]], form["reason"], form["message"], retry_after)

    def to_connect(self) -> dict[str, typing.Any]:
        """The error object of the Connect protocol."""
        details = [
            {"type": part.TypeName(), "value": b64encode(part.value).decode().rstrip("=")}
            for part in self._parts()
        ]
        return {"code": _CONNECT_NAMES[self.code], "message": str(self), "details": details}

    @classmethod
    def from_connect(cls, form: dict[str, typing.Any]) -> Self:
        code = {name: code for code, name in _CONNECT_NAMES.items()}[form["code"]]
        parts = (
            Any(type_url=f"/{part['type']}", value=b64decode(part["value"] + "=="))
            for part in form["details"]
        )
        return cls._from_parts(code, form["message"], parts)

    @classmethod
    def from_rpc_error(cls, error: grpc.aio.AioRpcError) -> Self:
        details = (error.trailing_metadata() or grpc.aio.Metadata()).get(DETAILS_KEY)
        parts = status_pb2.Status.FromString(details).details if isinstance(details, bytes) else ()
        return cls._from_parts(error.code(), error.details() or error.code().name, parts)

    def _parts(self) -> list[Any]:
        parts = [Any()]
        parts[0].Pack(error_details_pb2.ErrorInfo(reason=self.reason, domain=DOMAIN))
        if self.retry_after is not None:
            delay = Duration()
            delay.FromMilliseconds(math.ceil(self.retry_after * 1000))
            parts.append(Any())
            parts[1].Pack(error_details_pb2.RetryInfo(retry_delay=delay))
        return parts

    @classmethod
    def _from_parts(cls, code: StatusCode, message: str, parts: Iterable[Any]) -> Self:
        info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
        for part in parts:
            _ = part.Unpack(info) or part.Unpack(retry)
        delay = retry.retry_delay.ToMilliseconds() / 1000 if retry.HasField("retry_delay") else None
        return cls(code, info.reason, message, delay)


def bad_request(message: str) -> Refusal:
    return Refusal(StatusCode.INVALID_ARGUMENT, "BAD_REQUEST", message)


def try_again(message: str) -> Refusal:
    return Refusal(StatusCode.UNAVAILABLE, "TRY_AGAIN", message)


def rate_limited(message: str, retry_after: float) -> Refusal:
    return Refusal(StatusCode.RESOURCE_EXHAUSTED, "RATE_LIMITED", message, retry_after)


def too_slow() -> Refusal:
    return Refusal(StatusCode.RESOURCE_EXHAUSTED, "TOO_SLOW", "the stream was not being read", 0.1)


def role_not_allowed() -> Refusal:
    message = "this credential may not make this call"
    return Refusal(StatusCode.PERMISSION_DENIED, "ROLE_NOT_ALLOWED", message)
