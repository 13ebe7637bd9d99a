"""Rotating the key for players' tokens over gRPC, with each service in a process of its own."""

import asyncio
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from harness.commands import command_here
from harness.system import eventually
from harness.tables import until
from trickhall.api.ai.v1.advice_pb2 import HintRequest
from trickhall.api.ai.v1.advice_pb2_grpc import AdviceServiceStub
from trickhall.api.lobby.v1.account_pb2 import GetAccountRequest
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.admin_pb2 import RotateKeysRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.table.v1.table_pb2 import ReclaimRequest, WatchRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.client import GAME_TRICK_CALL, Client, Rules
from trickhall.runtime.secrets import PLAYER_KEY, PUBLIC_KEYS, ensure_secrets
from trickhall.runtime.tokens import FOLDER_KEYS, Role, Signer, Verifier
from trickhall.wire.refusal import Refusal

from .test_bans import reason_of
from .test_revocations import ending_of


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.long
async def test_keys_are_rotated_and_revoked_through_any_replica(own_system):
    system = own_system
    lobby, other, table, _ = (system.add(name) for name in ("lobby", "lobby", "table", "ai"))
    await asyncio.gather(*(process.start() for process in system.processes))
    operator = system.token(Role.OPERATOR, "Ada")
    folder = files_of(system.data.secrets)

    async def admin(*words, **settings):
        done = await command_here(system, "admin", *words, **settings)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def rotate(*options):
        settings = {"address": lobby.address, "lobby_address": lobby.address, "token": operator}
        return admin("rotate-keys", *options, **settings)

    def at_table(token):
        request = ReclaimRequest(match_id=seat.match_id)
        return reason_of(TableServiceStub(system.connect(token).channel).Reclaim(request))

    def at_lobby(token):
        stub = AccountServiceStub(system.connect(token, other.address).channel)
        return reason_of(stub.GetAccount(GetAccountRequest()))

    async def refused(token):
        return {await at_table(token), await at_lobby(token)} == {"TOKEN_INVALID"}

    async def token_of(client):
        await client.connection.credentials.renew(client.login.access_token)
        return client.login.access_token

    async with Client(other.address, routes=system.routes() | {"lobby": other.address}) as ann:
        await ann.sign_in_as_guest()
        seat = await ann.play_solo(Rules(game=GAME_TRICK_CALL))
        tokens = [ann.login.access_token]
        for _ in range(2):
            assert "work until they expire" in await rotate()
            tokens.append(await token_of(ann))
            assert {await call(each) for each in tokens for call in (at_table, at_lobby)} == {"OK"}
        assert await at_table(seat.ticket) == "OK"
        assert len({token.partition(".")[0] for token in tokens}) == 3

        watch = TableServiceStub(system.connect(seat.ticket).channel).Watch
        ending = await ending_of(watch(WatchRequest(match_id=seat.match_id)))
        assert "are refused" in await rotate("--revoke")
        assert await asyncio.wait_for(ending, 30) == "TOKEN_INVALID"
        # Not even a copy of the folder's key signs for players now.
        for token in (*tokens, system.token(Role.PLAYER, ann.player_id)):
            await eventually(lambda token=token: refused(token))
        async with ann.play(seat) as match:
            await until(match, lambda view: view.turn.legal)
        hint = AdviceServiceStub(ann.connection.channel).Hint(HintRequest(match_id=seat.match_id))
        assert (await hint).moves
        assert files_of(system.data.secrets) == folder

        trail = await admin("audit", "--service", "lobby", token=operator)
        records = [line for line in trail.splitlines() if "Ada" in line and "RotateKeys" in line]
        assert ["revoke: true" in line for line in records].count(True) == 1
        assert len(records) == 3

        last = ann.login.access_token
        await admin("rotate-keys", "--revoke", "--secrets", system.data.secrets)
        await eventually(lambda: refused(last))
        fresh = await token_of(ann)
        assert (await at_table(fresh), await at_lobby(fresh)) == ("OK", "OK")

        await rotate("--revoke")
        await eventually(lambda: refused(fresh))
        newest = await token_of(ann)

    async def table_has_stored_the_list():
        ((listing,),) = await system.sql("table", "SELECT listing FROM lobby_keys")
        return all(row["id"].encode() in listing for row in await keys())

    def keys():
        return system.sql("lobby", "SELECT id FROM signing_keys")

    await eventually(table_has_stored_the_list)
    await asyncio.gather(lobby.kill(), other.kill(), table.stop())
    await table.start()
    assert (await at_table(fresh), await at_table(newest)) == ("TOKEN_INVALID", "OK")


