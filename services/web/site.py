"""The client's pages, and the headers that lock them down."""

from collections.abc import Mapping

from aiohttp import hdrs, web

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
EVERY_FILE = {"X-Content-Type-Options": "nosniff", "Server": "trickhall"}
# These mean nothing on a script or a style sheet, and would be a third of the first screen's bytes.
DOCUMENTS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
}
PARTS_OF_A_PAGE = (".css", ".js", ".json", ".png")


class Site:
    def __init__(self, files: Mapping[str, File]) -> None:
        self._files = files

    def serve(self, request: web.BaseRequest) -> web.Response:
        response = self._answer(request)
        response.headers.update(EVERY_FILE)
        if not request.path.endswith(PARTS_OF_A_PAGE):
            response.headers.update(DOCUMENTS)
        return response

    def _answer(self, request: web.BaseRequest) -> web.Response:
        if request.method not in (hdrs.METH_GET, hdrs.METH_HEAD):
            return web.Response(status=405, text="only GET\n", headers={"Allow": "GET, HEAD"})
        if file := self._files.get(request.path):
            return file.serve(request)
        return web.Response(status=404, text="there is no such page\n")
