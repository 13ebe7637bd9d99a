"""What the protocols that POST have in common: reading the request, and sending the answer."""

import asyncio

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError

from trickhall.wire.refusal import bad_request, try_again

from ..listening import MAX_REQUEST_BYTES

BODY_SECONDS = 10
WORTH_COMPRESSING = 4096


async def body_of(request: web.BaseRequest) -> bytes:
    if request.method != hdrs.METH_POST:
        raise bad_request(f"call {request.path.rpartition('/')[2]!a} with POST")
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise bad_request(f"a request may have {MAX_REQUEST_BYTES} bytes at most") from None
    except TimeoutError:
        raise try_again(f"the request's body did not arrive in {BODY_SECONDS} seconds") from None
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise bad_request("the request's body did not arrive whole") from None


def answer_with(request: web.BaseRequest, body: bytes, content_type: str) -> web.Response:
    response = web.Response(body=body, content_type=content_type)
    if len(body) > WORTH_COMPRESSING and "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
        response.enable_compression(web.ContentCoding.gzip)
    return response
