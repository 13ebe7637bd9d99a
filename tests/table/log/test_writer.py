import asyncio
from types import SimpleNamespace

from trickhall.api.events.v1.events_pb2 import MatchLog, MatchSummary
from trickhall.services.table.log.writer import Write, Writer
from trickhall.wire.ids import new_id


async def test_a_commit_never_runs_beside_the_ending_of_its_own_match():
    ending, other = new_id(), new_id()
    may_end, appended = asyncio.Event(), asyncio.Queue()

    async def fetchval(query, _lease_id, match_ids, *_):
        if "end_match" in query:
            return await may_end.wait()
        appended.put_nowait(match_ids)
        return []

    def write(match_id):
        return Write(1, match_id, 2, b"", lambda stored: None)

    writer = Writer(SimpleNamespace(fetchval=fetchval), lambda: None)
    running = asyncio.create_task(writer.run())
    summary = MatchSummary(setup={"rules": {"game": "GAME_DEBERC"}})
    writer.end_match(write(ending), summary, MatchLog(), None)
    writer.append(write(ending))
    writer.append(write(other))

    assert await appended.get() == (other,)
    may_end.set()
    assert await appended.get() == (ending,)
    running.cancel()
