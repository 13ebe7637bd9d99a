"""Refreshing under lost, late and repeated requests, with a thief, and beside the last release."""

import random
import secrets
from hashlib import sha256
from uuid import uuid4

import pytest

from harness.system import eventually
from tests.lobby.accounts.support import accounts_with, assert_signed_out, link, secure
from tests.lobby.support import refused
from trickhall.api.lobby.v1.account_pb2 import RefreshRequest
from trickhall.client import Login, LoginStore
from trickhall.services.lobby.accounts.lineage import Lineage


class Browser:
    """Tabs that share a cookie jar, on a network that loses, delays and repeats anything."""

    def __init__(self, accounts, tokens, chance):
        self.jar = set(tokens)
        self.challenges = 0
        self._accounts = accounts
        self._chance = chance
        self._requests, self._answers = [], []

    async def churn(self, steps):
        for _ in range(steps):
            step = self._chance.choice(("send", "arrive", "arrive", "answer", "answer", "lose"))
            if step == "send":
                self._requests.append(self._request())
            elif step == "arrive" and self._requests:
                request = self._take(self._requests)
                self._answers.append((request, await self._accounts.Refresh(request)))
                if self._chance.random() < 0.4:
                    self._requests.append(request)
            elif step == "answer" and self._answers:
                if again := self._hear(*self._take(self._answers)):
                    self._requests.append(again)
            elif step == "lose" and self._answers and self._chance.random() < 0.5:
                self._take(self._answers)

    async def refresh(self):
        request = self._request()
        while request:
            request = self._hear(request, await self._accounts.Refresh(request))

    def _request(self, challenge=""):
        first, *others = self._chance.sample(sorted(self.jar), len(self.jar))
        return RefreshRequest(
            refresh_token=first,
            other_refresh_tokens=others,
            request_id=str(self._chance.random()),
            challenge=challenge,
        )

    def _hear(self, request, answer):
        if answer.challenge:
            self.challenges += 1
            return self._request(answer.challenge)
        self.jar -= {request.refresh_token, *request.other_refresh_tokens}
        self.jar.add(answer.login.refresh_token)
        return None

    def _take(self, waiting):
        return waiting.pop(self._chance.randrange(len(waiting)))


async def test_no_order_of_requests_ends_a_login_and_a_copy_always_does(guests):
    challenges = 0
    for seed, guest in enumerate(await guests(20)):
        chance, accounts = random.Random(seed), accounts_with(guest)
        owner = Browser(accounts, [guest.login.refresh_token], chance)
        await owner.churn(150)
        await owner.refresh()
        assert len(owner.jar) == 1
        challenges += owner.challenges

        await owner.churn(chance.randrange(20))
        thief = Browser(accounts, owner.jar, random.Random(-seed - 1))
        turns = [*chance.sample([owner, thief] * 2, 4), owner, thief]
        with refused("SESSION_ENDED"):
            for holder in turns:
                await holder.refresh()
        for holder in (owner, thief):
            with refused("SESSION_ENDED"):
                await holder.refresh()
        await assert_signed_out(guest)
    assert challenges > 50, "too few requests were late enough to test anything"


async def test_a_stalled_refresh_that_arrives_last_costs_nothing(guests):
    (ann,) = await guests(1)
    accounts, first = accounts_with(ann), ann.login.refresh_token
    answered = await accounts.Refresh(RefreshRequest(refresh_token=first, request_id="reloaded"))
    await accounts.Refresh(RefreshRequest(refresh_token=first, request_id="stalled"))
    later = await accounts.Refresh(RefreshRequest(refresh_token=answered.login.refresh_token))
    assert later.login.player_id == ann.player_id


async def test_the_sdk_ends_a_login_that_a_thief_has_moved_on(system, guests, connect):
    (ann,) = await guests(1)
    thief = connect(system, store=LoginStore(Login.FromString(ann.login.SerializeToString())))
    for _ in range(2):
        await thief.connection.credentials.renew(thief.login.access_token)
    with refused("SESSION_ENDED"):
        await ann.connection.credentials.renew(ann.login.access_token)
    await assert_signed_out(thief)


async def test_the_newest_login_in_a_jar_wins_and_a_devices_id_ends_nothing(guests):
    (earlier,), (later,) = await guests(1), await guests(1)
    accounts, (device,) = accounts_with(later), await later.list_devices()
    with refused("SESSION_ENDED"):
        await accounts.Refresh(RefreshRequest(refresh_token=f"{device.id}.guess"))
    request = RefreshRequest(
        refresh_token=earlier.login.refresh_token,
        other_refresh_tokens=["nonsense", later.login.refresh_token],
    )
    assert (await accounts.Refresh(request)).login.player_id == later.player_id
    with refused("BAD_REQUEST"):
        await accounts.Refresh(RefreshRequest(other_refresh_tokens=["x"] * 51))


async def test_only_logins_that_are_nobodys_last_way_in_expire(own_system, guests_of, connect):
    lobby = await own_system.start("lobby", "table")
    guest, member = await guests_of(own_system, 2)
    await secure(member)
    recent = await link(member, connect(own_system))
    devices = await recent.list_devices()
    query = "UPDATE sessions SET refreshed_at = now() - $2::int * interval '1 day' WHERE "
    await own_system.sql("lobby", query + "login_id <> $1", devices[0].id, 366)
    await own_system.sql("lobby", query + "login_id = $1", devices[0].id, 364)
    await lobby.stop()
    await lobby.start()

    async def has_expired():
        return len(await recent.list_devices()) == 1

    await eventually(has_expired)
    await assert_signed_out(member)
    assert await guest.connection.credentials.renew(guest.login.access_token)


def hashed(token):
    return sha256(token.encode()).digest()


def as_the_last_release(lineage, token):
    """It reads and writes the two hashes, and nothing else."""
    assert hashed(token) in (lineage.token_hash, lineage.previous_token_hash)
    successor = f"{lineage.id.hex}.{secrets.token_hex(32)}"
    moved = lineage._replace(previous_token_hash=hashed(token), token_hash=hashed(successor))
    return moved, successor


def as_this_release(lineage, token):
    return lineage.use([token], secrets.token_bytes(16))


@pytest.mark.parametrize("seed", range(5))
def test_either_release_may_serve_any_refresh_and_replaced_tokens_stay_dead(seed):
    chance, session = random.Random(seed), uuid4()
    held = [f"{session.hex}.{secrets.token_hex(32)}"]
    lineage = Lineage(session, b"salt", 0, None, hashed(held[0]), None)
    for _ in range(100):
        serve = chance.choice((as_the_last_release, as_this_release))
        lineage, successor = serve(lineage, held[-1])
        assert lineage.use(held[:-1], b"") is None
        if chance.random() < 0.7:
            held.append(successor)


def test_a_restored_backup_knows_later_tokens_and_a_stolen_one_makes_none():
    backup = lineage = Lineage.begin(b"secret", b"salt")
    token = lineage.token_for(b"secret")
    for _ in range(9):
        lineage, token = as_this_release(lineage, token)
    assert backup.use([token], b"")[0].generation == 10

    assert backup.use([backup.token_for(b"another secret")], b"") is None
    assert lineage.use([token.replace(".10.", ".11.")], b"") is None
