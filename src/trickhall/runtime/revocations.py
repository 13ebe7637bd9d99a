"""Refuses tokens before they expire: for a ban, a deletion, an ended login or an operator's word.

Each replica holds the revocations in memory, so a call costs two look-ups, a message on a stream
costs nothing, and the lobby may be away for any time. `revocation_store` brings them here.
"""

import asyncio
import math
import time
from collections import OrderedDict, defaultdict
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from grpc import StatusCode

from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountEntry
from trickhall.wire.refusal import Refusal

from .secrets import LONGEST_PLAYER_TOKEN
from .tokens import LONGEST_STAFF_TOKEN, PLAYER_ROLES, Caller, Role, Verifier

MOST_HELD = 200_000
"""Of the revocations that players can cause. Each takes about 300 bytes."""
SLACK_SECONDS = 5
"""A token may yet be issued this long after a revocation, by the clock of another replica."""
DAY = 86400


class Reason(StrEnum):
    BANNED = "BANNED"
    ACCOUNT_DELETED = "ACCOUNT_DELETED"
    SESSION_ENDED = "SESSION_ENDED"
    TOKEN_INVALID = "TOKEN_INVALID"
    TOKEN_REVOKED = "TOKEN_REVOKED"


JUDGED_BY_LOBBY = frozenset({Reason.BANNED, Reason.ACCOUNT_DELETED})
"""The lobby reads these from the account itself, and can tell a player why."""

_BY_OPERATORS = (Reason.BANNED, Reason.TOKEN_REVOKED)
_MESSAGES = {
    Reason.BANNED: "this account is banned",
    Reason.ACCOUNT_DELETED: "this account has been deleted",
    Reason.SESSION_ENDED: "this session has ended; sign in again",
    Reason.TOKEN_INVALID: "the token is no longer valid; refresh it",
    Reason.TOKEN_REVOKED: "an operator has revoked this token",
}


def refusal_for(reason: Reason) -> Refusal:
    code = StatusCode.PERMISSION_DENIED if reason is Reason.BANNED else StatusCode.UNAUTHENTICATED
    return Refusal(code, reason.value, _MESSAGES[reason])


class Revocation(NamedTuple):
    """Of the tokens that go by `name` and expire by `until`. It replaces any other of its name."""

    name: str
    reason: Reason
    at: float
    until: float
    spares_later_tokens: bool = False

    def covers(self, caller: Caller) -> bool:
        is_spared = self.spares_later_tokens and caller.issued_at > self.at
        return (caller.expires_at or math.inf) <= self.until and not is_spared


def names_of(caller: Caller) -> tuple[str, str]:
    """The names under which a token can be revoked."""
    if caller.role in PLAYER_ROLES:
        return caller.subject, str(caller.login_id or f"{caller.role}:{caller.subject}")
    return f"holder:{caller.subject}", caller.token_id


def revocations_in(entry: AccountEntry) -> Iterator[Revocation]:
    player, at = entry.player_id, entry.at.ToMicroseconds() / 1e6
    match entry.WhichOneof("kind"):
        case "ban":
            yield Revocation(player, Reason.BANNED, at, math.inf if entry.ban.banned else -math.inf)
        case "deleted" if not entry.deleted.expired:
            yield Revocation(player, Reason.ACCOUNT_DELETED, at, at + LONGEST_PLAYER_TOKEN + DAY)
        case "logins_ended":
            for login in entry.logins_ended.login_ids:
                yield Revocation(login, Reason.SESSION_ENDED, at, at + LONGEST_PLAYER_TOKEN + DAY)
            # A token that names no login may be of an ended one. A refresh tells them apart.
            access = entry.logins_ended.access_token_lifetime.seconds
            for role, lifetime in ((Role.PLAYER, access), (Role.SEAT, LONGEST_PLAYER_TOKEN)):
                until = at + lifetime + SLACK_SECONDS
                yield Revocation(f"{role}:{player}", Reason.TOKEN_INVALID, at, until)
        case "token_revoked":
            token_id, holder = entry.token_revoked.token_id, entry.token_revoked.holder
            name, until = token_id or f"holder:{holder}", at + LONGEST_STAFF_TOKEN + DAY
            yield Revocation(name, Reason.TOKEN_REVOKED, at, until, bool(holder))


@dataclass(eq=False)
class _Stream:
    caller: Caller
    waived: Collection[Reason]
    interruption: asyncio.Timeout
    refusal: Refusal | None = None

    def end(self, refusal: Refusal) -> None:
        if self.refusal is None:
            self.refusal = refusal
            self.interruption.reschedule(0)


class Revocations:
    """Past `most_held` it forgets the oldest, and has every token as old as those refreshed."""

    def __init__(self, verifier: Verifier, most_held: int = MOST_HELD) -> None:
        self._verifier = verifier
        self._most_held = most_held
        self._by_operators: dict[str, Revocation] = {}
        self._by_players: OrderedDict[str, Revocation] = OrderedDict()
        self._forgotten_up_to = -math.inf
        self._streams: defaultdict[str, set[_Stream]] = defaultdict(set)
        self._keys = verifier.keys()

    def check(self, caller: Caller, waived: Collection[Reason] = ()) -> None:
        for name in names_of(caller):
            revocation = self._by_players.get(name) or self._by_operators.get(name)
            if revocation and revocation.reason not in waived and revocation.covers(caller):
                raise refusal_for(revocation.reason)
        if caller.issued_at <= self._forgotten_up_to and caller.role in PLAYER_ROLES:
            raise refusal_for(Reason.TOKEN_INVALID)

    def has_ended(self, login_id: UUID | None) -> bool:
        return str(login_id) in self._by_players

    @asynccontextmanager
    async def until_revoked(
        self, caller: Caller | None, waived: Collection[Reason] = ()
    ) -> AsyncIterator[None]:
        """Interrupts its body with a `Refusal` as soon as the token, or its key, is revoked."""
        if caller is None:
            yield
            return
        stream, names = _Stream(caller, waived, asyncio.timeout(None)), names_of(caller)
        for name in names:
            self._streams[name].add(stream)
        try:
            async with stream.interruption:
                self.check(caller, waived)
                yield
        except TimeoutError:
            if stream.refusal is None:
                raise
            raise stream.refusal from None
        finally:
            for name in names:
                self._streams[name].remove(stream)
                if not self._streams[name]:
                    del self._streams[name]

    def learn(self, revocation: Revocation) -> None:
        name = revocation.name
        for stream in self._streams.get(name, ()):
            if revocation.reason not in stream.waived and revocation.covers(stream.caller):
                stream.end(refusal_for(revocation.reason))
        self.forget(name)
        if revocation.until > time.time():
            held = self._by_operators if revocation.reason in _BY_OPERATORS else self._by_players
            held[name] = revocation
        if len(self._by_players) > self._most_held:
            _, oldest = self._by_players.popitem(last=False)
            self._forgotten_up_to = max(self._forgotten_up_to, oldest.at + SLACK_SECONDS)

    def names(self) -> set[str]:
        return {*self._by_operators, *self._by_players}

    def forget(self, name: str) -> None:
        self._by_operators.pop(name, None)
        self._by_players.pop(name, None)

    def forget_lapsed(self) -> None:
        now, held = time.time(), self._by_players
        while held and next(iter(held.values())).until < now:
            held.popitem(last=False)

    def end_streams_of_revoked_keys(self) -> None:
        if self._keys != (keys := self._verifier.keys()):
            self._keys = keys
            for stream in set().union(*self._streams.values()):
                if refusal := self._verifier.refusal_of_key(stream.caller):
                    stream.end(refusal)
