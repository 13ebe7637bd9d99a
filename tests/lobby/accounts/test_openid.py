"""OpenID Connect against `oidc-provider-mock` on loopback."""

import httpx2
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from harness.authenticator import Passkey
from harness.openid import challenge_of, mock_provider, query_of
from harness.system import empty_system, free_port
from tests.lobby.accounts.support import age_proofs, new_passkey, operator, shown
from tests.lobby.support import refused, unique
from trickhall.api.lobby.v1 import sign_in_pb2 as pb
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.client import Credential, ProviderAnswer
from trickhall.runtime.settings import SettingError
from trickhall.services.lobby.accounts.provider_file import read_providers

SITE = "https://cards.example"
VERIFIER = "v" * 43
APP_ORIGIN = "android:apk-key-hash:abc"


@pytest.fixture(scope="module")
def issuer():
    with mock_provider() as issuer:
        yield issuer


@pytest.fixture(scope="module")
async def server(issuer, postgres, tmp_path_factory):
    providers = tmp_path_factory.mktemp("providers") / "providers.toml"
    providers.write_text(
        f"""[mock]
        name = "Mock"
        issuer = "{issuer}"
        client_id = "web"
        client_secret = "secret"
        app_client_ids = ["app"]
        [down]
        name = "Down"
        issuer = "http://127.0.0.1:{free_port()}"
        client_id = 1234
        """,
        "utf-8-sig",
        newline="\r\n",
    )
    async with empty_system(tmp_path_factory.mktemp("openid"), postgres) as system:
        await system.start(
            "lobby",
            "table",
            oidc_providers=providers,
            public_url=SITE,
            passkey_app_origins=APP_ORIGIN,
        )
        yield system


@pytest.fixture
async def web():
    async with httpx2.AsyncClient(trust_env=False) as client:
        yield client


async def begin(client, provider="mock"):
    request = pb.BeginProviderVisitRequest(provider_id=provider)
    return await client.signing_in.BeginProviderVisit(request)


async def visit(client, web, **form):
    begun = await begin(client)
    answer = await web.post(begun.authorization_url, data=form)
    assert answer.is_redirect, answer.text
    back = answer.headers["location"]
    return Credential(provider=ProviderAnswer(visit=begun.visit, callback_url=back))


async def id_token(web, issuer, client_id, nonce, sub):
    """As a native app gets one, with the provider's own library."""
    app = {"client_id": client_id, "redirect_uri": "https://app.example/"}
    query = app | {"response_type": "code", "scope": "openid", "nonce": nonce}
    query |= {"code_challenge_method": "S256", "code_challenge": challenge_of(VERIFIER)}
    back = await web.post(f"{issuer}/oauth2/authorize", params=query, data={"sub": sub})
    grant = {"grant_type": "authorization_code", "code": query_of(back.headers["location"])["code"]}
    grant["code_verifier"] = VERIFIER
    tokens = await web.post(f"{issuer}/oauth2/token", data=app | grant, auth=(client_id, "any"))
    return tokens.json()["id_token"]


async def test_it_is_off_until_configured(system, server, connect):
    request = pb.GetSignInOptionsRequest()
    assert not (await connect(system).signing_in.GetSignInOptions(request)).providers
    with refused("PROVIDER_NOT_FOUND"):
        await begin(connect(system))
    options = await connect(server).signing_in.GetSignInOptions(request)
    assert [(each.id, each.name) for each in options.providers] == [
        ("mock", "Mock"),
        ("down", "Down"),
    ]
    with refused("TRY_AGAIN"):
        await begin(connect(server, patience=0), "down")


async def test_one_visit_makes_an_account_and_another_finds_it(server, connect, web):
    phone, laptop, sub = connect(server), connect(server), unique("ann")
    answer = await visit(phone, web, sub=sub)
    assert answer.provider.callback_url.startswith(f"{SITE}/?")
    with refused("IDENTITY_UNKNOWN"):
        await phone.sign_in_with(answer)
    await phone.sign_in_as_guest()
    added = await phone.add_way_in(answer)
    assert added.recovery_code
    assert [(each.name, each.provider_id) for each in added.account.ways_in] == [("Mock", "mock")]

    await laptop.sign_in_as_guest()
    answer = await visit(laptop, web, sub=sub)
    with refused("IDENTITY_TAKEN"):
        await laptop.add_way_in(answer)
    await laptop.sign_in_with(answer)
    assert laptop.player_id == phone.player_id

    await age_proofs(server, phone)
    await phone.prove(await visit(phone, web, sub=sub))
    await phone.delete_account()
    with refused("IDENTITY_UNKNOWN"):
        await laptop.sign_in_with(await visit(laptop, web, sub=sub))


