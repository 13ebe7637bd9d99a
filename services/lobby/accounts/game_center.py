"""Verifies Game Center's identity signatures.

Apple signs the team player id, the bundle id, a timestamp and a salt with RSA and SHA-256, and
names the address of the certificate to check that with.
"""

import re
import time
from base64 import b64decode
from collections.abc import MutableMapping, Sequence

import httpx2
from cachetools import TTLCache
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.x509 import verification

from trickhall.api.lobby.v1.account_pb2 import SignInWithGameCenterRequest
from trickhall.runtime.settings import SettingError
from trickhall.wire.refusal import try_again

from ..settings import LobbySettings
from .refusals import identity_invalid

APPLE_KEY_URL = re.compile(
    r"https://(static|sandbox)\.gc\.apple\.com/public-key/[\w-]{1,64}\.cer", re.ASCII
)
APPLE = "Apple Inc."
MAX_AGE_SECONDS = 600
MAX_CLOCK_SKEW = 60
CERTIFICATE_CACHE_SECONDS = 300


class GameCenter:
    def __init__(self, bundle_id: str, issuers: Sequence[x509.Certificate]) -> None:
        self._bundle_id = bundle_id
        self._issuers = verification.Store(list(issuers))
        self._keys: MutableMapping[str, RSAPublicKey] = TTLCache(16, CERTIFICATE_CACHE_SECONDS)
        # Redirects are not followed, so no request can leave Apple's hosts.
        self._http = httpx2.AsyncClient(timeout=5, follow_redirects=False)

    @classmethod
    def configured(cls, settings: LobbySettings) -> "GameCenter | None":
        if settings.game_center_bundle_id is None:
            return None
        if settings.game_center_issuers is None:
            raise SettingError("game_center_issuers", "it must be set along with the bundle id")
        try:
            issuers = x509.load_pem_x509_certificates(settings.game_center_issuers.read_bytes())
        except (OSError, ValueError):
            raise SettingError("game_center_issuers", "it is not a PEM file") from None
        return cls(settings.game_center_bundle_id, issuers)

    async def verify(self, identity: SignInWithGameCenterRequest) -> str:
        """Returns the team player id."""
        if not APPLE_KEY_URL.fullmatch(identity.public_key_url):
            raise identity_invalid("public_key_url is not one of Apple's")
        if not -MAX_CLOCK_SKEW <= time.time() - identity.timestamp / 1000 <= MAX_AGE_SECONDS:
            raise identity_invalid("the signature is too old, or dated in the future")
        try:
            signature, salt = b64decode(identity.signature), b64decode(identity.salt)
        except ValueError:
            raise identity_invalid("signature and salt must be in base64") from None
        names = (identity.team_player_id + self._bundle_id).encode()
        key = await self._key_at(identity.public_key_url)
        try:
            key.verify(
                signature, names + identity.timestamp.to_bytes(8) + salt, PKCS1v15(), SHA256()
            )
        except InvalidSignature:
            raise identity_invalid("the signature is not for this player and this app") from None
        return identity.team_player_id

    async def _key_at(self, url: str) -> RSAPublicKey:
        if (key := self._keys.get(url)) is None:
            try:
                response = await self._http.get(url)
            except httpx2.HTTPError:
                raise try_again("Apple's certificate could not be fetched") from None
            if response.is_server_error:
                raise try_again("Apple's certificate could not be fetched")
            key = self._keys[url] = self._trusted_key(response.content)
        return key

    def _trusted_key(self, der: bytes) -> RSAPublicKey:
        # The defaults are those of TLS, and Apple's is a code-signing certificate.
        anything = verification.ExtensionPolicy.permit_all()
        authority = anything.require_present(
            x509.BasicConstraints, verification.Criticality.AGNOSTIC, None
        )
        policy = verification.PolicyBuilder().store(self._issuers)
        policy = policy.extension_policies(ca_policy=authority, ee_policy=anything)
        try:
            certificate = x509.load_der_x509_certificate(der)
            policy.build_client_verifier().verify(certificate, [])
        except (ValueError, verification.VerificationError):
            raise identity_invalid(
                "the certificate is missing, expired or not from a trusted issuer"
            ) from None
        owners = certificate.subject.get_attributes_for_oid(x509.NameOID.ORGANIZATION_NAME)
        key = certificate.public_key()
        if [owner.value for owner in owners] != [APPLE] or not isinstance(key, RSAPublicKey):
            raise identity_invalid("the certificate is not Apple's")
        return key
