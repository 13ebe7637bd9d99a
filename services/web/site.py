"""Which part of web answers a request, and the headers that every answer has."""

from collections.abc import Mapping

from aiohttp import HttpVersion11, hdrs, web

from .bridge import Bridge
from .files import File

POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser itself refuses to turn any string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "trickhall",
}


class Site:
    def __init__(self, files: Mapping[str, File], bridge: Bridge) -> None:
        self._files = files
        self._bridge = bridge

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        expects = request.headers.get(hdrs.EXPECT, "").lower()
        if expects == "100-continue" and request.version == HttpVersion11 and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        response = await self._route(request)
        if not response.prepared:
            response.headers.update(SECURITY_HEADERS)
        return response

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path.startswith(("/api/", "/browser/")):
            return await self._bridge.serve(request)
        if request.method not in (hdrs.METH_GET, hdrs.METH_HEAD):
            return web.Response(status=405, text="only GET\n", headers={"Allow": "GET, HEAD"})
        if request.path == "/healthz":
            return web.Response(text="ok\n")
        if file := self._files.get(request.path):
            return file.serve(request)
        return web.Response(status=404, text="there is no such page\n")