async def test_a_banned_players_identity_gets_no_new_account(server, guests_of, web):
    (banned, again), sub = await guests_of(server, 2), unique("ann")
    await banned.add_way_in(await visit(banned, web, sub=sub))
    await operator(server).Ban(BanRequest(player_id=banned.player_id))
    await banned.delete_account()
    with refused("BANNED"):
        await again.add_way_in(await visit(again, web, sub=sub))


async def test_an_email_address_joins_no_accounts(server, issuer, guests_of, web):
    (ann,) = await guests_of(server, 1)
    for sub in ("first", "second"):
        claims = {"email": "ann@cards.example", "email_verified": True}
        (await web.put(f"{issuer}/users/{sub}", json=claims)).raise_for_status()
    await ann.add_way_in(await visit(ann, web, sub="first"))
    with refused("IDENTITY_UNKNOWN"):
        await ann.sign_in_with(await visit(ann, web, sub="second"))


async def test_an_answer_serves_only_its_own_visit(server, connect, web):
    client = connect(server)
    mine, theirs = [(await visit(client, web, sub=sub)).provider for sub in ("me", "them")]
    codes = [query_of(each.callback_url)["code"] for each in (mine, theirs)]
    denied = (await visit(client, web, action="deny")).provider
    for secret, url, named in (
        (mine.visit, theirs.callback_url, "another visit"),
        (mine.visit, mine.callback_url + "&iss=https://other.example", "another visit"),
        (mine.visit, mine.callback_url.replace(*codes), "invalid_grant"),
        ("ü", mine.callback_url, "unknown"),
        (denied.visit, denied.callback_url, "access_denied"),
    ):
        answer = ProviderAnswer(visit=secret, callback_url=url)
        with refused("IDENTITY_INVALID") as caught:
            await client.sign_in_with(Credential(provider=answer))
        assert named in str(caught.value)


async def test_a_native_app_brings_an_id_token(server, issuer, guests_of, connect, web):
    (ann,), app, sub = await guests_of(server, 1), connect(server), unique("ann")
    await ann.add_way_in(await visit(ann, web, sub=sub))
    begun = await begin(app)
    good = await id_token(web, issuer, "app", begun.nonce, sub)
    claims = jwt.decode(good, options={"verify_signature": False})
    header, other_key = jwt.get_unverified_header(good), rsa.generate_private_key(65537, 2048)
    key_id = {name: header[name] for name in header.keys() & {"kid"}}

    for flawed in (
        await id_token(web, issuer, "another-app", begun.nonce, sub),
        await id_token(web, issuer, "app", "another nonce", sub),
        jwt.encode(claims, other_key, "RS256", key_id),
        jwt.encode(claims, other_key, "RS256", {"kid": "unknown"}),
        jwt.encode(claims, "s" * 32, "HS256", key_id),
        jwt.encode(claims, None, "none", key_id),
        *("", "nonsense", "a.b.c", "W10.e30.", "é.é.é", "x" * 20_000),
    ):
        with refused("IDENTITY_INVALID"):
            answer = ProviderAnswer(visit=begun.visit, id_token=flawed)
            await app.sign_in_with(Credential(provider=answer))
    await app.sign_in_with(Credential(provider=ProviderAnswer(visit=begun.visit, id_token=good)))
    assert app.player_id == ann.player_id


async def test_passkeys_follow_the_public_address(server, guests_of):
    (ann,), passkey = await guests_of(server, 1), Passkey(SITE)
    await ann.add_way_in(await new_passkey(ann, passkey))
    passkey.origin = APP_ORIGIN
    await ann.sign_in_with(await shown(ann, passkey))
    passkey.origin = "http://localhost:7421"
    with refused("IDENTITY_INVALID"):
        await ann.sign_in_with(await shown(ann, passkey))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[a", "TOML"),
        ('[a]\nname = "A"\nissuer = "https://a.example"', "a.client_id"),
        ('[a]\nname = "A"\nissuer = "http://a.example"\nclient_id = "c"', "https://"),
        (
            '[a]\nname = "A"\nissuer = "https://a.example"\nclient_id = "c"\nkey = "s"',
            "a.key",
        ),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, named):
    (tmp_path / "providers.toml").write_text(text)
    with pytest.raises(SettingError, match=named):
        read_providers(tmp_path / "providers.toml")
