"""Ended logins and revoked tokens, in every service."""

import asyncio
import math
import random
import time
from contextlib import aclosing
from datetime import timedelta
from uuid import uuid4

import pytest

from harness.commands import command_here
from harness.system import eventually
from harness.tables import until
from tests.lobby.support import TRICK_CALL, unique
from trickhall.api.ai.v1.advice_pb2 import HintRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.api.lobby.v1.social_pb2 import WatchNotificationsRequest
from trickhall.api.lobby.v1.social_pb2_grpc import SocialServiceStub
from trickhall.api.lobby.v1.token_pb2 import CheckTokenRequest
from trickhall.api.lobby.v1.token_pb2_grpc import TokenServiceStub
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.api.replay.v1.replay_pb2 import ListMatchesRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.table_pb2 import WatchRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.api.voice.v1.chat_pb2 import ExportChatRequest, WatchChatRequest
from trickhall.api.voice.v1.chat_pb2_grpc import ChatServiceStub
from trickhall.client import Client
from trickhall.runtime.revocations import Revocations, revocations_in
from trickhall.runtime.secrets import PUBLIC_KEYS, ensure_secrets
from trickhall.runtime.tokens import Caller, Role, Verifier
from trickhall.wire.refusal import Refusal

from .test_bans import reason_of, reclaim


async def ending_of(stream):
    """Waits for a stream's first message, and returns a task that gives why it ended."""

    async def drain():
        async with aclosing(stream):
            async for _ in stream:
                pass

    await anext(stream)
    return asyncio.create_task(reason_of(drain()))


async def answers_everywhere(connection, match_id):
    channel = connection.channel
    calls = (
        TokenServiceStub(channel).CheckToken(CheckTokenRequest()),
        RankingServiceStub(channel).GetCareer(GetCareerRequest()),
        ReplayServiceStub(channel).ListMatches(ListMatchesRequest()),
        ChatServiceStub(channel).ExportChat(ExportChatRequest()),
        AdviceServiceStub(channel).Hint(HintRequest(match_id=match_id)),
    )
    reasons = await asyncio.gather(reclaim(connection, match_id), *map(reason_of, calls))
    return {"OK" if reason == "NOT_YOUR_TURN" else reason for reason in reasons}


@pytest.mark.parametrize("how", ["sign out", "password change"])
async def test_an_ended_login_stops_everywhere_and_the_other_goes_on(hardened, how):
    routes, name = hardened.routes(), unique("Ann")
    owner, thief = (
        Client(routes["lobby"], routes=routes, ca_file=hardened.authority) for _ in range(2)
    )
    async with owner, thief:
        await owner.sign_in_as_guest(name)
        await owner.set_password("the first one")
        await thief.sign_in(name, "the first one")
        own_seat = await owner.play_solo(TRICK_CALL)
        (seat,), room = await thief.matches_in_progress(), await thief.open_room(TRICK_CALL)
        stolen, ticket = hardened.connect(thief.login.access_token), hardened.connect(seat.ticket)
        streams = (
            TableServiceStub(ticket.channel).Watch(WatchRequest(match_id=seat.match_id)),
            SocialServiceStub(stolen.channel).WatchNotifications(WatchNotificationsRequest()),
            ChatServiceStub(stolen.channel).WatchChat(WatchChatRequest(table_id=room.room_id)),
        )
        endings = [await ending_of(stream) for stream in streams]
        kept = hardened.connect(owner.login.access_token)
        own_ending = await ending_of(
            SocialServiceStub(kept.channel).WatchNotifications(WatchNotificationsRequest())
        )
        assert await answers_everywhere(stolen, seat.match_id) == {"OK"}

        if how == "sign out":
            await thief.sign_out()
        else:
            await owner.set_password("the second one", "the first one")

        check = TokenServiceStub(stolen.channel).CheckToken(CheckTokenRequest())
        assert await reason_of(check) == "SESSION_ENDED"
        assert set(await asyncio.wait_for(asyncio.gather(*endings), 30)) == {"SESSION_ENDED"}

        async def is_refused():
            told = await answers_everywhere(stolen, seat.match_id)
            return told | {await reclaim(ticket, seat.match_id)} == {"SESSION_ENDED"}

        await eventually(is_refused)
        assert await answers_everywhere(kept, seat.match_id) == {"OK"}
        assert await reclaim(hardened.connect(own_seat.ticket), seat.match_id) == "OK"
        assert not own_ending.done()
        own_ending.cancel()


async def test_tokens_that_name_no_login_end_with_any_and_a_refresh_replaces_them(system):
    name = unique("Ann")
    async with Client(system.address) as here, Client(system.address) as there:
        await here.sign_in_as_guest(name)
        await here.set_password("long enough")
        await there.sign_in(name, "long enough")
        seat = await here.play_solo(TRICK_CALL)
        access = system.token(Role.PLAYER, here.player_id, 900)
        seat.ticket = system.token(Role.SEAT, here.player_id, 12 * 3600, seat.match_id)
        here.login.access_token = access

        async def answers_are(reason):
            connections = map(system.connect, (access, seat.ticket))
            return {await reclaim(each, seat.match_id) for each in connections} == {reason}

        assert await answers_are("OK")
        await there.sign_out()
        await eventually(lambda: answers_are("TOKEN_INVALID"))
        async with here.play(seat) as match:
            await until(match, lambda view: view.turn.legal)
        assert here.login.access_token != access


