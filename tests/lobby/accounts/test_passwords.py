"""Passwords, the name that goes with them, and the recent proof."""

import asyncio

from harness.authenticator import Passkey
from tests.lobby.accounts.support import (
    PASSWORD,
    accounts_with,
    age_proofs,
    assert_signed_out,
    link,
    new_passkey,
    operator,
    rename,
    secure,
)
from tests.lobby.support import refused, unique
from trickhall.api.lobby.v1 import account_pb2 as pb
from trickhall.api.lobby.v1.admin_pb2 import RenameRequest
from trickhall.api.lobby.v1.ways_in_pb2 import SetSignInNameRequest
from trickhall.runtime.tokens import Role


async def test_the_sign_in_name_is_told_and_outlasts_any_renaming(system, guests, connect):
    (ann,) = await guests(1)
    first = (await ann.get_account()).profile.name
    assert (await ann.set_password(PASSWORD)).account.sign_in_name == first
    assert (await rename(ann, unique("Ann"))).sign_in_name == first
    imposed = unique("Anna")
    await operator(system).Rename(RenameRequest(player_id=ann.player_id, name=imposed))

    for name in (f" {first.upper()} ", imposed):
        account = await connect(system).sign_in(name, PASSWORD)
        assert (account.profile.player_id, account.sign_in_name) == (ann.player_id, first)


async def test_whoever_takes_a_freed_name_takes_no_login_with_it(system, guests, connect):
    (ann, bob), name = await guests(2), unique("Kim")
    await rename(ann, name)
    await ann.set_password(PASSWORD)
    await rename(ann, unique("Ann"))
    await rename(bob, name)
    with refused("NAME_TAKEN"):
        await bob.set_password("another one", sign_in_name=name)
    assert not (await bob.get_account()).has_password

    assert (await bob.set_password("another one")).account.sign_in_name == f"{name} 2"
    for password, owner in ((PASSWORD, ann), ("another one", bob)):
        assert (await connect(system).sign_in(name, password)).profile.player_id == owner.player_id


async def test_a_player_changes_the_sign_in_name(system, guests, connect):
    (ann,), new = await guests(1), unique("Олег")
    old, _ = await secure(ann)
    await ann.ways_in.SetSignInName(SetSignInNameRequest(name=new))
    assert (await connect(system).sign_in(new, PASSWORD)).sign_in_name == new
    with refused("WRONG_PASSWORD"):
        await connect(system).sign_in(old, PASSWORD)


async def test_a_password_that_the_last_release_sets_keeps_its_name_too(system, guests):
    (ann,) = await guests(1)
    name = (await ann.get_account()).profile.name
    await system.sql("lobby", "UPDATE players SET password_hash = 'x' WHERE id = $1", ann.player_id)
    assert (await rename(ann, unique("Ann"))).sign_in_name == name


async def test_a_wrong_present_password_is_refused_even_if_the_new_one_is_right(guests):
    (ann,) = await guests(1)
    await secure(ann)
    with refused("WRONG_PASSWORD") as caught:
        await ann.set_password(PASSWORD, "a guess")
    assert "name" not in str(caught.value)


async def test_a_change_can_be_retried_and_ends_only_the_other_logins(system, guests, connect):
    (phone,) = await guests(1)
    laptop = await link(phone, connect(system))
    first = pb.SetPasswordRequest(password=PASSWORD, request_id="once")
    codes = {(await phone.accounts.SetPassword(first)).recovery_code for _retry in range(2)}
    assert len(codes) == 1
    assert all(codes)
    await laptop.get_account()

    await age_proofs(system, phone)
    change = pb.SetPasswordRequest(password="another one", current_password=PASSWORD)
    for _retry in range(2):
        assert not (await phone.accounts.SetPassword(change)).recovery_code
    with refused("SESSION_ENDED"):
        request = pb.UpdateProfileRequest(name=unique("Thief"))
        await accounts_with(laptop, laptop.login.access_token).UpdateProfile(request)
    await assert_signed_out(laptop)
    await phone.get_account()


async def test_of_two_devices_that_change_the_password_at_once_one_wins(system, guests, connect):
    (phone,), laptop = await guests(1), connect(system)
    name, _ = await secure(phone)
    await laptop.sign_in(name, PASSWORD)
    changes = phone.set_password("the phone's"), laptop.set_password("the laptop's")
    outcomes = await asyncio.gather(*changes, return_exceptions=True)
    assert sorted(getattr(each, "reason", "") for each in outcomes) == ["", "SESSION_ENDED"]


async def test_a_device_without_a_recent_proof_changes_no_way_in(system, guests):
    (ann,) = await guests(1)
    await secure(ann)
    passkey = await new_passkey(ann, Passkey())
    await age_proofs(system, ann)
    for change in (
        ann.set_password("the thief's own"),
        ann.add_way_in(passkey),
        new_passkey(ann, Passkey()),
        ann.remove_way_in("password"),
        ann.ways_in.SetSignInName(SetSignInNameRequest(name=unique("Thief"))),
        ann.new_recovery_code(),
        ann.new_link_code(),
        ann.delete_account(),
    ):
        with refused("PROOF_NEEDED"):
            await change
    with refused("WRONG_PASSWORD"):
        await ann.prove("a guess")

    await ann.prove(PASSWORD)
    assert len((await ann.add_way_in(passkey)).account.ways_in) == 2
    await ann.delete_account()


async def test_a_token_of_the_last_release_is_refreshed_when_a_login_is_needed(system, guests):
    (ann,) = await guests(1)
    await secure(ann)
    ann.login.access_token = system.token(Role.PLAYER, ann.player_id)
    with refused("PROOF_NEEDED"):
        await ann.new_recovery_code()
    await ann.prove(PASSWORD)
    assert await ann.new_recovery_code()
