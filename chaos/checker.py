"""Compares what clients were told with the log, and the projections with a fresh rebuild.

Each check yields (promise, detail) for every breach that it finds.
"""

import zlib
from collections import Counter, defaultdict

from harness.secrecy import leaks
from harness.system import eventually
from harness.tables import read_log
from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1.matchmaking_pb2 import QUEUE_STATE_NOT_QUEUED, GetQueueRequest
from trickhall.api.ranking.v1 import admin_pb2 as ranking_admin
from trickhall.api.ranking.v1 import ranking_pb2
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.replay.v1 import admin_pb2 as replay_admin
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.matches.results import result_of
from trickhall.matches.state import states_of
from trickhall.matches.views import update_for
from trickhall.rules import Reason, decide
from trickhall.rules.records import Status, judge_record, record_of
from trickhall.runtime.tokens import Role
from trickhall.wire.values import decode_move

from . import tournaments

KEPT = "no confirmed move lost or doubled"
GAPLESS = "versions without gaps"
LEGAL = "every match finished and legal"
ON_TIME = "nobody timed out by an outage"
SECRET = "no unseen card delivered"
RATED_ONCE = "each result rated once"
REBUILT = "ranking and replay equal to a fresh rebuild"
RELEASED = "nobody left holding a seat"
BLAMELESS = "no outage held against anyone"
PROMISES = (KEPT, GAPLESS, LEGAL, ON_TIME, BLAMELESS, SECRET, RATED_ONCE, REBUILT, RELEASED)
PROMISES += tournaments.PROMISES

NO_PROJECTIONS = {
    *("migrations", "feed_positions", "audit_trail", "revocations"),
    *("announcements", "examined", "examiner", "seal_keys"),
}
"""A rebuild does not make these, and background work may write them at any moment."""


async def check(system, crowd, release_seconds=10):
    """Returns the log's entries and every breach."""
    entries = await read_log(system)
    await tournaments.unseal(system, entries)
    breaches = [
        (LEGAL, f"{match_id} never ended")
        for (match_id,) in await system.sql(
            "table", "SELECT match_id FROM matches WHERE sequence IS NULL"
        )
    ]
    testimonies = defaultdict(list)
    for testimony in crowd.testimonies:
        testimonies[testimony.match_id].append(testimony)
    for entry in entries:
        match_id = entry.ended.setup.match_id
        found = check_match(list(entry.log.commits), testimonies.pop(match_id, []))
        breaches += [(promise, f"{match_id}: {detail}") for promise, detail in found]
    breaches += [(KEPT, f"{match_id} was played and is not in the log") for match_id in testimonies]
    if [entry.sequence for entry in entries] != list(range(1, len(entries) + 1)):
        breaches.append((GAPLESS, "the log's sequence has a gap"))

    for later in (
        _check_projections(system, crowd, entries),
        _check_seats(crowd, release_seconds),
        tournaments.check_tournaments(system, crowd.tournaments, entries),
    ):
        breaches += [breach async for breach in later]
    return entries, breaches


def check_match(commits, testimonies):
    if [commit.version for commit in commits] != list(range(1, len(commits) + 1)):
        yield GAPLESS, "the stored versions have a gap"
        return
    states = list(states_of(commits))
    game = states[-1].game
    judged = judge_record(record_of(game.rules, [e for state in states for e in state.last.events]))
    result = result_of(states[-1])
    # An outage of the lobby may keep someone from hearing of their match, which must cost nothing.
    is_called_off = result.reason == match_pb2.END_REASON_NOT_JOINED
    if judged.state.sheet != game.sheet or not (is_called_off or judged.status is Status.FINISHED):
        yield LEGAL, f"judged {judged.status}"
    came = {each.seat for each in testimonies if each.updates and not _came_too_late(each)}
    for seat, outcome in enumerate(result.outcomes):
        never_came = outcome.fate == match_pb2.FATE_NEVER_CAME
        if outcome.fate > match_pb2.FATE_FINISHED and (seat in came or not never_came):
            yield BLAMELESS, f"seat {seat} is marked {match_pb2.Fate.Name(outcome.fate)}"
    for commit in commits:
        if commit.actor == match_pb2.ACTOR_TIMEOUT:
            yield ON_TIME, f"version {commit.version} is a timeout"

    for testimony in testimonies:
        yield from _check_updates(testimony, commits, states)
        for reason in testimony.refusals:
            yield KEPT, f"seat {testimony.seat} was offered a move and then told {reason}"
        for _, _, command, version in testimony.confirmations:
            if not _holds(states, version, testimony.seat, command):
                yield KEPT, f"seat {testimony.seat}'s move is not at version {version}"
    digests = Counter(c.command_digest for c in commits if c.actor == match_pb2.ACTOR_PERSON)
    if any(count > 1 for count in digests.values()):
        yield KEPT, "a command took effect twice"


