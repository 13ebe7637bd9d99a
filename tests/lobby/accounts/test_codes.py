"""Recovery, link and reset codes."""

import asyncio

import pytest

from harness.authenticator import Passkey
from tests.lobby.accounts.support import (
    PASSWORD,
    age_proofs,
    assert_signed_out,
    link,
    new_passkey,
    operator,
    secure,
    shown,
)
from tests.lobby.support import refused
from trickhall.api.lobby.v1.admin_pb2 import BanRequest, IssueResetRequest
from trickhall.api.lobby.v1.devices_pb2 import NewLinkCodeRequest
from trickhall.api.lobby.v1.sign_in_pb2 import SignInWithRequest
from trickhall.api.lobby.v1.sign_in_pb2_grpc import SignInServiceStub
from trickhall.api.lobby.v1.ways_in_pb2 import NewRecoveryCodeRequest, ProveRequest
from trickhall.client import Credential
from trickhall.services.lobby.accounts.codes import code_hash


@pytest.mark.parametrize(
    "typed",
    [
        "ak10 cx9t 2hbe",
        "\ufeff AK1O–CX9T–2HBE\r\n",
        "АКІО-СХ9Т-2НВЕ",
        "ＡＫl０CX9T2HBE.",
        "https://cards.example/#/link/AK10-CX9T-2HBE/",
    ],
)
def test_a_code_is_the_same_however_it_is_typed(typed):
    assert code_hash(typed) == code_hash("AK10-CX9T-2HBE") != code_hash("AK10-CX9T-2HBF")


async def test_a_recovery_code_works_once_and_shuts_the_others_out(system, guests, connect):
    (lost,), found = await guests(1), connect(system)
    name, code = await secure(lost)
    pending = (await lost.new_link_code()).code
    stored = await system.sql("lobby", "SELECT * FROM codes WHERE player_id = $1", lost.player_id)
    assert code_hash(code) in [row["hash"] for row in stored]

    answer = await found.sign_in_with(Credential(code=code.lower()))
    assert (found.player_id, answer.account.sign_in_name) == (lost.player_id, name)
    await assert_signed_out(lost)
    for spent in (code, pending):
        with refused("WRONG_CODE"):
            await connect(system).sign_in_with(Credential(code=spent))
    await found.set_password("a new one, with no old one")
    await connect(system).sign_in_with(Credential(code=answer.recovery_code))


async def test_a_lost_or_repeated_recovery_loses_nothing(system, guests, connect):
    (ann,), found = await guests(1), connect(system)
    _, code = await secure(ann)
    request = SignInWithRequest(credential=Credential(code=code), request_id="once")
    answers = await asyncio.gather(*(found.signing_in.SignInWith(request) for _ in range(4)))
    answers.append(await found.signing_in.SignInWith(request))
    assert len({(each.login.refresh_token, each.recovery_code) for each in answers}) == 1

    ann.connection.credentials.adopt(answers[0].login)
    assert await ann.connection.credentials.renew(ann.login.access_token)
    assert len(await ann.list_devices()) == 1
    await found.sign_in_with(Credential(code=answers[0].recovery_code))


async def test_of_many_who_race_with_one_code_one_gets_in(system, guests, connect):
    (ann,) = await guests(1)
    code = Credential(code=(await ann.new_link_code()).code)
    racers = [connect(system).sign_in_with(code) for _ in range(4)]
    outcomes = await asyncio.gather(*racers, return_exceptions=True)
    assert sorted(getattr(each, "reason", "") for each in outcomes) == ["", *["WRONG_CODE"] * 3]


async def test_a_new_recovery_code_ends_the_old_and_serves_as_a_proof(system, guests):
    ann, bob = await guests(2)
    (_, old), (_, bobs) = await secure(ann), await secure(bob)
    new = await ann.new_recovery_code()
    await age_proofs(system, ann)
    with refused("WRONG_CODE"):
        await ann.prove(Credential(code=old))
    with refused("OTHER_ACCOUNT"):
        await ann.prove(Credential(code=bobs))

    request = ProveRequest(credential=Credential(code=new), request_id="once")
    (successor,) = {(await ann.ways_in.Prove(request)).recovery_code for _retry in range(2)}
    await ann.set_password("forgotten no longer")
    assert await ann.prove(Credential(code=successor))
    assert await bob.prove(Credential(code=bobs))


async def test_a_recovery_code_counts_as_saved_only_once_it_is_confirmed(guests):
    ann, bob = await guests(2)
    _, first = await secure(ann)

    async def is_saved_after(confirmer, code):
        await confirmer.confirm_recovery_code(code)
        return (await ann.get_account()).has_recovery_code

    assert not await is_saved_after(bob, first)
    assert await is_saved_after(ann, first)
    second = await ann.new_recovery_code()
    assert not await is_saved_after(ann, first)
    assert await is_saved_after(ann, second)


