import json
import random

import pytest
from webauthn.helpers import base64url_to_bytes, bytes_to_base64url

from harness.authenticator import PRESENT, Passkey
from tests.lobby.accounts.support import PASSWORD, age_proofs, new_passkey, secure, shown
from tests.lobby.support import refused
from trickhall.api.lobby.v1 import account_pb2, sign_in_pb2, ways_in_pb2
from trickhall.client import Credential
from trickhall.runtime.public import PublicSettings
from trickhall.services.lobby.accounts.passkeys import domain_for


@pytest.fixture
async def kept(guests):
    """A player, and the passkey that is their only way in."""
    (ann,), passkey = await guests(1), Passkey()
    await ann.add_way_in(await new_passkey(ann, passkey))
    return ann, passkey


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        (None, "localhost"),
        ("http://localhost:8000", "localhost"),
        ("https://Карти.example", "xn--80aqezk.example"),
        ("http://cards.example", ""),
        ("https://192.168.1.5:7421", ""),
        ("https://[::1]", ""),
    ],
)
def test_passkeys_are_offered_where_browsers_allow_them(url, domain):
    assert domain_for(PublicSettings(public_url=url)) == domain


async def test_a_passkey_keeps_a_guest_and_signs_in_with_no_name(system, connect):
    phone, laptop, passkey = connect(system, device_name="Safari"), connect(system), Passkey()
    await phone.sign_in_as_guest()
    made = await new_passkey(phone, passkey)
    request = ways_in_pb2.AddWayInRequest(credential=made, request_id="once")
    added, retried = [await phone.ways_in.AddWayIn(request) for _ in range(2)]
    assert added == retried
    assert added.recovery_code
    assert [(way_in.kind, way_in.name) for way_in in added.account.ways_in] == [
        (account_pb2.WAY_IN_KIND_PASSKEY, "Safari")
    ]

    passkey.origin = "http://localhost:9000"
    request = sign_in_pb2.SignInWithRequest(credential=await shown(laptop, passkey), request_id="1")
    for _retry in range(2):
        answer = await laptop.signing_in.SignInWith(request)
        assert answer.login.player_id == phone.player_id
    assert answer.account.ways_in[0].HasField("used_at")
    with refused("IDENTITY_INVALID"):
        await laptop.sign_in_with(request.credential)


@pytest.mark.parametrize(
    ("flaw", "named"),
    [
        ({"origin": "http://localhost.example"}, "origin"),
        ({"flags": PRESENT}, "not verified"),
        ({"key": Passkey().key}, "signature"),
        ({"count": 4}, "sign count"),
    ],
)
async def test_a_flawed_passkey_is_refused(kept, flaw, named):
    ann, passkey = kept
    passkey.count = 5
    await ann.prove(await shown(ann, passkey))
    vars(passkey).update({"count": 6} | flaw)
    with refused("IDENTITY_INVALID") as caught:
        await ann.sign_in_with(await shown(ann, passkey))
    assert named in str(caught.value)


async def test_a_challenge_serves_only_its_own_player_and_purpose(kept, guests):
    (ann, passkey), (bob,) = kept, await guests(1)
    with refused("IDENTITY_INVALID"):
        await bob.add_way_in(await new_passkey(ann, Passkey()))
    with refused("IDENTITY_TAKEN"):
        await bob.add_way_in(await new_passkey(bob, passkey))
    with refused("OTHER_ACCOUNT"):
        await bob.prove(await shown(bob, passkey))
    with refused("IDENTITY_INVALID"):
        await bob.sign_in_with(passkey.get('{"rpId": "localhost", "challenge": "made-up"}'))


async def test_the_last_way_in_stays_and_a_removed_one_is_dead(system, kept):
    ann, passkey = kept
    (way_in,) = (await ann.get_account()).ways_in
    with refused("LAST_WAY_IN"):
        await ann.remove_way_in(way_in.id)
    await age_proofs(system, ann)
    begun = await ann.ways_in.BeginPasskeyProof(ways_in_pb2.BeginPasskeyProofRequest())
    assert [key["id"] for key in json.loads(begun.options_json)["allowCredentials"]] == [
        way_in.subject
    ]
    await ann.prove(passkey.get(begun.options_json))

    assert not (await ann.set_password(PASSWORD)).recovery_code
    for _retry in range(2):
        assert [each.id for each in (await ann.remove_way_in(way_in.id)).ways_in] == ["password"]
    with refused("PASSKEY_UNKNOWN"):
        await ann.sign_in_with(await shown(ann, passkey))
    with refused("LAST_WAY_IN"):
        await ann.remove_way_in("password")


async def test_a_passkey_of_an_earlier_domain_is_no_way_in(system, kept):
    ann, _ = kept
    query = "UPDATE ways_in SET issuer = 'earlier.example' WHERE player_id = $1"
    await system.sql("lobby", query, ann.player_id)
    await age_proofs(system, ann)
    await secure(ann)
    with refused("LAST_WAY_IN"):
        await ann.remove_way_in("password")


async def test_a_damaged_passkey_gets_a_clear_refusal(guests):
    chance = random.Random(1)
    for ann in await guests(2):
        passkey = Passkey()
        made = await new_passkey(ann, passkey)
        for _ in range(25):
            fields = json.loads(made.passkey_json)
            name = chance.choice(sorted(fields["response"]))
            data = base64url_to_bytes(fields["response"][name])
            cut = bytes_to_base64url(data[: chance.randrange(len(data))])
            fields["response"][name] = chance.choice((cut, cut, cut, None, 7, "\ud800"))
            with refused("IDENTITY_INVALID"):
                await ann.add_way_in(Credential(passkey_json=json.dumps(fields)))
    for text in ("", "[" * 10_000, "x" * 20_000, "null"):
        with refused("IDENTITY_INVALID"):
            await ann.sign_in_with(Credential(passkey_json=text))