def _came_too_late(testimony):
    return Update.FromString(testimony.updates[0][1]).view.HasField("result")


def _holds(states, version, seat, command):
    if not 1 < version <= len(states):
        return False
    before, commit = states[version - 2], states[version - 1].last
    step = decide(before.game, seat, decode_move(command.move))
    return (
        before.turn_id == command.turn_id
        and commit.command_digest == zlib.crc32(command.id.encode())
        and not isinstance(step, Reason)
        and step.events[0] == commit.events[0]
    )


def _check_updates(testimony, commits, states):
    updates = [Update.FromString(data) for _, data in testimony.updates]
    seat, latest, as_stored = testimony.seat, 0, []
    for update in updates:
        version = update.version
        if version > latest + 1 and not update.snapshot:
            yield GAPLESS, f"seat {seat} got version {version} after {latest}"
        if version < latest or version > len(states):
            yield KEPT, f"seat {seat} heard of a version that was then taken back"
            break
        if update.events:
            logged = update_for(states[version - 2], states[version - 1], None).events
            if update.events != logged or version == latest:
                yield KEPT, f"seat {seat} heard version {version} twice, or not as it is stored"
                break
        latest = version
        as_stored.append(update)
    for leak in leaks(as_stored, commits, seat):
        yield SECRET, leak


def _admins(system):
    operator = system.connect(system.token(Role.OPERATOR)).channel
    return RankingAdminServiceStub(operator), ReplayAdminServiceStub(operator)


async def wait_for_projections(system):
    ranking, replay = _admins(system)
    ((head,),) = await system.sql("table", "SELECT sequence FROM log_head")

    async def caught_up():
        ranked = (await ranking.GetStatus(ranking_admin.GetStatusRequest())).results_sequence
        archived = (await replay.GetStatus(replay_admin.GetStatusRequest())).log_sequence
        return ranked == archived == head

    await eventually(caught_up, 60)


async def _check_projections(system, crowd, entries):
    await wait_for_projections(system)
    ranking, replay = _admins(system)
    async for breach in _check_ratings(crowd, entries):
        yield breach
    for service, rebuild in [
        ("ranking", lambda: ranking.Rebuild(ranking_admin.RebuildRequest())),
        ("replay", lambda: replay.Rebuild(replay_admin.RebuildRequest())),
    ]:
        before = await contents(system, service)
        await rebuild()
        after = await contents(system, service)
        for table in before:
            if before[table] != after[table]:
                yield REBUILT, f"{service}'s {table} differs"


async def contents(system, service):
    """A digest of each table of a service's projections, whatever the order of its rows."""
    query = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    tables = {name for (name,) in await system.sql(service, query)} - NO_PROJECTIONS
    digest = "SELECT md5(string_agg(md5(t::text), '' ORDER BY md5(t::text))) FROM {} AS t"
    return {table: (await system.sql(service, digest.format(table)))[0][0] for table in tables}


async def _check_ratings(crowd, entries):
    played, rated = Counter(), Counter()
    for entry in entries:
        setup = entry.ended.setup
        people = [seat.player_id for seat in setup.seats if seat.player_id]
        if entry.ended.ending == match_pb2.ENDING_FINISHED and not setup.contest.seal:
            played.update(people)
            rated.update(people if setup.mode == match_pb2.MODE_MATCHMADE else [])
    for client in crowd.clients:
        career = (await client.ranking.GetCareer(ranking_pb2.GetCareerRequest())).career
        counted = [sum(part.matches for part in p) for p in (career.statistics, career.ratings)]
        expected = [played[client.player_id], rated[client.player_id]]
        if counted != expected:
            yield RATED_ONCE, f"{client.player_id} has {counted} matches and rated, not {expected}"


async def _check_seats(crowd, seconds):
    for client in crowd.clients:

        async def free(client=client):
            queue = (await client.matchmaking.GetQueue(GetQueueRequest())).status
            return queue.state == QUEUE_STATE_NOT_QUEUED and not await client.matches_in_progress()

        try:
            await eventually(free, seconds)
        except AssertionError:
            yield RELEASED, f"{client.player_id} is still seated or queued"
            seconds = 0  # The others have had as long.
        if (await client.matchmaking.GetQueue(GetQueueRequest())).status.HasField("strikes"):
            yield BLAMELESS, f"{client.player_id} is charged with leaving or not coming"
