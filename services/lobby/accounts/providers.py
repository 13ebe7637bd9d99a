"""Visits to OpenID Connect providers, from sending a player there to knowing who came back."""

import hmac
from base64 import urlsafe_b64encode
from urllib.parse import parse_qsl

from grpc import StatusCode

from trickhall.api.lobby.v1.sign_in_pb2 import BeginProviderVisitResponse, ProviderAnswer
from trickhall.runtime.database import Pool
from trickhall.runtime.public import PublicSettings
from trickhall.runtime.settings import SettingError
from trickhall.wire.refusal import Refusal

from ..settings import LobbySettings
from . import ceremonies
from .evidence import Identity
from .openid import OpenIdProvider, VisitSecrets
from .provider_file import read_providers
from .refusals import identity_invalid

MAX_CALLBACK = 8192


class Providers:
    def __init__(self, pool: Pool, settings: LobbySettings, public: PublicSettings) -> None:
        entries = read_providers(settings.oidc_providers) if settings.oidc_providers else {}
        if entries and public.public_url is None:
            raise SettingError("public_url", "it must be set, for providers to send players back")
        self._pool = pool
        self.by_id = {
            provider_id: OpenIdProvider(entry, f"{public.public_url}/")
            for provider_id, entry in entries.items()
        }

    async def begin(self, provider_id: str) -> BeginProviderVisitResponse:
        if (provider := self.by_id.get(provider_id)) is None:
            message = "this server offers no such provider"
            raise Refusal(StatusCode.NOT_FOUND, "PROVIDER_NOT_FOUND", message)
        visit = await ceremonies.begin(self._pool, _purpose(provider_id))
        secrets = _secrets_of(visit)
        return BeginProviderVisitResponse(
            visit=visit.hex(),
            authorization_url=await provider.authorization_url(secrets),
            nonce=secrets.nonce,
        )

    async def identify(self, answer: ProviderAnswer) -> Identity:
        try:
            visit = bytes.fromhex(answer.visit)
        except ValueError:
            visit = b""
        row = await ceremonies.read(self._pool, visit)
        providers = {_purpose(provider_id): each for provider_id, each in self.by_id.items()}
        if row is None or (provider := providers.get(row["purpose"])) is None:
            raise identity_invalid("that visit is unknown or has run out; begin again")

        # A provider redeems a code only once, so its word is kept for the rest of the visit.
        if (subject := row["subject"]) is None:
            secrets = _secrets_of(visit)
            if answer.HasField("id_token"):
                subject = await provider.subject_of({"id_token": answer.id_token.strip()}, secrets)
            else:
                code = _code_in(answer.callback_url, provider, secrets)
                subject = await provider.redeem(code, secrets)
            await ceremonies.note_subject(self._pool, visit, subject)
        return Identity(provider.issuer, subject, provider.name)


def _code_in(callback_url: str, provider: OpenIdProvider, secrets: VisitSecrets) -> str:
    query = dict(parse_qsl(callback_url[:MAX_CALLBACK].partition("#")[0].partition("?")[2]))
    if "error" in query:
        raise identity_invalid(f"{provider.name} did not sign you in: {query['error']!a}")
    if query.get("state") != secrets.state or query.get("iss", provider.issuer) != provider.issuer:
        raise identity_invalid("the address belongs to another visit")
    if "code" not in query:
        raise identity_invalid("the address holds no code")
    return query["code"]


def _secrets_of(visit: bytes) -> VisitSecrets:
    digests = (hmac.digest(visit, name.encode(), "sha256") for name in VisitSecrets._fields)
    return VisitSecrets(*(urlsafe_b64encode(digest).decode().rstrip("=") for digest in digests))


def _purpose(provider_id: str) -> str:
    return f"provider {provider_id}"
