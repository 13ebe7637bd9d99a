import asyncio
import json
import random
from unicodedata import normalize
from xml.etree import ElementTree

import pytest

from harness.system import eventually
from tests.lobby.support import TRICK_CALL, befriend, block, occupants, refused, unique, until
from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1 import accounts_feed_pb2, admin_pb2, profile_pb2, room_pb2, social_pb2
from trickhall.api.lobby.v1.account_pb2_grpc import AccountServiceStub
from trickhall.api.lobby.v1.accounts_feed_pb2_grpc import AccountsFeedInternalServiceStub
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.client import Login, LoginStore, Refusal
from trickhall.client.connection import FixedToken
from trickhall.runtime import secrets
from trickhall.runtime.tokens import Role, Signer, Verifier
from trickhall.services.lobby.names.forms import checked_name, name_key


async def rename(client, name):
    return (await client.accounts.UpdateProfile(pb.UpdateProfileRequest(name=name))).account.profile


async def refresh(client, token, request_id=""):
    request = pb.RefreshRequest(refresh_token=token, request_id=request_id)
    # Sent with no access token, so that a refusal does not set the client refreshing by itself.
    accounts = AccountServiceStub(client.connection.channel_as(FixedToken(None)))
    return (await accounts.Refresh(request)).login.refresh_token


async def feed_of(system, player_id):
    feed = AccountsFeedInternalServiceStub(system.connect(system.token(Role.VOICE)).channel)
    entries = []
    while True:
        request = accounts_feed_pb2.ReadAccountsRequest(after_sequence=len(entries))
        if not (batch := (await feed.ReadAccounts(request)).batch.entries):
            break
        entries += batch
    assert [entry.sequence for entry in entries] == list(range(1, len(entries) + 1))
    return [entry for entry in entries if entry.player_id == player_id]


@pytest.mark.parametrize("name", ["Олег", "Zoë", "李", "می‌خواهم", "हिन्दी", "👩‍👩‍👧", "<b>%s'"])
def test_a_name_may_be_in_any_script(name):
    assert checked_name(f"\ufeff {normalize('NFD', name)}\u00a0\n") == normalize("NFC", name)


@pytest.mark.parametrize(
    "twins",
    [("Zoë", "ZOE\u0308"), ("Олег", "оЛЕГ"), ("Straße", "STRASSE"), ("Ann B", "Ａ\u200dｎｎ  b")],
)
def test_names_that_differ_only_in_form_are_one_name(twins):
    assert name_key(twins[0]) == name_key(twins[1])


@pytest.mark.parametrize(
    "name",
    ["", "  ", "\u3164", "\u2800", "x" * 25, "a\x1b[2J", "a" + "\u0301" * 30, "x" * 60_000],
    ids=lambda name: ascii(name[:8]),
)
def test_a_name_that_cannot_be_shown_is_refused(name):
    with refused("NAME_INVALID"):
        checked_name(name)


def test_a_name_is_found_as_it_was_typed_and_as_it_is_shown():
    chance, accepted = random.Random(3), 0
    for _ in range(2000):
        typed = "".join(chance.choices("aEßİıſΣςǅ李ﬁ①\u0301\u0345\u200d\u200e\ufe0f \u00a0", k=5))
        try:
            shown = checked_name(typed)
        except Refusal:
            continue
        accepted += 1
        assert checked_name(shown) == shown
        assert name_key(typed) == name_key(shown) == name_key(normalize("NFD", typed))
    assert accepted > 1500


async def test_one_of_those_who_want_a_name_gets_it(guests):
    clients, name = await guests(4), unique("Zoë")
    forms = [name, name.upper(), normalize("NFD", name), f" {name.lower()} "]
    outcomes = await asyncio.gather(*map(rename, clients, forms), return_exceptions=True)
    assert sorted(getattr(each, "reason", "") for each in outcomes) == ["", *["NAME_TAKEN"] * 3]


