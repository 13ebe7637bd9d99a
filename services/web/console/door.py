"""The console's port. Other users of the machine, and any page in its browser, can reach it.

So each call must bring a key, which the page gets in its link's fragment and keeps in its own
storage. A cookie would not do: a browser sends it to every port of the host.
"""

import secrets

from aiohttp import hdrs, web
from grpc import StatusCode

from trickhall.runtime.http.posts import answer_with, body_of
from trickhall.runtime.http.refusals import as_response
from trickhall.wire.refusal import Refusal

from ..files import console_files
from ..site import EVERY_FILE, Site
from .calls import Calls

HOST = "127.0.0.1"
API = "/api"


class Door:
    def __init__(self, calls: Calls, port: int) -> None:
        self._calls = calls
        self._site = Site(console_files())
        self._key = secrets.token_urlsafe(32)
        self._hosts = {f"{HOST}:{port}", f"localhost:{port}"}
        self.link = f"http://{HOST}:{port}/#key={self._key}"

    async def answer(self, request: web.BaseRequest) -> web.Response:
        try:
            self._check_origin(request)
            if not request.path.startswith(f"{API}/"):
                return self._site.serve(request)
            self._check_key(request)
            answer = await self._calls.make(request.path.removeprefix(API), await body_of(request))
            response = answer_with(request, answer, "application/json")
        except Refusal as refusal:
            response = as_response(refusal)
        response.headers.update(EVERY_FILE | {"Cache-Control": "no-store"})
        return response

    def _check_origin(self, request: web.BaseRequest) -> None:
        """Any site can point a name of its own at this machine, so the host counts too."""
        host = request.headers.get(hdrs.HOST, "")
        own = f"http://{host}"
        if host not in self._hosts or request.headers.get(hdrs.ORIGIN, own) != own:
            message = "only the console's own page may call it"
            raise Refusal(StatusCode.PERMISSION_DENIED, "ORIGIN_NOT_ALLOWED", message)

    def _check_key(self, request: web.BaseRequest) -> None:
        shown = request.headers.get(hdrs.AUTHORIZATION, "")
        if not (shown.isascii() and secrets.compare_digest(shown, f"Bearer {self._key}")):
            message = "open the link that `trickhall admin console` printed"
            raise Refusal(StatusCode.UNAUTHENTICATED, "TOKEN_INVALID", message)
