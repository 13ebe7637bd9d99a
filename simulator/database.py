"""What table's SQL does, each statement as one atomic step. `tests/table` holds the SQL to this."""

import asyncio
from collections import deque

from trickhall.services.table.cluster.leases import SHARDS
from trickhall.services.table.cluster.owner import shard_of
from trickhall.wire.packing import unpack_log

STATEMENT_SECONDS = 2


class Database:
    def __init__(self, loop, chance, checker):
        self.outages = 0
        self.hangs = 0
        """While there are any, commits wait, as behind a lock, and all else goes on."""
        self.mishaps = deque()
        """What happens to the next writes: "slow", or no answer and "landed", "late" or "lost"."""
        self.locks = set()
        """The replicas that show a sign of life."""
        self._loop, self._chance, self._checker = loop, chance, checker
        self._commits, self._ended, self._timed = {}, {}, {}
        self._leases, self._shards, self._last_lease = {}, [None] * SHARDS, 0
        self._statements = {
            "append_commits(": self.append_commits,
            "end_match(": self.end_match,
            "ARRAY(SELECT body": self._load,
            "AND has_clock": self._on_the_clock,
            "UPDATE leases": self._renew,
            "INSERT INTO leases": self._take_lease,
            "FROM shards": self._read_leases,
            "assign_shards(": self.assign,
            "DELETE FROM leases": self._end_lease,
        }

    def start(self, match_id, bodies, has_clock):
        self._commits[match_id] = list(bodies)
        if has_clock:
            self._timed[match_id] = None

    async def run(self, connection, query, arguments):
        statement = next(run for words, run in self._statements.items() if words in query)
        is_commit = statement in (self.append_commits, self.end_match)
        while is_commit and self.hangs:
            await asyncio.sleep(0.1)
        is_write = is_commit or statement == self.assign
        mishap = self.mishaps.popleft() if is_write and self.mishaps else None
        answer, delay = self._loop.create_future(), self._chance.uniform(0.0005, 0.004)
        if self.outages or connection.outages:
            mishap = "lost"
        if mishap in ("slow", "late"):
            delay = self._chance.uniform(0.05, 1.5)

        def execute():
            result = statement(*arguments)
            if not answer.done():
                answer.set_result(result)

        if mishap != "lost":
            # The statement lands whatever becomes of the process that sent it.
            connection.server.call_at(self._loop.time() + delay, execute)
        if mishap in (None, "slow"):
            return await answer
        await asyncio.sleep(self._chance.choice([0.005, 0.005, 0.02, STATEMENT_SECONDS]))
        raise ConnectionResetError("the connection broke")

    def owner_of(self, match_id):
        return self._leases[self._shards[shard_of(match_id)]][0]

    def lease_left(self, replica):
        (expires_at,) = (until for name, _, until in self._leases.values() if name == replica)
        return expires_at - self._loop.time()

    def may_write(self, writer, match_id, version):
        is_next = len(self._commits.get(match_id, ())) == version - 1
        return is_next and self._shards[shard_of(match_id)] == writer

    def append_commits(self, writer, match_ids, versions, bodies):
        written = []
        for match_id, version, body in zip(match_ids, versions, bodies, strict=True):
            if self.may_write(writer, match_id, version):
                self._commits[match_id].append(body)
                self._checker.stored(match_id, body)
                written.append(match_id)
        return written

    def end_match(self, writer, match_id, version, entry, packed):
        if not self.may_write(writer, match_id, version):
            return False
        del self._commits[match_id]
        self._timed.pop(match_id, None)
        self._ended[match_id] = packed
        self._checker.ended(match_id, entry, unpack_log(packed))
        return True

    def assign(self, giver, shards, takers):
        for shard, taker in zip(shards, takers, strict=True):
            if self._shards[shard] in (None, giver) and taker in self._leases:
                self._shards[shard] = taker
        return []

    def _load(self, match_id):
        return [(self._ended.get(match_id), list(self._commits.get(match_id, ())))]

    def _on_the_clock(self, shards):
        return [{"match_id": each} for each in self._timed if shard_of(each) in shards]

    def _renew(self, lease, seconds, wants_shards, end_others, replica, deserted):
        for other, (name, _, expires_at) in list(self._leases.items()):
            is_dead = other in deserted and name not in self.locks
            if end_others and other != lease and (expires_at < self._loop.time() or is_dead):
                self._end_lease(other)
        return self._hold(lease, replica, wants_shards, seconds) if lease in self._leases else []

    def _take_lease(self, replica, wants_shards, seconds):
        self._last_lease += 1
        return self._hold(self._last_lease, replica, wants_shards, seconds)

    def _hold(self, lease, replica, wants_shards, seconds):
        self._leases[lease] = replica, wants_shards, self._loop.time() + seconds
        self.locks.add(replica)
        return [(lease, True)]

    def _read_leases(self):
        leases = [(lease, name, wants) for lease, (name, wants, _) in self._leases.items()]
        alive = [lease for lease, name, _ in leases if name in self.locks]
        return [(leases, list(self._shards), alive)]

    def _end_lease(self, lease):
        self._leases.pop(lease, None)
        self._shards = [None if holder == lease else holder for holder in self._shards]


class Pool:
    """One replica's connections. It stands for the one that holds its sign of life too."""

    def __init__(self, database, server):
        self.server = server
        self.primary = self
        self.replica = ""
        self.outages = 0
        self._database = database
        self._is_closed = False

    async def connect(self, _timeout):
        self._is_closed = False
        return self

    def is_closed(self):
        return self._is_closed

    async def fetch(self, query, *arguments, timeout=None):
        try:
            return await self._database.run(self, query, arguments)
        except ConnectionResetError:
            if "leases" in query or "shards" in query:
                self._is_closed = True
                self._database.locks.discard(self.replica)
            raise

    fetchval = execute = fetch