async def test_a_stalled_call_for_a_recovery_code_does_not_end_a_later_one(guests):
    (ann,) = await guests(1)
    await secure(ann)
    first = (await ann.get_account()).recovery_code_id
    answered = NewRecoveryCodeRequest(replaces=first, request_id="after the reload")
    (saved,) = {(await ann.ways_in.NewRecoveryCode(answered)).recovery_code for _retry in range(2)}
    with refused("CODE_CHANGED"):
        await ann.ways_in.NewRecoveryCode(NewRecoveryCodeRequest(replaces=first))
    await ann.sign_in_with(Credential(code=saved))


async def test_a_link_code_is_short_lived_and_ends_with_its_login(system, guests, connect):
    (phone,) = await guests(1)
    replaced, late = await phone.new_link_code(), await phone.new_link_code()
    assert late.lifetime.seconds == 300
    query = "UPDATE codes SET expires_at = expires_at - interval '5 min' WHERE player_id = $1"
    await system.sql("lobby", query, phone.player_id)
    for dead in (replaced, late):
        with refused("WRONG_CODE"):
            await connect(system).sign_in_with(Credential(code=dead.code))

    laptop = await link(phone, connect(system))
    assert laptop.player_id == phone.player_id
    orphan = await laptop.new_link_code()
    await phone.sign_out_others()
    with refused("WRONG_CODE"):
        await connect(system).sign_in_with(Credential(code=orphan.code))


async def test_a_link_comes_as_an_address_and_a_picture(system, guests, connect):
    (ann,) = await guests(1)
    answer = await ann.devices.NewLinkCode(NewLinkCodeRequest(site="HTTPS://Cards.Example:443/"))
    assert answer.url == f"https://cards.example/#/link/{answer.code}"
    assert answer.qr_svg.startswith("<svg")
    await connect(system).sign_in_with(Credential(code=answer.url))
    for site in ("javascript:alert(1)", "https://cards.example/path", f"https://{'a.' * 500}b"):
        with refused("BAD_REQUEST"):
            await ann.devices.NewLinkCode(NewLinkCodeRequest(site=site))


async def test_a_reset_takes_the_account_back_from_a_thief_and_is_audited(system, guests, connect):
    (thief,), owner, passkey = await guests(1), connect(system), Passkey()
    name, recovery_code = await secure(thief)
    await thief.add_way_in(await new_passkey(thief, passkey))
    reset = await operator(system).IssueReset(IssueResetRequest(player_id=thief.player_id))
    assert len((await thief.get_account()).ways_in) == 2

    account = (await owner.sign_in_with(Credential(code=reset.code))).account
    assert (owner.player_id, list(account.ways_in)) == (thief.player_id, [])
    await assert_signed_out(thief)
    for reason, attempt in (
        ("WRONG_PASSWORD", thief.sign_in(name, PASSWORD)),
        ("PASSKEY_UNKNOWN", thief.sign_in_with(await shown(thief, passkey))),
        ("WRONG_CODE", thief.sign_in_with(Credential(code=recovery_code))),
        ("WRONG_CODE", thief.sign_in_with(Credential(code=reset.code))),
    ):
        with refused(reason):
            await attempt
    assert (await owner.set_password("the owner's own")).recovery_code

    query = "SELECT action, request, outcome FROM audit_trail WHERE strpos(request, $1) > 0"
    trail = await system.sql("lobby", query, owner.player_id)
    assert [*map(tuple, trail)] == [("IssueReset", f'player_id: "{owner.player_id}"', "OK")]
    assert reset.code not in system.processes[0].log


async def test_a_ban_uses_no_code_up(system, guests, connect):
    (ann,), found = await guests(1), connect(system)
    _, code = await secure(ann)
    await operator(system).Ban(BanRequest(player_id=ann.player_id))
    with refused("BANNED"):
        await found.sign_in_with(Credential(code=code))
    await found.sign_in_with(Credential(code=code), even_if_banned=True)
    await found.delete_account()


async def test_guesses_at_codes_are_limited_by_address(system):
    stub = SignInServiceStub(system.connect().plain_channel("lobby"))
    request = SignInWithRequest(credential=Credential(code="AAAA-AAAA-AAAA"))

    async def guess(address):
        return (await stub.SignInWith(request, metadata=[("x-forwarded-for", address)]).code()).name

    outcomes = await asyncio.gather(*(guess("203.0.113.77") for _ in range(130)))
    assert 100 <= outcomes.count("UNAUTHENTICATED") < 115
    assert await guess("203.0.113.78") == "UNAUTHENTICATED"