async def test_there_are_a_hundred_distinct_self_contained_avatars(system, connect):
    profiles = connect(system).profiles
    avatars = (await profiles.GetAvatars(profile_pb2.GetAvatarsRequest())).avatars
    assert [avatar.number for avatar in avatars] == list(range(1, 101))
    assert len({avatar.svg for avatar in avatars}) == 100
    for avatar in avatars:
        assert "publicdomain/zero" in avatar.svg
        for element in ElementTree.fromstring(avatar.svg).iter():
            assert not element.tag.endswith(("script", "image"))
            assert element.get("href", "#").startswith("#")
    with refused("BAD_REQUEST"):
        await profiles.GetAvatars(profile_pb2.GetAvatarsRequest(numbers=[101]))


async def test_a_guest_adds_a_password_and_is_the_same_player_elsewhere(system, guests, connect):
    (phone,), laptop, name = await guests(1), connect(system), unique("Олег")
    await rename(phone, name)
    with refused("WRONG_PASSWORD"):
        await laptop.sign_in(name, "")
    with refused("PASSWORD_INVALID"):
        await phone.set_password("short")
    for _retry in range(2):
        await phone.set_password("crème brûlée")
    account = await laptop.sign_in(name.upper(), normalize("NFD", "crème brûlée"))
    assert (account.profile.player_id, account.has_password) == (phone.player_id, True)
    query = "SELECT password_hash FROM players WHERE id = $1"
    assert (await system.sql("lobby", query, phone.player_id))[0][0].startswith("$argon2id$")

    with refused("WRONG_PASSWORD"):
        await phone.set_password("another one", "not the present one")
    await phone.set_password("another one", "crème brûlée")
    await refresh(phone, phone.login.refresh_token)
    with refused("SESSION_ENDED"):
        await refresh(laptop, laptop.login.refresh_token)


async def test_a_refresh_survives_a_lost_answer_and_a_replaced_token_ends_the_session(guests):
    (ann,) = await guests(1)
    first = ann.login.refresh_token
    await refresh(ann, first, "lost")
    second = await refresh(ann, first, "answered")
    assert await refresh(ann, first, "answered") == second != first
    third = await refresh(ann, second)

    for token in (first, third, "", "nonsense"):
        with refused("SESSION_ENDED"):
            await refresh(ann, token)


async def test_a_client_refreshes_once_for_many_calls_and_saves_the_result(system, guests, connect):
    (ann,), saved = await guests(1), []
    stale = Login()
    stale.CopyFrom(ann.login)
    stale.access_token = system.token(Role.PLAYER, ann.player_id, lifetime=-1)
    client = connect(system, store=LoginStore(stale, saved.append))

    await asyncio.gather(*(client.matches_in_progress() for _ in range(10)))
    assert saved == [client.login] != [stale]

    await client.sign_out()
    assert saved[-1] is None
    with refused("SESSION_ENDED"):
        await refresh(ann, saved[0].refresh_token)


def test_a_rotated_key_is_known_beforehand_and_honoured_while_its_tokens_live(
    tmp_path, monkeypatch
):
    def signed(key=secrets.PLAYER_KEY, role=Role.PLAYER):
        return Signer.from_file(tmp_path / key).sign(role, "ann", 60)

    def verify(token, keys=secrets.PUBLIC_KEYS):
        return Verifier(tmp_path / keys).verify(token)

    secrets.ensure_secrets(tmp_path)
    (tmp_path / "lagging.json").write_text((tmp_path / secrets.PUBLIC_KEYS).read_text())
    old = signed()
    secrets.rotate_player_key(tmp_path)
    assert verify(signed(), "lagging.json").subject == "ann"
    secrets.rotate_player_key(tmp_path)
    assert verify(old).subject == "ann"

    monkeypatch.setattr(secrets, "LONGEST_PLAYER_TOKEN", -1)
    secrets.rotate_player_key(tmp_path)
    with refused("TOKEN_INVALID"):
        verify(old)
    assert verify(signed(secrets.ROOT_KEY, Role.OPERATOR)).role is Role.OPERATOR
    assert len(json.loads((tmp_path / secrets.PUBLIC_KEYS).read_text())["keys"]) == 3


