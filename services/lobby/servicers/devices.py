"""`DeviceService`."""

from io import BytesIO

import segno

from trickhall.api.lobby.v1 import devices_pb2 as pb
from trickhall.runtime.public import origin_of
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request

from ..accounts import codes
from ..accounts.accounts import login_of
from ..lobby import Lobby
from ..refusals import not_now

MAX_SITE = 300


class DeviceServicer:
    def __init__(self, lobby: Lobby) -> None:
        self._accounts = lobby.accounts
        self._logins = lobby.accounts.logins
        self._players = lobby.players
        self._limits = lobby.limits

    @rpc(Role.PLAYER, even_if_banned=True)
    async def list_devices(self, _: pb.ListDevicesRequest, call: Call) -> pb.ListDevicesResponse:
        player = await self._players.caller_even_if_banned(call)
        return pb.ListDevicesResponse(devices=await self._logins.devices(player.id, login_of(call)))

    @rpc(Role.PLAYER, even_if_banned=True)
    async def sign_out_devices(
        self, request: pb.SignOutDevicesRequest, call: Call
    ) -> pb.SignOutDevicesResponse:
        # It spends none of the limit on changes, which a stolen device could have used up.
        player, own = await self._players.caller_even_if_banned(call), login_of(call)
        only = None if request.others or request.all else [parse_id(request.device_id, "device_id")]
        kept = [own] if request.others else []
        async with self._logins.locked(player.id) as connection:
            await self._accounts.check_login(connection, call)
            await self._logins.end(connection, player.id, only=only, but=kept)
            query = "SELECT true FROM sessions WHERE player_id = $1"
            if not (
                await connection.fetchval(query, player.id)
                or await self._accounts.ways_in.can_sign_in(connection, player.id)
            ):
                raise not_now("LAST_WAY_IN", "a guest who is signed in nowhere is lost for good")
        return pb.SignOutDevicesResponse(devices=await self._logins.devices(player.id, own))

    @rpc(Role.PLAYER)
    async def new_link_code(
        self, request: pb.NewLinkCodeRequest, call: Call
    ) -> pb.NewLinkCodeResponse:
        player = await self._players.caller(call)
        player.spend(self._limits.account_changes)
        site = _checked_site(request.site) if request.site else self._accounts.public_url
        own, secret = login_of(call), self._accounts.own_secret(call, request.request_id)
        async with self._accounts.changing(call) as connection:
            code = await codes.issue(connection, codes.Kind.LINK, player.id, secret, own)
        answer = pb.NewLinkCodeResponse(code=code, lifetime=codes.lifetime_of(codes.Kind.LINK))
        if site:
            answer.url = codes.address_of(site, code)
            answer.qr_svg = _qr_svg(answer.url)
        return answer


def _checked_site(site: str) -> str:
    try:
        if len(origin := origin_of(site)) <= MAX_SITE:
            return origin
    except ValueError:
        pass
    raise bad_request("site must be a scheme and a host, such as https://play.example.com")


def _qr_svg(text: str) -> str:
    svg = BytesIO()
    segno.make_qr(text).save(svg, "svg", xmldecl=False, omitsize=True, light="#fff")
    return svg.getvalue().decode()
