"""An ended match's log under a seal: its cover, which any reader may have, and the log inside.

The log is encrypted, so a reader that knows nothing of seals has no card to give away, and opening
a seal adds no entry to the feeds and rewrites none.
"""

import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from grpc import StatusCode

from trickhall.api.events.v1.events_pb2 import MatchLog, MatchOpened

from .packing import pack_log, unpack_log
from .refusal import Refusal

KEY_BYTES, _NONCE_BYTES = 32, 12


def sealed(log: MatchLog, key: bytes) -> MatchLog:
    """The setup is on the cover alone, where a deleted player's id can be removed from it."""
    inner, cover, opened = MatchLog(commits=log.commits), MatchLog(), _opening(log)
    _opening(inner).ClearField("setup")
    nonce = secrets.token_bytes(_NONCE_BYTES)
    secret = AESGCM(key).encrypt(nonce, pack_log(inner), opened.setup.match_id.encode())
    bare = MatchOpened(format=opened.format, rules_version=opened.rules_version, setup=opened.setup)
    first, last = log.commits[0], log.commits[-1]
    cover.commits.add(version=1, at=first.at, sealed_log=nonce + secret).events.add(
        match_opened=bare
    )
    cover.commits.add(version=2, at=last.at, events=last.events[-1:])
    return cover


def unsealed(cover: MatchLog, key: bytes) -> MatchLog:
    setup, data = _opening(cover).setup, cover.commits[0].sealed_log
    nonce, secret = data[:_NONCE_BYTES], data[_NONCE_BYTES:]
    log = unpack_log(AESGCM(key).decrypt(nonce, secret, setup.match_id.encode()))
    _opening(log).setup.CopyFrom(setup)
    return log


def seal_on(log: MatchLog) -> str:
    """The seal's name if the log is only a cover, and otherwise nothing."""
    if not log.commits or not log.commits[0].events or _opening(log).seed:
        return ""
    return _opening(log).setup.contest.seal


def match_sealed() -> Refusal:
    message = "this match's cards are sealed until its contest opens them"
    return Refusal(StatusCode.FAILED_PRECONDITION, "MATCH_SEALED", message)


def _opening(log: MatchLog) -> MatchOpened:
    return log.commits[0].events[0].match_opened