async def test_a_ban_closes_streams_and_doors_until_it_is_lifted(system, guests, connect):
    ann, bob = await guests(2)
    name = (await rename(bob, unique("Bob"))).name
    await bob.set_password("long enough")
    await bob.join_room((await ann.open_room(TRICK_CALL)).code)
    news = bob.notifications()
    await anext(news)
    admin = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)

    for _retry in range(2):
        await admin.Ban(admin_pb2.BanRequest(player_id=bob.player_id, reason="rude"))
    for attempt in (
        until(news, lambda _: False),
        bob.play_solo(TRICK_CALL),
        connect(system).sign_in(name, "long enough"),
    ):
        with refused("BANNED") as caught:
            await attempt
        assert "rude" in str(caught.value)
    assert bob.player_id not in occupants((await ann.rooms.GetRoom(room_pb2.GetRoomRequest())).room)

    await admin.Unban(admin_pb2.UnbanRequest(player_id=bob.player_id))
    await bob.open_room(TRICK_CALL)
    assert [entry.ban.banned for entry in await feed_of(system, bob.player_id)] == [True, False]


async def test_a_banned_player_takes_their_data_after_their_token_has_expired(
    system, guests, connect
):
    (bob,) = await guests(1)
    name = (await rename(bob, unique("Bob"))).name
    await bob.set_password("long enough")
    admin = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    await admin.Ban(admin_pb2.BanRequest(player_id=bob.player_id, reason="rude"))
    bob.login.access_token = system.token(Role.PLAYER, bob.player_id, lifetime=-1)
    elsewhere = connect(system)

    assert (await elsewhere.sign_in(name, "long enough", even_if_banned=True)).banned
    for device in (bob, elsewhere):
        export = json.loads(await device.export_data())
        assert export.keys() == {"lobby", "ranking", "replay", "voice"}
        assert export["lobby"]["ban_reason"] == "rude"
        with refused("BANNED"):
            await device.play_solo(TRICK_CALL)
    await elsewhere.delete_account("long enough")
    with refused("SESSION_ENDED"):
        await refresh(bob, bob.login.refresh_token)


async def test_deletion_leaves_no_trace_and_tells_the_other_services(system, guests):
    ann, bob, cat = await guests(3)
    gone, name = ann.player_id, (await rename(ann, unique("Ann"))).name
    await ann.set_password("long enough")
    await befriend(ann, bob)
    await block(ann, cat)
    await bob.join_room((await ann.open_room(TRICK_CALL)).code)
    export = await ann.accounts.ExportAccount(pb.ExportAccountRequest())
    assert (export.account.profile.name, export.room.host_id) == (name, gone)
    assert export.contacts.blocked[0].player_id == cat.player_id

    with refused("WRONG_PASSWORD"):
        await ann.delete_account("a guess")
    for _retry in range(2):
        await ann.accounts.DeleteAccount(pb.DeleteAccountRequest(password="long enough"))

    with refused("SESSION_ENDED"):
        await ann.play_solo(TRICK_CALL)
    assert (await bob.get_profiles([gone]))[gone] == profile_pb2.Profile(
        player_id=gone, deleted=True
    )
    assert not (await bob.social.GetContacts(social_pb2.GetContactsRequest())).contacts.friends
    assert (await bob.rooms.GetRoom(room_pb2.GetRoomRequest())).room.host_id == bob.player_id
    assert [entry.WhichOneof("kind") for entry in await feed_of(system, gone)] == [
        "block",
        "deleted",
    ]
    with refused("NAME_TAKEN"):
        await rename(cat, name)

    async def published():
        ((ahead,),) = await system.sql(
            "lobby",
            """SELECT head.sequence - sent.sequence
               FROM accounts_feed_head head, feed_positions sent
               WHERE name = 'published accounts' UNION ALL SELECT 1 LIMIT 1""",
        )
        return ahead == 0

    await eventually(published)
