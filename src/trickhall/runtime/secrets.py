"""The secrets folder: signing keys, their public halves, and a token for each service.

A service needs only `public-keys.json` and its own token; the lobby also needs `player.key`.
`root.key` signs for everything but players, and stays with the operator. So does
`next-player.key`, which is published one rotation ahead, so that every service knows a key before
it signs anything.
"""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from jwt.algorithms import OKPAlgorithm

from trickhall.files import make_private_folder, read_kept, read_word, write_private

from .tokens import PLAYER_ROLES, Role, Signer

PUBLIC_KEYS = "public-keys.json"
PLAYER_KEY = "player.key"
NEXT_PLAYER_KEY = "next-player.key"
ROOT_KEY = "root.key"

LONGEST_PLAYER_TOKEN = 12 * 3600

ROOT_ROLES = tuple(role for role in Role if role not in PLAYER_ROLES)
ISSUED_BY_NAME = (Role.ANALYST, Role.MODERATOR)
"""The folder has no token for these."""


def token_name(role: Role) -> str:
    return f"{role}.token"


class TokenFile:
    """A service's credentials, which follow the file when its token is replaced."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._token = read_word(path, "a token")

    async def token(self) -> str:
        return self._token

    async def renew(self, refused: str) -> bool:
        self._token = read_word(self._path, "a token")
        return self._token != refused


def ensure_secrets(folder: Path) -> None:
    """Makes whatever is missing, and keeps whatever is there."""
    make_private_folder(folder)
    _ensure_key(folder, PLAYER_KEY, PLAYER_ROLES)
    _ensure_key(folder, NEXT_PLAYER_KEY, PLAYER_ROLES)
    root = _ensure_key(folder, ROOT_KEY, ROOT_ROLES)
    for role in ROOT_ROLES:
        if role not in ISSUED_BY_NAME and not (folder / token_name(role)).exists():
            write_private(folder / token_name(role), root.sign(role, role, lifetime=None))


def rotate_player_key(folder: Path, *, revoke: bool = False) -> str:
    """Puts the next key to work, and returns its id.

    The old key is honoured for as long as its tokens can live. `revoke` drops every earlier key
    at once, the next one too.
    """
    Signer.from_file(folder / PLAYER_KEY)
    if revoke:
        (folder / NEXT_PLAYER_KEY).unlink(missing_ok=True)
    current = _ensure_key(folder, NEXT_PLAYER_KEY, PLAYER_ROLES)
    (folder / NEXT_PLAYER_KEY).replace(folder / PLAYER_KEY)
    in_use = (current.key_id, _ensure_key(folder, NEXT_PLAYER_KEY, PLAYER_ROLES).key_id)

    def is_still_needed(key: dict[str, Any]) -> bool:
        if key["kid"] in in_use or Role.PLAYER not in key["roles"]:
            return True
        retired_at: int = key.setdefault("retired_at", int(time.time()))
        return not revoke and time.time() < retired_at + 2 * LONGEST_PLAYER_TOKEN

    _write_public_keys(folder, list(filter(is_still_needed, _public_keys(folder))))
    return current.key_id


def rotate_root_key(folder: Path) -> str:
    """Makes a new root key and new tokens, ends all that the old key signed, and returns its id."""
    Signer.from_file(folder / ROOT_KEY)
    (folder / ROOT_KEY).unlink()
    root = _ensure_key(folder, ROOT_KEY, ROOT_ROLES)
    for role in ROOT_ROLES:
        if (folder / token_name(role)).exists():
            write_private(folder / token_name(role), root.sign(role, role, lifetime=None))
    keys = _public_keys(folder)
    _write_public_keys(
        folder, [key for key in keys if key["kid"] == root.key_id or Role.PLAYER in key["roles"]]
    )
    return root.key_id


def _public_keys(folder: Path) -> list[dict[str, Any]]:
    def parse(text: str) -> list[dict[str, Any]]:
        keys = json.loads(text)["keys"]
        return [key | {"kid": str(key["kid"]), "roles": list(key["roles"])} for key in keys]

    key_file = folder / PUBLIC_KEYS
    return read_kept(key_file, "a set of public keys", parse) if key_file.exists() else []


def _write_public_keys(folder: Path, keys: Sequence[dict[str, Any]]) -> None:
    write_private(folder / PUBLIC_KEYS, json.dumps({"keys": keys}, indent=2))


def _ensure_key(folder: Path, name: str, roles: Sequence[Role]) -> Signer:
    if not (folder / name).exists():
        key = Ed25519PrivateKey.generate()
        pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        write_private(folder / name, pem.decode())
    signer = Signer.from_file(folder / name)

    keys = _public_keys(folder)
    listed = next((key for key in keys if key["kid"] == signer.key_id), None)
    if listed is None:
        public = OKPAlgorithm.to_jwk(signer.key.public_key(), as_dict=True)
        keys.append(public | {"kid": signer.key_id, "roles": list(roles)})
        _write_public_keys(folder, keys)
    elif newer := [role for role in roles if role not in listed["roles"]]:
        listed["roles"] += newer
        _write_public_keys(folder, keys)
    return signer
