"""Opens the sealed matches whose contests allow it, and hides the cards of the others."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.api.table.v1.internal_pb2 import GetSealKeysRequest
from trickhall.runtime.database import Pool
from trickhall.wire.refusal import Refusal, try_again
from trickhall.wire.sealing import unsealed

if TYPE_CHECKING:
    from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceAsyncStub

ANSWER_SECONDS = 2.0


class Seals:
    def __init__(self, pool: Pool, table: "TableInternalServiceAsyncStub") -> None:
        self._pool = pool
        self._table = table

    async def resolve(self, matches: Iterable[Match], *, exactly: bool = False) -> None:
        """While table is away a seal passes for closed, unless the answer must be exact."""
        under_seal = [match for match in matches if match.summary.setup.contest.seal]
        if not under_seal:
            return
        keys = await self.keys({each.summary.setup.contest.seal for each in under_seal}, exactly)
        for match in under_seal:
            key = keys.get(match.summary.setup.contest.seal)
            if key is None:
                cover(match)
            elif match.log.commits:
                match.log.CopyFrom(unsealed(match.log, key))
                for commit in match.log.commits:
                    commit.ClearField("command_digest")

    async def keys(self, seals: set[str], exactly: bool = False) -> dict[str, bytes]:
        """Of those that are open."""
        if not seals:
            return {}
        rows = await self._pool.fetch("SELECT seal, key FROM seal_keys WHERE seal = ANY($1)", seals)
        keys = {row["seal"]: row["key"] for row in rows}
        if unknown := seals - keys.keys():
            try:
                request = GetSealKeysRequest(seals=unknown)
                answer = await self._table.GetSealKeys(request, timeout=ANSWER_SECONDS)
            except Refusal:
                if exactly:
                    raise try_again("table must say whether the match's seal is open") from None
                return keys
            if opened := {each.seal: each.key for each in answer.keys}:
                query = "INSERT INTO seal_keys (seal, key) VALUES ($1, $2) ON CONFLICT DO NOTHING"
                await self._pool.executemany(query, opened.items())
            keys |= opened
        return keys


def cover(match: Match) -> None:
    """Leaves what may be known of a match while its seal is closed."""
    match.sealed = True
    match.summary.ClearField("sheet")
    for commit in match.log.commits:
        commit.ClearField("sealed_log")
