"""The HTTP statuses that go with refusals."""

import math
from typing import Any

from aiohttp import web
from grpc import StatusCode

from trickhall.wire.refusal import Refusal

# As google/rpc/code.proto maps them. Any other code is a 500.
HTTP_STATUS = {
    StatusCode.CANCELLED: 499,
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.DEADLINE_EXCEEDED: 504,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.ABORTED: 409,
    StatusCode.OUT_OF_RANGE: 400,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
}


def as_response(refusal: Refusal, body: dict[str, Any] | None = None) -> web.Response:
    status = HTTP_STATUS.get(refusal.code, 500)
    response = web.json_response(body or refusal.to_json(), status=status)
    if refusal.retry_after:
        response.headers["Retry-After"] = str(math.ceil(refusal.retry_after))
    return response
