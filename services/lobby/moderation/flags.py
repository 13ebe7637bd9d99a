"""Flags: what a service that looks for cheats has found. `FlagInternalService` raises them."""

import math
from collections.abc import Collection, Sized
from uuid import UUID, uuid5

from trickhall.api.lobby.v1 import flags_pb2 as pb
from trickhall.api.lobby.v1.moderation_pb2 import OpenFlag
from trickhall.runtime.database import Connection, Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request

from .refusals import already_decided, no_such_report

MOST_PLAYERS, MOST_FIGURES, MOST_MATCHES, LONGEST_LABEL = 20, 20, 200, 100
MOST_LISTED = 1000

_IS_STILL_JUDGED = """2 * (SELECT count(*) FROM unnest(excluded.match_ids) one
                           WHERE one <> ALL(flags.judged)) <= cardinality(excluded.match_ids)"""


class Flags:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    @rpc(Role.REPLAY, Role.RANKING, Role.OPERATOR)
    async def raise_flag(self, request: pb.RaiseFlagRequest, _: Call) -> pb.RaiseFlagResponse:
        evidence = _checked(request.evidence)
        flag_id = uuid5(UUID(int=evidence.kind), " ".join(sorted(evidence.player_ids)))
        rows = await self._pool.fetch(
            f"""INSERT INTO flags (player_id, id, kind, evidence, match_ids)
                SELECT id, $2, $3, $4, $5 FROM players WHERE id = ANY($1) ORDER BY id FOR KEY SHARE
                ON CONFLICT (player_id, id) DO UPDATE
                SET evidence = excluded.evidence, match_ids = excluded.match_ids,
                    judged = CASE WHEN {_IS_STILL_JUDGED} THEN flags.judged END,
                    raised_at = CASE WHEN flags.judged IS NULL OR {_IS_STILL_JUDGED}
                        THEN flags.raised_at ELSE now() END
                RETURNING judged IS NULL AS is_open""",
            *(list(evidence.player_ids), flag_id, evidence.kind),
            *(evidence.SerializeToString(), list(evidence.match_ids)),
        )
        return pb.RaiseFlagResponse(flag_id=str(flag_id), open=any(row[0] for row in rows))

    async def open_ones(self) -> list[OpenFlag]:
        rows = await self._pool.fetch(
            f"""SELECT player_id::text, kind, raised_at FROM flags WHERE judged IS NULL
                ORDER BY raised_at LIMIT {MOST_LISTED}"""
        )
        return [OpenFlag(**row) for row in rows]

    async def about(self, player_id: UUID) -> list[pb.Flag]:
        rows = await self._pool.fetch(
            """SELECT id::text, evidence, raised_at, judged IS NOT NULL FROM flags
               WHERE player_id = $1 ORDER BY raised_at DESC""",
            player_id,
        )
        return [
            pb.Flag(id=flag_id, evidence=pb.Evidence.FromString(body), raised_at=at, closed=closed)
            for flag_id, body, at, closed in rows
        ]


async def close(connection: Connection, player_id: UUID, flag_ids: Collection[UUID]) -> None:
    theirs = "player_id = $1 AND id = ANY($2)"
    query = f"SELECT judged IS NOT NULL FROM flags WHERE {theirs} FOR UPDATE"
    found = await connection.fetch(query, player_id, flag_ids)
    if len(found) < len(flag_ids):
        raise no_such_report("flag")
    if any(is_closed for (is_closed,) in found):
        raise already_decided("one of those flags is closed already")
    query = f"UPDATE flags SET judged = match_ids WHERE {theirs}"
    await connection.execute(query, player_id, flag_ids)


def _checked(given: pb.Evidence) -> pb.Evidence:
    def at_most(most: int, items: Sized, field: str) -> None:
        if len(items) > most:
            raise bad_request(f"evidence.{field} is longer than {most}")

    if not (given.kind and given.player_ids):
        raise bad_request("evidence needs a kind and player_ids")
    at_most(MOST_PLAYERS, given.player_ids, "player_ids")
    at_most(MOST_FIGURES, given.figures, "figures")
    at_most(MOST_MATCHES, given.match_ids, "match_ids")
    for figure in given.figures:
        at_most(LONGEST_LABEL, figure.label, "figures.label")
        if not (math.isfinite(figure.value) and math.isfinite(figure.usual)):
            raise bad_request("evidence.figures must be finite")
    return pb.Evidence(
        kind=given.kind,
        player_ids=dict.fromkeys(str(parse_id(each, "player_ids")) for each in given.player_ids),
        figures=given.figures,
        match_ids=dict.fromkeys(str(parse_id(each, "match_ids")) for each in given.match_ids),
    )