async def test_an_operator_revokes_one_token_or_all_of_a_holders(system):
    async def admin(*words, stdin=""):
        return await command_here(system, "admin", *words, stdin=stdin)

    async def issue(role):
        issued = await admin("token", "--role", role, "--name", holder)
        return issued.stdout.strip(), issued.stderr.split()[-1]

    async def answers_are(*reasons):
        stubs = (ReplayServiceStub(system.connect(token).channel) for token in tokens)
        told = [await reason_of(stub.ListMatches(ListMatchesRequest())) for stub in stubs]
        return told == list(reasons)

    holder, revoked = unique("Ada"), "TOKEN_REVOKED"
    tokens, ids = zip(
        *[await issue(role) for role in ("analyst", "analyst", "operator")], strict=True
    )
    assert (await admin("revoke-token", ids[0].upper())).returncode == 0
    await eventually(lambda: answers_are(revoked, "OK", "OK"))
    assert holder in (await admin("revoke-token", "-", stdin=f"\ufeff{tokens[1]}\r\n")).stdout
    await eventually(lambda: answers_are(revoked, revoked, "OK"))
    await admin("revoke-token", "--name", holder)
    tokens = (*tokens, (await issue("operator"))[0])
    await eventually(lambda: answers_are(revoked, revoked, revoked, "OK"))

    trail = (await admin("audit", "--service", "lobby")).stdout
    assert all(part in trail for part in (ids[0], ids[1], holder))
    folders_own = (system.data.secrets / "operator.token").read_text()
    for given, advice in (("12ab", "16 hex"), ("a.b.c", "neither"), (folders_own, "--root")):
        assert advice in (await admin("revoke-token", given)).stderr


async def test_table_does_not_start_where_it_could_hear_of_no_ban(own_system):
    done = await own_system.command("serve", "table", lobby_address="", listen="127.0.0.1:0")
    assert done.returncode != 0
    assert "TRICKHALL_LOBBY_ADDRESS" in done.stderr


@pytest.fixture
def verifier(tmp_path):
    ensure_secrets(tmp_path)
    return Verifier(tmp_path / PUBLIC_KEYS)


def tell(revocations, at, player_id, **kind):
    entry = AccountEntry(player_id=player_id, at={"seconds": int(at)}, **kind)
    for revocation in revocations_in(entry):
        revocations.learn(revocation)


def end_login(revocations, at, caller):
    ended = {"login_ids": [str(caller.login_id)], "access_token_lifetime": timedelta(minutes=15)}
    tell(revocations, at, caller.subject, logins_ended=ended)


def verdict(revocations, caller):
    try:
        revocations.check(caller)
    except Refusal as refusal:
        return refusal.reason
    return "OK"


@pytest.mark.parametrize("most_held", [20, 10_000])
def test_no_revoked_token_gets_through_however_little_may_be_held(verifier, most_held):
    chance, revocations = random.Random(most_held), Revocations(verifier, most_held)
    began, players = time.time() - 600, [str(uuid4()) for _ in range(40)]
    issued, ended, banned = [], set(), set()
    for second in range(500):
        now, player = began + second, chance.choice(players)
        issued.append(Caller(Role.SEAT, player, now + 3600, None, uuid4(), int(now)))
        if chance.random() < 0.5:
            ended.add(caller := chance.choice(issued))
            end_login(revocations, now, caller)
        elif chance.random() < 0.2:
            banned ^= {player}
            tell(revocations, now, player, ban={"banned": player in banned})
        assert len(revocations.names()) <= most_held + len(banned)

    for caller in issued:
        told = verdict(revocations, caller)
        if caller.subject in banned:
            assert told == "BANNED"
        elif most_held == 20:
            assert told != "OK" or caller not in ended
        else:
            assert told == ("SESSION_ENDED" if caller in ended else "OK")
    refreshed = Caller(Role.PLAYER, str(uuid4()), math.inf, None, uuid4(), time.time())
    assert verdict(revocations, refreshed) == "OK"


def test_a_revocation_is_forgotten_once_its_tokens_have_expired(verifier, monkeypatch):
    revocations, now, banned = Revocations(verifier), time.time(), str(uuid4())
    end_login(revocations, now, Caller(Role.PLAYER, str(uuid4()), login_id=uuid4()))
    tell(revocations, now, str(uuid4()), deleted={})
    tell(revocations, now, str(uuid4()), deleted={"expired": True})
    tell(revocations, now, banned, ban={"banned": True})
    assert len(revocations.names()) == 5

    monkeypatch.setattr(time, "time", lambda: now + 2 * 86400)
    revocations.forget_lapsed()
    assert revocations.names() == {banned}
