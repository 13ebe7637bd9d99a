"""One OpenID Connect provider, reached through Authlib: the code flow with PKCE, and ID tokens."""

from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import httpx2
import structlog
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import FrameworkIntegration
from authlib.integrations.base_client.async_app import AsyncOAuth2Mixin
from authlib.integrations.base_client.async_openid import AsyncOpenIDMixin
from authlib.integrations.httpx_client import AsyncOAuth2Client
from authlib.oidc.core import CodeIDToken
from cachetools import TTLCache

from trickhall.wire.refusal import try_again

from .provider_file import ProviderEntry
from .refusals import identity_invalid

TIMEOUT = 5
MAX_ID_TOKEN = 16_384
# After this, a key that the provider has withdrawn is no longer believed.
KEYS_CACHE_SECONDS = 3600

log = structlog.get_logger()


class VisitSecrets(NamedTuple):
    state: str
    nonce: str
    code_verifier: str


class _Client(AsyncOAuth2Mixin[Any], AsyncOpenIDMixin):
    client_cls = AsyncOAuth2Client


class _IdToken(CodeIDToken):
    """Authlib knows of one client id, and native apps have their own. `subject_of` checks both."""

    def validate_aud(self) -> None: ...

    def validate_azp(self) -> None: ...


class OpenIdProvider:
    def __init__(self, entry: ProviderEntry, redirect_uri: str) -> None:
        self.name = entry.name
        self.issuer = entry.issuer
        self._entry = entry
        self._redirect_uri = redirect_uri
        self._tls = httpx2.create_ssl_context()
        self._discovered: MutableMapping[str, _Client] = TTLCache(1, KEYS_CACHE_SECONDS)

    async def authorization_url(self, visit: VisitSecrets) -> str:
        client = await self._client()
        made = await client.create_authorization_url(self._redirect_uri, **visit._asdict())
        return str(made["url"])

    async def redeem(self, code: str, visit: VisitSecrets) -> str:
        """Returns the provider's id for its user."""
        client = await self._client()
        with self._asking():
            tokens = await client.fetch_access_token(
                self._redirect_uri, code=code, code_verifier=visit.code_verifier
            )
        return await self.subject_of(tokens, visit)

    async def subject_of(self, tokens: Mapping[str, Any], visit: VisitSecrets) -> str:
        if not 0 < len(tokens.get("id_token", "")) <= MAX_ID_TOKEN:
            raise identity_invalid("the ID token is missing or too long")
        client = await self._client()
        with self._asking():
            claims = await client.parse_id_token(tokens, visit.nonce, claims_cls=_IdToken)
            assert claims is not None
            audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
            parties = {*audiences, *filter(None, [claims.get("azp")])}
        if not audiences or not parties <= {self._entry.client_id, *self._entry.app_client_ids}:
            raise identity_invalid("the ID token is for another app")
        return str(claims["sub"])

    async def _client(self) -> _Client:
        if client := self._discovered.get(self.issuer):
            return client
        secret = self._entry.client_secret
        discovery = f"{self.issuer.rstrip('/')}/.well-known/openid-configuration"
        client = _Client(
            FrameworkIntegration(self.name),
            client_id=self._entry.client_id,
            client_secret=secret and secret.get_secret_value(),
            server_metadata_url=discovery,
            # With no other scope, we are never told an email address, and so cannot go by one.
            client_kwargs={
                "scope": "openid",
                "code_challenge_method": "S256",
                "timeout": TIMEOUT,
                "verify": self._tls,
            },
        )
        try:
            metadata = await client.load_server_metadata()
        except (httpx2.HTTPError, AuthlibBaseError, ValueError) as error:
            log.warning("a provider cannot be discovered", at=discovery, cause=repr(error))
            raise try_again(f"{self.name} cannot be reached just now") from None
        methods = metadata.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
        if secret and "client_secret_basic" not in methods:
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
        self._discovered[self.issuer] = client
        return client

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except httpx2.HTTPError as error:
            log.warning("a provider failed", issuer=self.issuer, cause=repr(error))
            raise try_again(f"{self.name} cannot be reached just now") from None
        except (AuthlibBaseError, ValueError, TypeError, RecursionError) as error:
            raise identity_invalid(f"{self.name}'s answer was refused: {str(error)!a}") from None
