"""A stored match counts the requests to table that may yet start it.

One replica may be full, or too old for the match, while another is still storing it. So such a
refusal speaks for its own request alone, and no match is taken back while another is unanswered.
"""

from collections.abc import Collection, Iterable
from uuid import UUID

from trickhall.api.game.v1.match_pb2 import MatchSetup
from trickhall.api.table.v1.internal_pb2 import StartMatchRequest
from trickhall.runtime.database import Connection, Pool
from trickhall.wire.setup import start_request


async def begin(pool: Pool, setups: Iterable[MatchSetup]) -> dict[UUID, StartMatchRequest]:
    """A request for each of the matches that is still stored."""
    by_id = {UUID(setup.match_id): setup for setup in setups}
    query = "UPDATE matches SET askings = askings + 1 WHERE id = ANY($1) RETURNING id, staging"
    requests = {}
    for match_id, staging in await pool.fetch(query, list(by_id)):
        requests[match_id] = start_request(by_id[match_id])
        requests[match_id].MergeFromString(staging or b"")
    return requests


async def count_one_off(pool: Pool, match_ids: Collection[UUID]) -> None:
    """For requests that came to nothing."""
    query = "UPDATE matches SET askings = askings - 1 WHERE id = ANY($1) AND askings > 0"
    await pool.execute(query, list(match_ids))


async def count_all_off(pool: Pool, match_id: UUID) -> None:
    """For a match that no replica would take."""
    await pool.execute("UPDATE matches SET askings = 0 WHERE id = $1", match_id)


async def may_be_at_table(database: Pool | Connection, match_ids: Collection[UUID]) -> bool:
    """Whether any of them may. In a transaction, the answer holds until its end."""
    query = "SELECT started OR askings > 0 FROM matches WHERE id = ANY($1) FOR UPDATE"
    return any(may for (may,) in await database.fetch(query, list(match_ids)))
