"""The secrets folder: signing keys, their public halves, and a token for each service.

A service needs only `public-keys.json` and its own token; the lobby also needs `player.key`.
`root.key` signs for everything but players, and stays with the operator.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from jwt.algorithms import OKPAlgorithm

from trickhall.files import make_private_folder, write_private

from .tokens import Role, Signer

PUBLIC_KEYS = "public-keys.json"
PLAYER_KEY = "player.key"
ROOT_KEY = "root.key"

LONGEST_PLAYER_TOKEN = 12 * 3600

PLAYER_ROLES = (Role.PLAYER, Role.SEAT)
ROOT_ROLES = tuple(role for role in Role if role not in PLAYER_ROLES)


def token_name(role: Role) -> str:
    return f"{role}.token"


class TokenFile:
    """A service's credentials, which follow the file when its token is replaced."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._token = path.read_text().strip()

    async def token(self) -> str:
        return self._token

    async def renew(self, refused: str) -> bool:
        self._token = self._path.read_text().strip()
        return self._token != refused


def ensure_secrets(folder: Path) -> None:
    """Makes whatever is missing, and keeps whatever is there."""
    make_private_folder(folder)
    _ensure_key(folder, PLAYER_KEY, PLAYER_ROLES)
    root = _ensure_key(folder, ROOT_KEY, ROOT_ROLES)
    for role in ROOT_ROLES:
        if role is not Role.ANALYST and not (folder / token_name(role)).exists():
            write_private(folder / token_name(role), root.sign(role, role, lifetime=None))


def _ensure_key(folder: Path, name: str, roles: Sequence[Role]) -> Signer:
    if not (folder / name).exists():
        key = Ed25519PrivateKey.generate()
        pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        write_private(folder / name, pem.decode())
    signer = Signer.from_file(folder / name)

    key_file = folder / PUBLIC_KEYS
    keys = json.loads(key_file.read_text())["keys"] if key_file.exists() else []
    if all(key["kid"] != signer.key_id for key in keys):
        public = OKPAlgorithm.to_jwk(signer.key.public_key(), as_dict=True)
        keys.append(public | {"kid": signer.key_id, "roles": list(roles)})
        write_private(key_file, json.dumps({"keys": keys}, indent=2))
    return signer
