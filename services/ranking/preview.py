"""Finds the matches that an operator means to void, and tries it without keeping the outcome."""

from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from heapq import nlargest

from asyncpg import Record
from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.game.v1.match_pb2 import VOID_REASON_UNSPECIFIED
from trickhall.api.ranking.v1 import admin_pb2 as pb
from trickhall.api.ranking.v1.ranking_pb2 import UNRATED_CONTEST, UNRATED_VOIDED, Rating
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request

from . import rows
from .ladders import Ladder, encode_ladder, ladder_of
from .plays import COUNTS_FOR_NOTHING
from .ranks import ratings_of
from .voiding import void

MOST_MATCHES = 10_000
MOST_EFFECTS = 200

# A contest's match earns nothing here, but has a score in the lobby that a void takes away.
_NOTHING_AT_STAKE = [each for each in COUNTS_FOR_NOTHING if each != UNRATED_CONTEST]


async def preview(pool: Pool, request: pb.InspectVoidingRequest) -> pb.InspectVoidingResponse:
    today = datetime.now(UTC).date()
    async with pool.dedicated() as connection, connection.transaction():
        await rows.take_turn(connection)
        found = await _chosen(connection, request)
        response = pb.InspectVoidingResponse(matches=map(_described, found))
        voidings = {match.match_id: VOID_REASON_UNSPECIFIED for match in response.matches}
        seated = {player for match in response.matches for player in match.player_ids}

        await connection.execute("SAVEPOINT untouched")
        shifts = (await void(connection, voidings)).shifts()
        moved = [key for key, shift in shifts.items() if shift or key[0] in seated]
        shown = nlargest(MOST_EFFECTS, moved, key=lambda key: (abs(shifts[key]), key))
        if request.match_ids:
            shown = sorted(key for key in moved if key[0] in seated)
        after = await _ratings(connection, shown, today), await _experience(connection, seated)
        await connection.execute("ROLLBACK TO untouched")
        before = await _ratings(connection, shown, today), await _experience(connection, seated)

    response.ratings_changed = sum(map(bool, shifts.values()))
    for key in shown:
        response.ratings.add(player_id=key[0], before=before[0][key], after=after[0].get(key))
    lost = {player: had - after[1].get(player, 0) for player, had in before[1].items()}
    for player in nlargest(MOST_EFFECTS, filter(lost.get, lost), key=lambda p: (lost[p], p)):
        had = before[1][player]
        response.experience.add(player_id=player, before=had, after=had - lost[player])
    return response


async def _chosen(connection: Connection, request: pb.InspectVoidingRequest) -> list[Record]:
    whose = request.WhichOneof("whose")
    if whose is None:
        raise bad_request("give player_id or match_id")
    other = request.other_player_id and parse_id(request.other_player_id, "other_player_id")
    found = await connection.fetch(
        f"""SELECT DISTINCT ON (sequence) match_id::text, ladder, ended_at, unrated, ARRAY(
                SELECT player_id::text FROM plays_v2 WHERE sequence = own.sequence ORDER BY seat
            ) AS players
            FROM plays_v2 AS own
            WHERE {whose} = $1 AND unrated <> ALL($2) AND ended_at >= $3 AND ended_at < $4
              AND ($5::uuid IS NULL OR EXISTS (
                  SELECT FROM plays_v2 WHERE sequence = own.sequence AND player_id = $5 OFFSET 0
              ))
              AND (cardinality($6::uuid[]) = 0 OR match_id = ANY($6))
            ORDER BY sequence LIMIT {MOST_MATCHES + 1}""",
        parse_id(getattr(request, whose), whose),
        [UNRATED_VOIDED, *(_NOTHING_AT_STAKE if whose == "player_id" else ())],
        _moment(request.since, "since") if request.HasField("since") else datetime.min,
        _moment(request.until, "until") if request.HasField("until") else datetime.max,
        other or None,
        [parse_id(each, "match_ids") for each in request.match_ids],
    )
    if len(found) > MOST_MATCHES:
        raise bad_request(f"that is more than {MOST_MATCHES:,} matches; choose a shorter period")
    return found


def _moment(at: Timestamp, field: str) -> datetime:
    try:
        return at.ToDatetime(UTC)
    except ValueError:
        raise bad_request(f"{field} must be a time between the years 1 and 9999") from None


def _described(row: Record) -> pb.ChosenMatch:
    return pb.ChosenMatch(
        match_id=row["match_id"],
        ladder=encode_ladder(row["ladder"]),
        ended_at=row["ended_at"],
        rated=not row["unrated"],
        player_ids=row["players"],
    )


async def _ratings(
    connection: Connection, keys: Sequence[tuple[str, Ladder]], today: date
) -> dict[tuple[str, Ladder], Rating]:
    found = await ratings_of(connection, {player for player, _ in keys}, today)
    return {(player, ladder_of(each.ladder)): each for player in found for each in found[player]}


async def _experience(connection: Connection, players: Collection[str]) -> dict[str, int]:
    found = await rows.CAREERS.find(connection, zip(players))
    return {str(player): rows.read_career(career).experience for player, career in found}