async def test_a_retry_gives_the_same_key_and_a_stopped_server_has_its_folder_changed(own_system):
    lobby = await own_system.start("lobby", "table")
    admin = LobbyAdminServiceStub(own_system.connect(own_system.token(Role.OPERATOR)).channel)
    before = files_of(own_system.data.secrets)

    def rotate(*options):
        return command_here(own_system, "admin", "rotate-keys", *options, secrets="")

    request = RotateKeysRequest(request_id="once", revoke=True)
    answers = await asyncio.gather(*(admin.RotateKeys(request) for _ in range(4)))
    assert len({answer.key_id for answer in answers}) == 1
    assert (await rotate()).returncode == 0
    assert "no server holds" in (await rotate("--root", "--address", lobby.address)).stderr
    await lobby.stop()
    assert (await rotate("--address", lobby.address)).returncode == 1
    assert files_of(own_system.data.secrets) == before

    assert "so this changes" in (await rotate()).stderr
    assert files_of(own_system.data.secrets)[PLAYER_KEY] != before[PLAYER_KEY]


def test_a_deputy_has_its_keys_roles_and_lasts_as_long_as_the_lobby_says(tmp_path):
    ensure_secrets(tmp_path)
    verifier, now = Verifier(tmp_path / PUBLIC_KEYS), time.time()
    folder_key = Signer.from_file(tmp_path / PLAYER_KEY)
    stranger = Signer(Ed25519PrivateKey.generate())
    new, old = (folder_key.deputy(Ed25519PrivateKey.generate(), at) for at in (now + 600, 0))

    def outcome(signer, role=Role.PLAYER):
        try:
            return verifier.verify(signer.sign(role, "ann", 600)).subject
        except Refusal as refusal:
            return refusal.reason

    assert outcome(new) == outcome(old) == "ann"
    assert outcome(new, Role.OPERATOR) == outcome(stranger.deputy(new.key, now)) == "TOKEN_INVALID"
    verifier.honoured_until = {FOLDER_KEYS: now + 600}
    assert [*map(outcome, (folder_key, new, old))] == ["ann", "TRY_AGAIN", "TOKEN_INVALID"]
    verifier.honoured_until = {FOLDER_KEYS: now, new.fingerprint: now, old.fingerprint: now + 600}
    assert [*map(outcome, (folder_key, new, old))] == ["TOKEN_INVALID", "TOKEN_INVALID", "ann"]


@pytest.mark.parametrize("deputy", [None, 7, [], {}, "", "a.b.c", "\ud800"])
def test_a_garbled_appointment_makes_an_invalid_token(tmp_path, deputy):
    ensure_secrets(tmp_path)
    signer = Signer.from_file(tmp_path / PLAYER_KEY)
    headers = {"kid": signer.key_id, "deputy": deputy}
    token = jwt.encode({"role": "player", "sub": "ann"}, signer.key, "EdDSA", headers)
    with pytest.raises(Refusal) as caught:
        Verifier(tmp_path / PUBLIC_KEYS).verify(token)
    assert caught.value.reason == "TOKEN_INVALID"


async def test_a_rotation_works_after_the_databases_clock_was_set_back(own_system):
    await own_system.start("lobby", "table")
    admin = LobbyAdminServiceStub(own_system.connect(own_system.token(Role.OPERATOR)).channel)
    await admin.RotateKeys(RotateKeysRequest())
    await own_system.sql("lobby", "UPDATE signing_keys SET made_at = made_at + interval '1 hour'")

    await admin.RotateKeys(RotateKeysRequest(revoke=True))

    async with Client(own_system.address) as ann:
        await ann.sign_in_as_guest()
        assert await ann.matches_in_progress() == []
