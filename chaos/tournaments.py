"""Compares each tournament's draws with the log, and its standings with a fresh rebuild."""

from collections import Counter, defaultdict

from harness.system import eventually
from harness.tables import internal
from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.api.lobby.v1.tournament_admin_pb2 import RebuildTournamentsRequest
from trickhall.api.lobby.v1.tournament_admin_pb2_grpc import TournamentAdminServiceStub
from trickhall.api.table.v1.internal_pb2 import GetSealKeysRequest
from trickhall.runtime.tokens import Role
from trickhall.wire.sealing import seal_on, unsealed

SEATED_ONCE = "nobody in a tournament seated twice or left out"
STARTED_ONCE = "no round started twice"
STANDINGS = "tournaments finished, with standings equal to a fresh rebuild"
PROMISES = (SEATED_ONCE, STARTED_ONCE, STANDINGS)


async def unseal(system, entries):
    """Every round is over by now, so every seal must open."""
    sealed = [entry for entry in entries if seal_on(entry.log)]
    request = GetSealKeysRequest(seals={seal_on(entry.log) for entry in sealed})
    table = internal(system, Role.REPLAY)

    async def all_keys():
        keys = (await table.GetSealKeys(request)).keys
        return len(keys) == len(request.seals) and {each.seal: each.key for each in keys}

    keys = sealed and await eventually(all_keys)
    for entry in sealed:
        entry.log.CopyFrom(unsealed(entry.log, keys[seal_on(entry.log)]))


async def check_tournaments(system, tournaments, entries):
    setups = defaultdict(list)
    for entry in entries:
        setups[entry.ended.setup.contest.id].append(entry.ended.setup)
    finals = [await each.get() for each in tournaments]
    operator = system.connect(system.token(Role.OPERATOR)).channel
    await TournamentAdminServiceStub(operator).RebuildTournaments(RebuildTournamentsRequest())
    for tournament, final in zip(tournaments, finals, strict=True):
        for promise, detail in check_rounds(final, setups[final.heading.tournament_id]):
            yield promise, f"{tournament.code}: {detail}"
        if (await tournament.get()).standings != final.standings:
            yield STANDINGS, f"{tournament.code} differs"


def check_rounds(final, setups):
    """All its entrants were there throughout. `setups` are of its matches in the log."""
    heading = final.heading
    if (heading.state, heading.round) != (pb.TOURNAMENT_STATE_FINISHED, heading.plan.rounds):
        yield STANDINGS, f"it is {pb.TournamentState.Name(heading.state)} at round {heading.round}"
    for number in sorted({*range(1, heading.round + 1), *(each.contest.round for each in setups)}):
        tables = [each for each in setups if each.contest.round == number]
        # A draw gives all its matches one time limit, so a second draw shows as a second limit.
        if len({each.contest.ends_at.ToNanoseconds() for each in tables}) != 1:
            yield STARTED_ONCE, f"round {number}'s {len(tables)} matches are not of one draw"
        seats = Counter(seat.player_id for each in tables for seat in each.seats)
        for side in final.standings:
            outcome = side.rounds[number - 1].outcome if number <= len(side.rounds) else None
            for player in (entrant.player_id for entrant in side.entrants):
                if seats[player] + (outcome == pb.ROUND_OUTCOME_BYE) != 1:
                    yield SEATED_ONCE, f"{player} had {seats[player]} seats in round {number}"
