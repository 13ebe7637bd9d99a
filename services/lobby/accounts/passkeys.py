"""Passkeys (WebAuthn). They are discoverable, so signing in needs no name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address
from typing import NamedTuple
from uuid import UUID

import webauthn
from webauthn import helpers
from webauthn.helpers import structs

from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.public import PublicSettings
from trickhall.wire.refusal import Refusal

from ..players.players import Player
from ..refusals import not_now
from . import ceremonies
from .evidence import Evidence, Identity
from .refusals import identity_invalid, unproven

LOCALHOST = "localhost"
MAX_JSON = 16_384
MAX_CREDENTIAL_ID = 1023
SIGNING_IN = "passkey"

# A stolen device must not pass for its owner, so it has to ask for their fingerprint or PIN.
_VERIFIED = structs.UserVerificationRequirement.REQUIRED
_TIMEOUT_MS = int(ceremonies.LIFETIME.total_seconds() * 1000)


def domain_for(public: PublicSettings) -> str:
    """Empty where browsers would refuse: at an IP address, or without HTTPS."""
    host = public.public_host or LOCALHOST
    try:
        ip_address(host)
    except ValueError:
        is_local = host.rpartition(".")[2] == LOCALHOST
        return host if is_local or str(public.public_url).startswith("https:") else ""
    return ""


class NewPasskey(NamedTuple):
    identity: Identity
    challenge: bytes


class Passkeys:
    def __init__(self, pool: Pool, public: PublicSettings, app_origins: Sequence[str]) -> None:
        self.domain = domain_for(public)
        self._pool = pool
        self._origins = [*filter(None, [public.public_url]), *app_origins]

    async def creation_options(self, player: Player) -> str:
        options = webauthn.generate_registration_options(
            rp_id=self._offered_domain(),
            rp_name="trickhall",
            user_id=player.id.bytes,
            user_name=player.name,
            challenge=await ceremonies.begin(self._pool, str(player.id)),
            timeout=_TIMEOUT_MS,
            authenticator_selection=structs.AuthenticatorSelectionCriteria(
                resident_key=structs.ResidentKeyRequirement.REQUIRED, user_verification=_VERIFIED
            ),
            exclude_credentials=await self._of(player.id),
        )
        return webauthn.options_to_json(options)

    async def request_options(self, only_of: UUID | None = None) -> str:
        options = webauthn.generate_authentication_options(
            rp_id=self._offered_domain(),
            challenge=await ceremonies.begin(self._pool, SIGNING_IN),
            timeout=_TIMEOUT_MS,
            allow_credentials=await self._of(only_of) if only_of else None,
            user_verification=_VERIFIED,
        )
        return webauthn.options_to_json(options)

    def check_new(self, text: str) -> NewPasskey:
        """Its challenge is still to be spent, by `accept`."""
        domain = self._offered_domain()
        with _reading(text):
            credential = helpers.parse_registration_credential_json(text)
            client = helpers.parse_client_data_json(credential.response.client_data_json)
            made = webauthn.verify_registration_response(
                credential=credential,
                expected_challenge=client.challenge,
                expected_rp_id=domain,
                expected_origin=self._expected(client.origin),
                require_user_verification=True,
            )
        if len(made.credential_id) > MAX_CREDENTIAL_ID:
            raise identity_invalid("the passkey's id is too long")
        subject = helpers.bytes_to_base64url(made.credential_id)
        identity = Identity(domain, subject, "", made.credential_public_key, made.sign_count)
        return NewPasskey(identity, client.challenge)

    async def accept(self, connection: Connection, player_id: UUID, passkey: NewPasskey) -> None:
        if not await ceremonies.finish(connection, passkey.challenge, str(player_id)):
            raise _stale()

    async def check(self, text: str) -> Evidence:
        domain = self._offered_domain()
        with _reading(text):
            credential = helpers.parse_authentication_credential_json(text)
            client = helpers.parse_client_data_json(credential.response.client_data_json)
        row = await self._pool.fetchrow(
            """SELECT id, player_id, public_key, sign_count FROM ways_in
               WHERE issuer = $1 AND subject = $2""",
            *(domain, helpers.bytes_to_base64url(credential.raw_id)),
        )
        if row is None:
            raise _unknown()
        with _reading(text):
            signed = webauthn.verify_authentication_response(
                credential=credential,
                expected_challenge=client.challenge,
                expected_rp_id=domain,
                expected_origin=self._expected(client.origin),
                credential_public_key=row["public_key"],
                credential_current_sign_count=row["sign_count"],
                require_user_verification=True,
            )

        async def use(connection: Connection) -> None:
            if not await ceremonies.finish(connection, client.challenge, SIGNING_IN):
                raise _stale()
            if not await connection.fetchval(
                """UPDATE ways_in SET used_at = now(), sign_count = greatest(sign_count, $2)
                   WHERE id = $1 RETURNING true""",
                *(row["id"], signed.new_sign_count),
            ):
                raise _unknown()

        return Evidence(row["player_id"], use)

    def _offered_domain(self) -> str:
        if not self.domain:
            message = "passkeys need this server to have an HTTPS address with a domain name"
            raise not_now("PASSKEYS_OFF", message)
        return self.domain

    def _expected(self, origin: str) -> list[str]:
        """A server on someone's own machine keeps its passkeys whatever port it has today."""
        if self.domain == LOCALHOST and re.fullmatch(r"https?://localhost(:\d+)?", origin):
            return [origin]
        return self._origins

    async def _of(self, player_id: UUID) -> list[structs.PublicKeyCredentialDescriptor]:
        query = "SELECT subject FROM ways_in WHERE player_id = $1 AND issuer = $2"
        return [
            structs.PublicKeyCredentialDescriptor(helpers.base64url_to_bytes(row["subject"]))
            for row in await self._pool.fetch(query, player_id, self.domain)
        ]


@contextmanager
def _reading(text: str) -> Iterator[None]:
    if len(text) > MAX_JSON:
        raise identity_invalid(f"a passkey's JSON has at most {MAX_JSON} characters")
    try:
        yield
    except Exception as error:
        # The library lets its parsers' own errors through, of many kinds.
        raise identity_invalid(f"the passkey was not accepted: {str(error)!a}") from None


def _unknown() -> Refusal:
    return unproven("PASSKEY_UNKNOWN", "that passkey belongs to no account here")


def _stale() -> Refusal:
    return identity_invalid("the passkey's challenge has been used or has run out; begin again")
