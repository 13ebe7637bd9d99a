"""Signing in, refreshing and signing out for a page, which is never given its refresh token."""

import json
from typing import Any

from grpc import StatusCode
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from trickhall.wire.refusal import Refusal, bad_request

from .cookies import Cookies, fingerprint
from .methods import Method
from .visitors import Visitor

ACCOUNTS = "/trickhall.lobby.v1.AccountService"
ENDINGS = ("SESSION_ENDED", "ACCOUNT_DELETED")


class Asked(BaseModel):
    """Any other field belongs to the lobby's request."""

    model_config = ConfigDict(extra="allow")
    key: str = ""
    """Which of the browser's logins is meant. Without it, any."""
    stored_token: str = Field("", alias="refreshToken")
    """One that the page has in its own storage, and hands over."""


class Logins:
    """Those of one browser, for one request."""

    def __init__(self, visitor: Visitor, cookies: Cookies) -> None:
        self._visitor = visitor
        self._cookies = cookies

    async def call(self, method: Method, body: bytes) -> dict[str, Any]:
        if method.path == f"{ACCOUNTS}/Refresh":
            return await self._refresh(method, _read(body))
        if method.path == f"{ACCOUNTS}/SignOut":
            return await self._sign_out(method, _read(body))
        if "login" not in method.descriptor.output_type.fields_by_name:
            raise bad_request(f"{method.descriptor.name} signs nobody in: call it under /api/")
        return self._with_token_kept(await self._ask(method, body))

    async def _refresh(self, method: Method, asked: Asked) -> dict[str, Any]:
        """An ended login keeps its cookie, so that a page which has lost its storage is told."""
        refusal = Refusal(StatusCode.UNAUTHENTICATED, "NO_LOGIN", "this browser has no login")
        for key, (latest, *others) in self._meant_by(asked).items():
            request = {"challenge": "", **(asked.model_extra or {})}
            request |= {"refreshToken": latest, "otherRefreshTokens": others}
            try:
                answer = await self._ask(method, json.dumps(request).encode())
            except Refusal as error:
                if error.reason not in ENDINGS:
                    raise
                refusal = error
            else:
                return self._with_token_kept(answer, key)
        raise refusal

    async def _sign_out(self, method: Method, asked: Asked) -> dict[str, Any]:
        for key, (latest, *_) in self._meant_by(asked).items():
            await self._ask(method, json.dumps({"refreshToken": latest}).encode())
            self._cookies.forget(key)
        return {}

    def _meant_by(self, asked: Asked) -> dict[str, list[str]]:
        logins = self._cookies.logins()
        if asked.key:
            return {key: tokens for key, tokens in logins.items() if key == asked.key}
        if asked.stored_token:
            logins.setdefault(fingerprint(asked.stored_token), [asked.stored_token])
        return logins

    def _with_token_kept(self, answer: dict[str, Any], key: str = "") -> dict[str, Any]:
        if login := answer.get("login"):
            token = login.pop("refreshToken")
            login["key"] = key or fingerprint(token)
            self._cookies.keep(login["key"], token)
        return answer

    async def _ask(self, method: Method, body: bytes) -> dict[str, Any]:
        answer = await method.call(self._visitor.asking(method.request_from_json(body)))
        form: dict[str, Any] = json.loads(await method.response_as_json(answer))
        return form


def _read(body: bytes) -> Asked:
    try:
        return Asked.model_validate_json(body or b"{}")
    except ValidationError:
        raise bad_request("the request must be a JSON object, whose key is a string") from None
